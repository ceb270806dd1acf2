//! The machine under Icarus, Verilator and Yosys, where the module's own source runs.

use super::{reciters, with_module, write_numbers};
use crate::sandbox::Sandbox;
use ocube_testbenches::short_or_long;

#[test]
fn the_bench_loads_each_memory_and_prints_the_console() {
    let sandbox = reciters();
    write_numbers(&sandbox, 3);
    sandbox.write("text_1.hex", "");
    let run = sandbox
        .run("gen node.yaml --set network.nodes=3 --set node.memories.text=text_{node}.hex -o rtl");
    run.warns_only(&["only the bench loads `node.memories`"]);
    let simulators = short_or_long(&["icarus"][..], &["icarus", "verilator"]);
    for simulator in simulators {
        let run = sandbox.shell(&format!("make -s -C rtl/tb {simulator}"));
        run.ends(0, &[]).prints(&["0 - 2 PASS"]);
    }
}

#[test]
fn the_bench_prints_the_outputs_and_fails_with_a_node() {
    let sandbox = Sandbox::with_examples();
    sandbox.run("gen examples/collatz.yaml -o rtl").succeeds();
    let run = sandbox.shell("make -s -C rtl/tb icarus").succeeds();
    run.prints(&["node 3: number = 54 node 3: steps = 112 PASS"]);
    sandbox
        .shell("make -s -C rtl/tb icarus CYCLES=100")
        .ends(2, &[])
        .prints(&["not done in 100 cycles"]);

    let sandbox = with_module("offender", include_str!("offender.v"));
    sandbox
        .run("gen node.yaml --set node.parameters.OFFENCE=strays -o rtl")
        .succeeds();
    sandbox
        .shell("make -s -C rtl/tb icarus")
        .ends(2, &[])
        .prints(&["broken the protocol"]);
}

#[test]
fn what_surrounds_the_module_passes_lint() {
    let sandbox = reciters();
    sandbox.write("talker.v", include_str!("talker.v"));
    for module in [
        "reciter.v --set network.nodes=18",
        "talker.v --set node.parameters.WORDS=2 --set network.classes=2 --set collector.enabled=true",
    ] {
        sandbox
            .run(&format!("gen node.yaml --set node.sources={module} -o rtl"))
            .succeeds();
        let lint =
            sandbox.shell("cd rtl && verilator --lint-only -Wall -Wno-fatal -f ocube_machine.f");
        let ours = lint
            .stderr
            .lines()
            .filter(|it| it.starts_with('%') && it.contains(": ocube_"));
        assert_eq!((lint.status, Vec::from_iter(ours)), (Some(0), Vec::new()));
    }
}

#[test]
fn waves_show_the_modules_registers_unasked() {
    let sandbox = Sandbox::with_examples();
    sandbox
        .run("sim examples/collatz.yaml --vcd run.vcd")
        .succeeds();
    let waves = sandbox.read("run.vcd");
    assert!(
        waves.contains("module tile_3") && waves.contains(" merged "),
        "{waves:.2000}"
    );
}

#[test]
fn verilator_agrees_in_every_cycle() {
    let report = Sandbox::with_examples().json("cosim examples/collatz.yaml");
    assert_eq!(report["node_outputs"]["number"][3], 54);
}

#[test]
#[ignore = "places and routes for a minute"]
fn the_tutorials_four_nodes_fit_an_ice40() {
    let sandbox = Sandbox::with_examples();
    let run = sandbox.run("synth examples/collatz.yaml --board hx8k -o board --json");
    let size = run.succeeds().json();
    // A node's `value`, `start`, `number` and `steps` alone have 86.
    assert!(size["flip_flops"].as_u64() > Some(4 * 86), "{size}");
    assert!(sandbox.path("board/ocube_board.bin").exists());
}
