//! What the modules compute, on every kind of network.

use super::{numbers, reciters, with_module, write_numbers};
use crate::run::built;
use crate::sandbox::sets;
use serde_json::json;

const TALKER: &str = include_str!("talker.v");

/// What each word of a talker's `sum` must be.
fn sums(nodes: u64) -> Vec<u64> {
    let from_round = |node: u64, round: u64| {
        let source = (node + 12 * nodes - round) % nodes;
        (source + 1) * (1 + round % 11)
    };
    (0..nodes)
        .map(|node| (0..12).map(|round| from_round(node, round)).sum())
        .collect()
}

#[test]
fn messages_of_any_length_with_no_tags_arrive_on_every_router() {
    let sandbox = with_module("talker", TALKER);
    for (nodes, network) in [
        (1, ""),
        (
            8,
            "network.routing=adaptive network.packet_bits=64 network.link_width=4",
        ),
        (6, "network.topology=tree network.switching=wormhole"),
        (5, "network.switching=circuit network.link_width=8"),
        (9, "network.router=input-queued network.topology=torus"),
        (8, "network.topology=mesh network.concentration=2"),
    ] {
        let report = sandbox.json(&format!(
            "sim node.yaml --set network.nodes={nodes}{}",
            sets(network)
        ));
        assert_eq!(
            numbers(&report["node_outputs"]["sum"]),
            sums(nodes),
            "{network}"
        );
        let messages = &report["messages"];
        assert_eq!([&messages["sent"], &messages["delivered"]], [12 * nodes; 2]);
    }
}

#[test]
fn wide_beats_arrive_whole_and_a_wide_output_is_hexadecimal() {
    let sandbox = with_module("talker", TALKER);
    let expected = Vec::from_iter(
        sums(4)
            .iter()
            .map(|it| format!("0x{}", format!("{it:08x}").repeat(4))),
    );
    let wide = "sim node.yaml --json --set node.parameters.WORDS=4";
    for network in ["", "network.router=input-queued network.link_width=64"] {
        let report = sandbox
            .run(&format!("{wide}{}", sets(network)))
            .succeeds()
            .json();
        assert_eq!(report["node_outputs"]["sum"], json!(expected));
    }
    let run = sandbox.run(&format!("{wide} --set network.switching=circuit"));
    let run = run.warns_only(&["`ports.whole_messages` is on", "a request and a grant"]);
    assert_eq!(run.json()["node_outputs"]["sum"], json!(expected));
}

#[test]
fn a_module_that_cannot_sort_what_arrives_is_warned() {
    let sandbox = with_module("talker", TALKER);
    let blind = "sim node.yaml --set node.defines.BLIND= --set network.nodes=8 --set network.packet_bits=32 --set network.input_buffer=3";
    sandbox.run(blind).warns_only(&["interleaved"]);
    let adaptive = format!("{blind} --set network.routing=adaptive --set network.link_width=1");
    sandbox
        .run(&adaptive)
        .ends(0, &["give it `s_axis_tid`", "`s_axis_tuser[23:16]`"]);
    let whole = sandbox.run(&format!("{adaptive} --set ports.whole_messages=true"));
    whole.warns_only(&["a request and a grant"]);
}

#[test]
fn the_length_of_a_message_reaches_its_journey_and_the_export() {
    let sandbox = with_module("talker", TALKER);
    let run = sandbox.run("sim node.yaml --follow 20 --export sent.csv --json");
    let journey = &run.ends(0, &[]).json()["follow"];
    let sent = sandbox.read("sent.csv");
    let rows = Vec::from_iter(
        sent.lines()
            .skip(1)
            .map(|row| Vec::from_iter(row.split(',').map(|it| it.parse::<u64>().unwrap()))),
    );
    let bytes: u64 = rows.iter().map(|row| row[4]).sum();
    assert_eq!(
        bytes,
        4 * 4 * (0..12).map(|round| 1 + round % 11).sum::<u64>()
    );
    let row = rows.iter().find(|row| row[7] == 20).unwrap();
    assert_eq!(
        [&journey["bits"], &journey["arrived"]],
        [8 * row[4], row[1] + row[6]]
    );
}

#[test]
fn every_node_prints_its_own_memory_in_whole_lines() {
    let sandbox = reciters();
    assert!(
        sandbox
            .run("sim node.yaml")
            .succeeds()
            .stdout
            .starts_with("-\n-\n-\n-\n4-node")
    );
    write_numbers(&sandbox, 70);
    let run = sandbox
        .run("sim node.yaml --set network.nodes=70 --set node.memories.text=text_{node}.hex");
    let stdout = run.succeeds().stdout;
    let mut lines = Vec::from_iter(stdout.lines().map_while(|line| line.parse::<u32>().ok()));
    lines.sort_unstable();
    assert_eq!(lines, Vec::from_iter(0..70));

    sandbox.write("open.hex", "61 0a 62");
    let open = "sim node.yaml --set network.nodes=1 --set node.memories.text=open.hex";
    assert!(
        sandbox
            .run(open)
            .succeeds()
            .stdout
            .starts_with("a\nb\n1-node")
    );
    sandbox
        .run(&format!("{open} --set node.defines.HASTY="))
        .warns_only(&["bytes were lost"]);
}

#[test]
fn processors_ask_accelerators_and_get_their_replies() {
    let program = "static ocube_ring ring; static ocube_part part;
        int main(void) {
            ocube_listen(1, &ring);
            uint32_t sum = 0, question = 10 + OCUBE_NODE;
            for (uint32_t node = 0; node < 4; node += 2) {
                ocube_send(0, node, &question, 1);
                ocube_receive(1, &ring, &part);
                sum += part.words[0];
            }
            ocube_print_number(sum);
            return OCUBE_NODES == 5 ? OCUBE_NODE - 1 : 0;
        }";
    let sandbox = built(&[("ask", program)]);
    sandbox.write("squarer.v", include_str!("squarer.v"));
    sandbox.write(
        "mixed.yaml",
        "network: {nodes: 4, link_width: 32}\ntraffic: {file: ask.elf}\n\
         node: {kind: verilog, sources: squarer.v, processors: [1, 3], memory: 16 KiB}\n",
    );
    sandbox
        .run("sim mixed.yaml")
        .succeeds()
        .prints(&["2242", "2338", "2 classes"]);
    assert_eq!(
        sandbox.json("sim mixed.yaml")["node_outputs"]["served"],
        json!([2, null, 2, null])
    );
    let console = sandbox
        .run("run ask.elf --machine mixed.yaml")
        .succeeds()
        .stdout;
    assert_eq!(console, "2242\n2338\n");
    (sandbox.run("sim mixed.yaml --set network.nodes=5")).ends(3, &["node 3 halted with status 2"]);
    (sandbox.run("sim mixed.yaml --set network.classes=1"))
        .fails(2, &["has the port `m_reply_tdata`"]);
    (sandbox.run("sim mixed.yaml --set ports.whole_messages=true"))
        .fails(2, &["`node.processors`"]);
}

#[test]
fn each_command_of_the_signal_tree_is_seen_until_it_is_answered() {
    let source = "module marker (input wire clock, reset, gc_poll, gc_sweep, output wire gc_done, done,
          output reg [3:0] polls, sweeps);
        assign {gc_done, done} = {polls >= 2, sweeps == 1};
        always @(posedge clock) {polls, sweeps} <= reset ? 8'd0 : {polls + gc_poll, sweeps + gc_sweep};
        endmodule";
    let report =
        with_module("marker", source).json("sim node.yaml --set collector.pause=100cycles");
    assert_eq!(
        report["node_outputs"],
        json!({"polls": [3, 3, 3, 3], "sweeps": [1, 1, 1, 1]})
    );
}

#[test]
fn tkeep_gives_lengths_in_bytes_and_one_that_cannot_be_carried_is_a_fault() {
    let sandbox = with_module("bytes", include_str!("bytes.v"));
    let sim = "sim node.yaml --set network.router=input-queued --set network.virtual_channels=1";
    for bytes in [4, 48] {
        let report = sandbox.json(&format!("{sim} --set node.parameters.BYTES={bytes}"));
        assert_eq!(
            numbers(&report["node_outputs"]["sum"]),
            [3, 0, 1, 2].map(|lack| 5 * bytes - lack)
        );
    }
    let run = sandbox.run(&format!("{sim} --set node.parameters.HOLE=1"));
    run.ends(
        3,
        &[
            "node 0 had sent a `m_axis_tkeep` with a gap",
            "(likewise node 1, node 2, node 3)",
        ],
    );
    let run = sandbox.run(&format!("{sim} --set ports.longest_message=16"));
    run.ends(3, &["more than `ports.longest_message`"]);
}
