//! `ocube gen --node-only`: a network that is wired from its tables alone carries messages.

use crate::sandbox::{Sandbox, sets};
use std::collections::{BTreeMap, HashMap};

type Row = HashMap<String, String>;

/// Each node sends two words to every node, and checks what it receives.
const NODE: &str = "
module node #(parameter [15:0] ME = 0, NODES = 0) (
  input clock, output [31:0] data, output valid, last, output [15:0] dest, input ready,
  input [31:0] got, input got_valid, got_last, input [15:0] source, output done);
  reg [15:0] sent = 0;
  reg [31:0] heard = 0;
  assign {dest, last} = {1'b0, sent};
  assign {data, valid} = {ME[7:0], dest[7:0], 15'h1234, last, dest < NODES};
  assign done = heard == (1 << 2 * NODES) - 1;
  always @(posedge clock) begin
    if (valid && ready) sent <= sent + 1;
    if (got_valid !== 0) begin
      if (got !== {source[7:0], ME[7:0], 15'h1234, got_last}) $fatal(1, \"wrong word\");
      heard <= heard ^ 1 << 2 * source + got_last;
    end
  end
endmodule
";

const STREAM_PINS: [(&str, &str, u32); 9] = [
    ("s_axis_tdata", "data", 32),
    ("s_axis_tvalid", "valid", 1),
    ("s_axis_tlast", "last", 1),
    ("s_axis_tdest", "dest", 16),
    ("s_axis_tready", "ready", 1),
    ("m_axis_tdata", "got", 32),
    ("m_axis_tvalid", "got_valid", 1),
    ("m_axis_tlast", "got_last", 1),
    ("m_axis_tid", "source", 16),
];

fn table(sandbox: &Sandbox, name: &str) -> Vec<Row> {
    let mut reader =
        csv::Reader::from_path(sandbox.path(&format!("out/ocube_{name}.csv"))).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

/// The top module, from the four tables and the documented names of the stream ports.
fn bench(sandbox: &Sandbox, nodes: u32, links: &[Row]) -> String {
    let (mut text, mut pins) = (String::new(), BTreeMap::<String, Vec<String>>::new());
    let mut join = |instance: &str, port: &str, net: &str| {
        let of_instance = pins.entry(instance.into()).or_default();
        of_instance.push(format!(".{port}({net})"));
    };
    for row in table(sandbox, "constants") {
        let value = format!("{}'d{}", row["bits"], row["value"]);
        join(&row["instance"], &row["input"], &value);
    }
    let cables = table(sandbox, "cables");
    for link in links {
        for wire in cables.iter().filter(|it| it["cable"] == link["cable"]) {
            let (driver, receiver) = (&link[&wire["driver"]], &link[&wire["receiver"]]);
            let net = format!("{driver}_{}", wire["output"]);
            text += &format!("wire [{}-1:0] {net};\n", wire["output_bits"]);
            join(driver, &wire["output"], &net);
            join(receiver, &wire["input"], &net);
        }
    }
    for node in 0..nodes {
        let (instance, mut own) = (format!("node_{node}"), String::new());
        for (port, name, bits) in STREAM_PINS {
            text += &format!("wire [{bits}-1:0] {name}_{node};\n");
            own += &format!(".{name}({name}_{node}), ");
            join(&instance, port, &format!("{name}_{node}"));
        }
        join(&instance, "s_axis_tuser", "16'd0");
        join(&instance, "m_axis_tready", "1'b1");
        text += &format!(
            "node #({node}, {nodes}) user_{node} ({own}.clock(clock), .done(done[{node}]));\n"
        );
    }
    for row in table(sandbox, "instances") {
        let (module, instance) = (&row["module"], &row["instance"]);
        let pins = pins[instance].join(", ");
        text += &format!("{module} {instance} (.clock(clock), .reset(1'b0), {pins});\n");
    }
    format!(
        "{NODE}module bench;\nreg clock = 0;\nwire [{nodes}-1:0] done;\n{text}\
         always #1 clock = !clock;\n\
         initial begin #1000 if (&done === 1) $display(\"PASS\"); $finish; end\nendmodule\n"
    )
}

fn passes(sandbox: &Sandbox, nodes: u32, links: &[Row]) -> bool {
    sandbox.write("out/bench.v", bench(sandbox, nodes, links));
    let files = "$(grep -v '^//' ocube_network.f) bench.v";
    let build = format!("cd out && iverilog -g2012 -s bench -o bench {files} 2>log");
    sandbox.shell(&build).succeeds();
    sandbox
        .shell("cd out && vvp -n bench >said; true")
        .succeeds();
    sandbox.read("out/said").contains("PASS")
}

#[test]
fn a_tree_is_wired_from_its_tables() {
    let sandbox = Sandbox::new();
    let machine = sets("network.nodes=4 network.link_width=32 network.packet_bits=64");
    let generate = format!("gen tree {machine} --node-only -o out");
    assert_eq!(sandbox.json(&generate)["top"], "ocube_node_router");
    assert!(
        sandbox
            .read("out/ocube_switch_router.veo")
            .contains("ocube_switch_router switch (")
    );
    let mut links = table(&sandbox, "links");
    // A tree has one edge fewer than it has vertices.
    assert_eq!(links.len(), 2 * (table(&sandbox, "instances").len() - 1));
    assert!(passes(&sandbox, 4, &links));

    links.pop();
    assert!(!passes(&sandbox, 4, &links));
    sandbox.run(&generate).warns_only(&[]);
    sandbox.write("out/ocube_links.csv", "my,own\n");
    sandbox
        .run(&generate)
        .fails(2, &["ocube_links.csv` is in the way"]);
}

#[test]
fn input_queued_routers_and_their_long_and_narrow_links_are_wired_from_the_tables() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "edges.csv",
        "from,to,latency,width\n0,1,5,32\n1,2,1,8\n2,3,1,32\n",
    );
    let network = "router: input-queued, topology: graph, edges_file: edges.csv, link_width: 32";
    sandbox.write("line.yaml", format!("network: {{{network}}}\n"));
    let report = sandbox.json("gen line.yaml --node-only -o out");
    assert_eq!(report["top"], "ocube_router");
    assert_eq!(report["warnings"], serde_json::json!([]));
    let links = table(&sandbox, "links");
    let between = |from: &str, to: &str| {
        let link = (links.iter().find(|it| it["from"] == from && it["to"] == to)).unwrap();
        (
            &*link["latency"],
            &*link["width"],
            !link["through"].is_empty(),
        )
    };
    assert_eq!(between("router_1", "router_0"), ("5", "32", true));
    assert_eq!(between("router_1", "router_2"), ("1", "8", true));
    assert_eq!(between("node_3", "router_3"), ("1", "32", false));
    assert!(passes(&sandbox, 4, &links));
}

#[test]
fn an_incomplete_cube_of_circuits_is_wired_from_its_tables() {
    let sandbox = Sandbox::new();
    let machine = sets("network.nodes=3 network.link_width=32");
    sandbox
        .run(&format!("gen scube {machine} --node-only -o out"))
        .warns_only(&[]);
    assert!(passes(&sandbox, 3, &table(&sandbox, "links")));
}
