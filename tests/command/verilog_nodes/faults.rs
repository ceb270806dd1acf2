//! Modules that break a rule, get stuck or have ports that cannot work.

use super::with_module;
use crate::sandbox::{Run, Sandbox};

fn commit(offence: &str, more: &str) -> Run {
    let sandbox = with_module("offender", include_str!("offender.v"));
    sandbox.run(&format!(
        "sim node.yaml --json --set node.parameters.OFFENCE={offence} {more}"
    ))
}

/// Four nodes of a module with these ports and no logic.
fn with_ports(ports: &str) -> Sandbox {
    with_module(
        "tile",
        &format!(
            "module tile (\n{}\n);\nendmodule\n",
            ports.replace(", ", ",\n")
        ),
    )
}

#[test]
fn a_broken_rule_is_named_with_its_node_and_cycle() {
    assert_eq!(
        commit("none", "").succeeds().json()["messages"]["delivered"],
        1
    );
    for (offence, phrase) in [
        (
            "swerves",
            "in cycle 9, node 2 changed `m_axis_tdest` or `m_axis_tuser` in the middle",
        ),
        (
            "strays",
            "in cycle 7, node 2 gave 65537 as `m_axis_tdest`, but the nodes are 0 to 3",
        ),
        ("fails", "in cycle 33, node 2 raised `failed`"),
    ] {
        assert_eq!(
            commit(offence, "").ends(3, &[phrase]).json()["outcome"],
            "fault"
        );
    }
    for (offence, rule) in [
        ("withdraws", "lowered `m_axis_tvalid`"),
        ("changes", "changed what it offered"),
    ] {
        let run = commit(offence, "");
        let stall = run.json()["node_outputs"]["first_stall"][2]
            .as_u64()
            .unwrap();
        run.ends(3, &[&format!("in cycle {}, node 2 {rule}", stall + 1)]);
    }
}

#[test]
fn a_stuck_run_ends_soon_and_says_who_is_not_done() {
    let limit = "--set run.limit=3000cycles";
    for (offence, more, phrases, most_cycles) in [
        (
            "sleeps",
            "",
            ["no register changes", ": node 2 is not done\n"],
            2000,
        ),
        (
            "ignores",
            "--set run.stall_limit=500cycles",
            ["`run.stall_limit`", "node 2 is not done and does not take"],
            600,
        ),
        (
            "leaves",
            "",
            ["no word has moved", "node 2 is done but does not take"],
            20_000,
        ),
        (
            "trails",
            limit,
            [
                "raise `run.limit`",
                "node 2 is done but has begun a message",
            ],
            3001,
        ),
        (
            "pulses",
            limit,
            ["limit of 3000 cycles", "lowered `done` again"],
            3001,
        ),
    ] {
        let report = commit(offence, more).ends(3, &phrases).json();
        assert_eq!(report["outcome"], "unfinished");
        assert!(
            report["cycles"].as_u64().unwrap() <= most_cycles,
            "{offence}: {report}"
        );
    }
}

#[test]
fn a_module_with_no_done_runs_while_anything_changes() {
    let source =
        "module counter #(parameter TOP = 9) (input wire clock, reset, output reg [15:0] count);
        always @(posedge clock) count <= reset ? 16'd0 : count + (count != TOP);
        endmodule";
    let sandbox = with_module("counter", source);
    let run = sandbox
        .run("sim node.yaml")
        .warns_only(&["until no register changed"]);
    run.prints(&["count 9 on all 4 nodes"]);
    let run =
        sandbox.run("sim node.yaml --set node.parameters.TOP=9000 --set run.limit=5000cycles");
    run.warns_only(&["until `run.limit`"])
        .prints(&["count 4999 on all"]);
}

#[test]
fn ports_that_cannot_work_are_pointed_at() {
    for (ports, phrases) in [
        ("input done", ["`done` must be an output", "tile.v:2:"]),
        (
            "output done, output [1:0] m_axis_tvalid",
            ["has 2 bits, but can have at most 1", "tile.v:3:"],
        ),
        ("output [1023:0] m_axis_tdata", ["at most 512", "tile.v:2:"]),
        (
            "output [63:0] m_axis_tdata, input [31:0] s_axis_tdata",
            ["`s_axis_tdata` has 32 bits, but must have 64", "tile.v:3:"],
        ),
        (
            "output [31:0] m_axis_tdata, output [2:0] m_axis_tkeep",
            ["must have 4", "tile.v:3:"],
        ),
    ] {
        with_ports(ports).run("show node.yaml").fails(2, &phrases);
    }
}

#[test]
fn ports_that_are_probably_slips_get_warnings() {
    let ports = "input rst_n, input m_axis_ready, output m_axis_valid, output [31:0] m_axis_tdata, \
                 input address, output [31:0] data";
    with_ports(ports).run("show node.yaml").ends(
        0,
        &[
            "`rst_n` is not a port that a node has, so it is tied to zero",
            "is called `reset`",
            "did you mean `m_axis_tready`?",
            "did you mean `m_axis_tvalid`?",
            "`m_axis_tdata` is of no use",
            "`address` has 1 bits, too few for the value 3",
        ],
    );
}

#[test]
fn a_long_silence_is_remarked_on_while_the_run_goes_on() {
    let source =
        "module slow(input clock, reset, input [1:0] address, output done, output m_axis_tdest);
        reg [11:0] count; assign done = count[11] || address != 2, m_axis_tdest = 0;
        always @(posedge clock) count <= reset ? 0 : count + !done;
    endmodule";
    let run = with_module("slow", source)
        .run("sim node.yaml --set run.stall_limit=500cycles --set node.defines.FAST=1");
    let phrases = [
        "note: no message has moved",
        "node 2 is not done",
        "`m_axis_tdest` has 1 bits, too few",
        "no source uses the macro `FAST`",
    ];
    assert!(
        phrases.iter().all(|it| run.stderr.contains(it)),
        "{}",
        run.stderr
    );
    assert!(run.stdout.contains("All nodes were done after"));
}
