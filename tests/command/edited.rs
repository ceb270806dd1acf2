//! `--verilog DIR`: the generated routers, as a user has edited them.

use crate::sandbox::Sandbox;
use serde_json::{Value, json};

const MACHINE: &str = "network: {nodes: 4, link_width: 16}
traffic: {pattern: uniform, load: 0.2}
run: {warmup: 100 cycles, measure: 1500 cycles}";

/// A module of the user's own, which passes every fourth cycle once it has been reset.
const THROTTLE: &str = "module throttle(input clock, input reset, output is_open);
  reg [3:0] turn;
  always @(posedge clock) turn <= reset ? 4'b0001 : {turn[2:0], turn[3]};
  assign is_open = turn[0];
endmodule";

fn generated() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("m.yaml", MACHINE);
    sandbox.run("gen m.yaml -o rtl").succeeds();
    sandbox
}

fn edit(sandbox: &Sandbox, file: &str, old: &str, new: &str) {
    let text = sandbox.read(file);
    assert!(text.contains(old), "{file} lacks `{old}`:\n{text}");
    sandbox.write(file, text.replacen(old, new, 1));
}

fn without_edited_files(mut report: Value) -> (Value, Value) {
    let files = report.as_object_mut().unwrap().remove("edited_files");
    (report, files.unwrap())
}

#[test]
fn a_router_that_yosys_has_read_gives_the_report_of_the_original() {
    for router in [
        "switching=wormhole",
        "router=input-queued",
        "router=circuit",
    ] {
        let (sandbox, machine) = (Sandbox::new(), format!("m.yaml --set network.{router}"));
        sandbox.write("m.yaml", MACHINE.replace("16", "32"));
        sandbox.run(&format!("gen {machine} -o rtl")).succeeds();
        for name in sandbox.files().into_keys() {
            if name.ends_with(".v") && !name.contains("_machine") {
                sandbox.write(&name, sandbox.read(&name) + "// Read me again.\n");
            }
        }
        let run = |more: &str| {
            sandbox
                .run(&format!("sim {machine} --json --follow 20 {more}"))
                .json()
        };
        let (report, files) = without_edited_files(run("--verilog rtl"));
        assert!(files.as_array().unwrap().len() > 3);
        assert_eq!(report["outcome"], "ok");
        assert_eq!(report, run(""), "{router}");
    }
}

#[test]
fn new_state_in_a_new_module_is_measured_and_recorded() {
    let sandbox = generated();
    sandbox
        .run("sim m.yaml --verilog rtl")
        .warns("no block in `rtl` has been edited");
    sandbox.write("rtl/throttle.v", THROTTLE);
    let file = "rtl/ocube_arbiter_0.v";
    edit(
        &sandbox,
        file,
        "\n);\n",
        "\n);\nwire is_open;\nthrottle throttle(clock, reset, is_open);\n",
    );
    edit(
        &sandbox,
        file,
        "assign grant = room",
        "assign grant = is_open && room",
    );
    let run = |more: &str| sandbox.run(&format!("sim m.yaml --json {more}")).json();
    let (edited, files) =
        without_edited_files(run("--verilog rtl --vcd run.vcd --probe node_0.*.turn"));
    assert_eq!(files, json!(["ocube_arbiter_0.v", "throttle.v"]));
    assert!(sandbox.read("run.vcd").contains(" turn [3:0]"));
    let latency = |report: &Value| report["message_delay_cycles"]["mean"].as_f64().unwrap();
    assert_eq!(edited["outcome"], "ok");
    assert!(latency(&edited) > latency(&run("")) + 1.0);
    assert_eq!(
        without_edited_files(run("--verilog rtl --engine verilator")).0,
        edited
    );
}

#[test]
fn a_block_that_no_longer_fits_the_top_module_is_refused() {
    let router = "rtl/ocube_router.v";
    let cases = [
        (
            "input  wire        s_axis_tlast,",
            "input wire s_axis_tlast, input wire more,",
            "the port `more` of `ocube_router` is new",
        ),
        ("\n);\n", "\n);\nassign = 1;", "syntax error"),
        ("(s_axis_dropped)", "(dropped)", "straight from a register"),
    ];
    for (old, new, phrase) in cases {
        let sandbox = generated();
        edit(&sandbox, router, old, new);
        if new == "(dropped)" {
            let wire = "\n);\nwire dropped;\nassign s_axis_dropped = dropped && s_axis_tvalid;\n";
            edit(&sandbox, router, "\n);\n", wire);
        }
        sandbox.run("sim m.yaml --verilog rtl").fails(2, &[phrase]);
    }
}
