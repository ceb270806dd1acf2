//! `ocube synth`, and `ocube gen` with `--board` or `--node-only`.

use crate::sandbox::{Run, Sandbox};
use ocube_gen::fpga::Placement;

/// Every part of a machine of generators, in the least that has a link.
const PAIR: &str = "ecube --set network.nodes=2 --set network.link_width=8 \
    --set generator.messages=6 --set collector.enabled=true --set collector.pause=10us";

const ONE_NODE: &str = "scube --set network.nodes=1 --set generator.messages=1";

/// Stands in for Yosys. Like version 0.69, it logs the table of its one cell twice.
const QUICK_YOSYS: &str = r#"#!/bin/sh
printf 'Printing statistics.\n=== top ===\n 1 SB_LUT4\n=== design hierarchy ===\n 1 SB_LUT4\n' > $3
echo '{"modules": {"top": {"attributes": {"top": "1"}, "cells": {"a": {"type": "SB_LUT4"}}}}}' \
    > ${3%.yosys.log}.json
"#;

/// How many cells whose type begins with `prefix` the top module has, by Yosys's last table.
fn logged(log: &str, prefix: &str) -> u64 {
    let (_, tables) = log.rsplit_once("Printing statistics.").unwrap();
    let table = tables.split("=== design hierarchy ===").next().unwrap();
    let rows = table.lines().filter(|row| row.contains(prefix));
    let numbers = rows.flat_map(str::split_whitespace);
    numbers.filter_map(|it| it.parse::<u64>().ok()).sum()
}

#[track_caller]
fn assert_has_the_log_s_counts(report: &serde_json::Value, log: &str) {
    let sizes = ["luts", "flip_flops", "block_rams"].map(|key| report[key].as_u64().unwrap());
    let cells = ["SB_LUT4", "SB_DFF", "SB_RAM40_4K"];
    assert_eq!(sizes, cells.map(|prefix| logged(log, prefix)));
}

#[test]
fn a_bitstream_meets_the_clock_and_its_netlist_passes_on_the_uart() {
    let sandbox = Sandbox::new();
    let report = sandbox.json(&format!("synth {PAIR} --board icebreaker -o out"));
    assert_eq!(report["config"]["network"]["clock"], "12 MHz");
    assert!(report["fmax_mhz"].as_f64().unwrap() >= 12.0);
    assert_has_the_log_s_counts(&report, &sandbox.read("out/ocube_board.yosys.log"));
    // Yosys and nextpnr must agree. A logic cell holds a LUT, a flip-flop or both.
    let placed = |cell: &str| report["resources"][cell]["used"].as_u64().unwrap();
    let [luts, flip_flops] = ["luts", "flip_flops"].map(|key| report[key].as_u64().unwrap());
    assert!((luts.max(flip_flops)..luts + flip_flops).contains(&placed("ICESTORM_LC")));
    assert_eq!(report["block_rams"], placed("ICESTORM_RAM"));
    let bitstream = &sandbox.files()[report["bitstream"].as_str().unwrap()];
    assert!(
        bitstream
            .windows(4)
            .any(|it| it == [0x7e, 0xaa, 0x99, 0x7e])
    );

    let loaded = sandbox
        .shell("make -s -C out program PROGRAMMER=echo")
        .succeeds();
    assert_eq!(loaded.stdout, "ocube_board.bin\n");

    sandbox.write("bench.v", include_str!("uart_bench.v"));
    // A block RAM's output powers on with some value, which the model leaves unknown.
    let simulate = "yosys -q -p 'write_verilog -noattr netlist.v; write_file cells.v \
        +/ice40/cells_sim.v' out/ocube_board.json && \
        sed 's/] RDATA_I;/] RDATA_I = 48879;/' cells.v > models.v && \
        iverilog -g2005 -s uart_bench \
        -DNO_ICE40_DEFAULT_ASSIGNMENTS bench.v models.v netlist.v && vvp -N a.out";
    sandbox.shell(simulate).ends(0, &[]).prints(&[
        "nodes 2, messages 12, words 42, collections",
        ": PASS LEDs 01, then nodes",
    ]);
}

#[test]
fn the_makefile_builds_a_bitstream_with_the_user_s_pins_and_spaces_in_every_path() {
    let sandbox = Sandbox::new();
    let pins = include_str!("../../constraints/hx8k.pcf").replace("B12", "B16");
    sandbox.write("my $(pins).pcf", &pins);
    let mut generate = sandbox.command(&format!("gen {ONE_NODE} --board hx8k --prefix my"));
    Run::of(generate.args(["--pins", "my $(pins).pcf", "-o", "my rtl"])).succeeds();
    assert!(sandbox.read("my rtl/my_board.pcf").contains(&pins));
    let lint = "cd 'my rtl' && verilator --lint-only -Wall -f my_board.f";
    sandbox.shell(lint).succeeds();
    let link = "mkdir 'my tools' && ln -s \"$(command -v icepack)\" 'my tools'";
    sandbox.shell(link).succeeds();
    let before = sandbox.files();
    // nextpnr 0.4 cannot place these cells, which Yosys makes from 0.49 on.
    sandbox
        .shell("PATH=\"$PWD/my tools:$PATH\" make -C 'my rtl'")
        .ends(0, &[])
        .prints(&["delete t:$scopeinfo; write_json"]);
    assert!(sandbox.path("my rtl/my_board.bin").exists());
    sandbox.shell("make -C 'my rtl' clean").succeeds();
    assert!(sandbox.files() == before);
}

#[test]
fn the_ulx3s_s_gpio0_is_high_on_both_revisions() {
    let sandbox = Sandbox::new();
    let generate = format!("gen {ONE_NODE} --board ulx3s -o out");
    sandbox.run(&generate).succeeds();
    let pins = sandbox.read("out/ocube_board.lpf");
    for site in ["L2", "F1"] {
        let line = pins
            .lines()
            .find(|it| it.ends_with(&format!("\"{site}\";")));
        let port = line.unwrap().split('"').nth(1).unwrap();
        let proof = format!("sat -ignore_unknown_cells -verify -prove {port} 1");
        let yosys = format!("yosys -q -p 'read_verilog out/ocube_board.v; {proof}'");
        sandbox.shell(&yosys).ends(0, &[]);
    }
    let lint = "cd out && verilator --lint-only -Wall -f ocube_board.f";
    sandbox.shell(lint).succeeds();

    // nextpnr would refuse a port that the user's file does not place.
    let generate = format!("{generate} --pins mine.lpf");
    let without = |port: &str| {
        let line = format!("LOCATE COMP \"{port}");
        sandbox.write("mine.lpf", pins.replace(&line, &format!("# {line}")));
        (sandbox.run(&generate), sandbox.read("out/ocube_board.v"))
    };
    let (run, top) = without("wifi_gpio0_v31");
    run.succeeds();
    assert!(top.contains("wifi_gpio0") && !top.contains("_v31"), "{top}");
    let (run, top) = without("wifi");
    run.warns("does not place `wifi_gpio0`");
    assert!(!top.contains("wifi"), "{top}");
}

#[test]
fn shortfalls_are_measured_and_leave_earlier_output_alone() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!("gen {PAIR} --board hx8k -o out"))
        .succeeds();
    let before = sandbox.read("out/ocube_machine.v");
    let synth = "synth scube --set network.nodes=2 --board icebreaker -o out";
    // The real nextpnr, with a chip that is too small for this.
    let smaller = r#"PATH=${PATH#*:} exec nextpnr-ice40 $(echo "$@" |
        sed 's/--up5k --package sg48/--hx1k --package tq144/; s/--pcf [^ ]*//')"#;
    sandbox
        .with_stand_in("nextpnr-ice40", smaller, synth)
        .fails(2, &["does not fit", "logic cells", "more than the 1,280"]);

    sandbox.write("bin/yosys", QUICK_YOSYS);
    let slow = r#"printf "Info: Routing complete.
        ERROR: Max frequency for clock 'clock': 10.00 MHz (FAIL at 12.00 MHz)" > $3; exit 1"#;
    sandbox
        .with_stand_in("nextpnr-ice40", slow, synth)
        .fails(2, &["misses the 12 MHz clock", "by 2.00 MHz", "16.67 ns"]);
    sandbox
        .with_stand_in("nextpnr-ice40", "echo no such pin >&2; exit 1", synth)
        .fails(1, &["`nextpnr-ice40` failed", "no such pin"]);
    assert_eq!(sandbox.read("out/ocube_machine.v"), before);
    assert!(!sandbox.path("out/ocube_board.json").exists());
}

#[test]
fn the_tools_are_told_how_many_threads_to_use() {
    let sandbox = Sandbox::new();
    let synth = format!("synth {ONE_NODE} --node-only --board hx8k --threads 1");
    let yosys = "echo yosys may use $YOSYS_MAX_THREADS >&2; exit 1";
    sandbox
        .with_stand_in("yosys", yosys, &synth)
        .fails(1, &["yosys may use 1"]);
    sandbox.write("bin/yosys", QUICK_YOSYS);
    sandbox
        .with_stand_in("nextpnr-ice40", "echo $@ >&2; exit 1", &synth)
        .fails(1, &["--threads 1"]);
}

#[test]
fn a_missing_tool_is_named_with_its_remedy() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&format!("synth {ONE_NODE} --board ulx3s -o out"));
    Run::of(command.env("PATH", "")).fails(1, &["`yosys`", "apt install yosys"]);
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_missing_pin_file_is_named() {
    let run = Sandbox::new().run(&format!("gen {ONE_NODE} --board hx8k --pins no.pcf -o out"));
    run.fails(1, &["cannot read `no.pcf`", "check the path"]);
}

#[test]
fn what_no_board_can_hold_is_refused_at_once() {
    let sandbox = Sandbox::new();
    for (arguments, phrase) in [
        ("ecube --board hx8k", "does not fit `hx8k`"),
        (
            "ecube --set network.nodes=2 --set network.packet_bits=4096 --set network.queue=16 \
             --board hx8k",
            "bits of RAM",
        ),
        ("objects --board ulx3s", "cannot hold `hosted` nodes"),
        ("small.yaml --board ulx3s", "cannot hold `port` nodes"),
        ("ecube --board ulx3s --family ecp5", "cannot be used with"),
        (
            "ecube --board ulx3s --node-only --pins a",
            "cannot be used with",
        ),
        ("ecube --board arty", "icebreaker, hx8k, ulx3s"),
        ("ecube", "--family"),
    ] {
        sandbox
            .run(&format!("synth {arguments} -o out"))
            .fails(2, &[phrase]);
    }
}

#[test]
fn a_board_imposes_its_clock() {
    let generate = format!("gen {PAIR} --board ulx3s -o out --json --set");
    let run = Sandbox::new().run(&format!("{generate} network.link_rate=1Mbit/s"));
    let report = run.warns("`ulx3s` runs at 25 MHz").json();
    assert_eq!(report["config"]["network"]["clock"], "25 MHz");
    assert_eq!(report["top"], "ocube_board");
    Sandbox::new()
        .run(&format!("{generate} network.clock=25MHz"))
        .succeeds();
}

#[test]
fn an_ecp5_s_fifos_get_block_rams_unless_the_processors_need_them() {
    for (nodes, are_in_blocks) in [(2, true), (3, false)] {
        let (sandbox, memory) = (Sandbox::new(), "--set node.memory=128KiB");
        let generate = format!("gen computer --set network.nodes={nodes} {memory} --board ulx3s");
        sandbox.run(&format!("{generate} -o out")).succeeds();
        let makefile = sandbox.read("out/Makefile");
        assert_eq!(makefile.contains("ram_style"), are_in_blocks, "{makefile}");
    }
}

#[test]
fn a_lone_router_s_template_is_all_that_its_user_needs() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("gen small.yaml --node-only -o out");
    assert_eq!(report["top"], "ocube_router");
    assert!(!sandbox.path("out/ocube_machine.v").exists());
    let template = sandbox.read("out/ocube_router.veo");
    assert!(template.contains("// node 3: address = 3"), "{template}");
    let user = format!("module user(input clock, input reset);\n{template}endmodule\n");
    sandbox.write("out/user.v", user);
    let lint = "verilator --lint-only -Wall -Wno-UNDRIVEN -Wno-UNUSED -f ocube_router.f user.v";
    sandbox.shell(&format!("cd out && {lint}")).succeeds();
}

#[test]
fn a_router_s_cost_is_its_own_and_the_board_imposes_nothing() {
    let sandbox = Sandbox::new();
    let router = "scube --set network.nodes=1 --set network.clock=1GHz --node-only";
    let cost = sandbox.json(&format!("synth {router} --board hx8k -o out"));
    assert_eq!(cost["config"]["network"]["clock"], "1 GHz");
    assert_eq!(cost["config"]["node"]["kind"], "port");
    assert!((12.0..1e3).contains(&cost["fmax_mhz"].as_f64().unwrap()));
    assert_has_the_log_s_counts(&cost, &sandbox.read("out/ocube_circuit_router.yosys.log"));
    // Yosys 0.69 stops if the cell library comes from the router's netlist instead of its own.
    let log = sandbox.read("out/ocube_circuit_router_harness.yosys.log");
    assert!(log.contains("delete =A:blackbox =A:whitebox; synth_ice40"));
    // The harness loses none of it, and adds a register for each input.
    let placed = Placement::from_log(&sandbox.read("out/ocube_circuit_router_harness.nextpnr.log"));
    let own = ["luts", "flip_flops"].map(|key| cost[key].as_u64().unwrap());
    assert!(placed.resources[0].used > own[0].max(own[1]) + 32);

    sandbox.write("bin/yosys", QUICK_YOSYS);
    let full = r"printf 'Device utilisation:\nInfo: ICESTORM_RAM: 34/ 32' > $3; exit 1";
    let synth = format!("synth {router} --board hx8k");
    (sandbox
        .with_stand_in("nextpnr-ice40", full, &synth)
        .succeeds())
    .prints(&["does not fit"]);
    (sandbox.run(&format!("gen {router} --board hx8k -o out"))).fails(2, &["cannot be used with"]);
}

#[test]
fn a_cell_counts_once_however_often_the_log_lists_it() {
    let (sandbox, synth) = (Sandbox::new(), "synth small.yaml --family ice40 --json");
    let run = sandbox.with_stand_in("yosys", QUICK_YOSYS, synth);
    assert_eq!(run.succeeds().json()["luts"], 1);
    sandbox
        .with_stand_in("yosys", "echo Printing statistics. > $3", synth)
        .fails(1, &["cannot read the netlist"]);
}

#[test]
fn each_family_gives_a_size() {
    let sandbox = Sandbox::new();
    let temporary = sandbox.path("with spaces");
    std::fs::create_dir(&temporary).unwrap();
    let flip_flops = ["ice40", "ecp5", "xilinx"].map(|family| {
        let mut synth = sandbox.command("synth scube --set network.nodes=1 --node-only --json");
        synth.args(["--family", family]).env("TMPDIR", &temporary);
        let report = Run::of(&mut synth).succeeds().json();
        assert!(report["luts"].as_u64().unwrap() > 0 && report["bitstream"].is_null());
        report["flip_flops"].as_u64().unwrap()
    });
    // With no RAM, the family hardly matters. The stream port alone holds three words.
    assert!(
        flip_flops
            .iter()
            .all(|&it| it > 96 && it.abs_diff(flip_flops[0]) < 10)
    );
}
