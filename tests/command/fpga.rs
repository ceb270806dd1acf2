//! `ocube synth`, and `ocube gen` with `--board` or `--node-only`.

use crate::sandbox::{Run, Sandbox};
use ocube_gen::fpga::{Placement, Size};
use std::process::Command;

/// Every part of a machine of generators, in the least that has a link.
const PAIR: &str = "ecube --set network.nodes=2 --set network.link_width=8 \
    --set generator.messages=6 --set collector.enabled=true --set collector.pause=10us";

const ONE_NODE: &str = "scube --set network.nodes=1 --set generator.messages=1";

/// Runs a shell's command line in the sandbox.
fn shell(sandbox: &Sandbox, line: &str) -> Run {
    Run::of(
        Command::new("sh")
            .args(["-c", line])
            .current_dir(sandbox.path(".")),
    )
}

#[test]
fn a_bitstream_meets_the_clock_and_its_netlist_passes_on_the_uart() {
    let sandbox = Sandbox::new();
    let report = sandbox.json(&format!("synth {PAIR} --board icebreaker -o out"));
    assert_eq!(report["config"]["network"]["clock"], "12 MHz");
    assert!(report["fmax_mhz"].as_f64().unwrap() >= 12.0);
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

    let loaded = shell(&sandbox, "make -s -C out program PROGRAMMER=echo").succeeds();
    assert_eq!(loaded.stdout, "ocube_board.bin\n");

    sandbox.write("bench.v", include_str!("uart_bench.v"));
    // A block RAM's output powers on with some value, which the model leaves unknown.
    let simulate = "yosys -q -p 'write_verilog -noattr netlist.v; write_file cells.v \
        +/ice40/cells_sim.v' out/ocube_board.json && \
        sed 's/] RDATA_I;/] RDATA_I = 48879;/' cells.v > models.v && \
        iverilog -g2005 -s uart_bench \
        -DNO_ICE40_DEFAULT_ASSIGNMENTS bench.v models.v netlist.v && vvp -N a.out";
    shell(&sandbox, simulate).ends(0, &[]).prints(&[
        "nodes 2, messages 12, words 42, collections",
        ": PASS LEDs 01, then nodes",
    ]);
}

#[test]
fn the_makefile_builds_a_bitstream_with_the_user_s_pins() {
    let sandbox = Sandbox::new();
    let pins = include_str!("../../constraints/hx8k.pcf").replace("B12", "B16");
    sandbox.write("my $(pins).pcf", &pins);
    let mut generate = sandbox.command(&format!("gen {ONE_NODE} --board hx8k --prefix my -o out"));
    Run::of(generate.args(["--pins", "my $(pins).pcf"])).succeeds();
    assert!(sandbox.read("out/my_board.pcf").contains(&pins));
    shell(
        &sandbox,
        "cd out && verilator --lint-only -Wall -f my_board.f",
    )
    .succeeds();
    let before = sandbox.files();
    shell(&sandbox, "make -C out").ends(0, &[]);
    assert!(sandbox.path("out/my_board.bin").exists());
    shell(&sandbox, "make -C out clean").succeeds();
    assert!(sandbox.files() == before);
}

/// Puts a script that stands in for `tool` before the real one on the `PATH`.
fn with_stand_in(sandbox: &Sandbox, tool: &str, script: &str, arguments: &str) -> Run {
    sandbox.write(&format!("bin/{tool}"), format!("#!/bin/sh\n{script}\n"));
    let ocube = env!("CARGO_BIN_EXE_ocube");
    shell(
        sandbox,
        &format!("chmod +x bin/*; PATH=bin:$PATH '{ocube}' {arguments}"),
    )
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
    let smaller = r#"PATH=${PATH#bin:} exec nextpnr-ice40 $(echo "$@" |
        sed 's/--up5k --package sg48/--hx1k --package tq144/; s/--pcf [^ ]*//')"#;
    with_stand_in(&sandbox, "nextpnr-ice40", smaller, synth)
        .fails(2, &["does not fit", "logic cells", "more than the 1,280"]);

    sandbox.write("bin/yosys", "#!/bin/sh\necho Printing statistics. > $3\n");
    let slow = r#"printf "Info: Routing complete.
        ERROR: Max frequency for clock 'clock': 10.00 MHz (FAIL at 12.00 MHz)" > $3; exit 1"#;
    with_stand_in(&sandbox, "nextpnr-ice40", slow, synth)
        .fails(2, &["misses the 12 MHz clock", "by 2.00 MHz", "16.67 ns"]);
    with_stand_in(
        &sandbox,
        "nextpnr-ice40",
        "echo no such pin >&2; exit 1",
        synth,
    )
    .fails(1, &["`nextpnr-ice40` failed", "no such pin"]);
    assert_eq!(sandbox.read("out/ocube_machine.v"), before);
    assert!(!sandbox.path("out/ocube_board.json").exists());
}

#[test]
fn the_tools_are_told_how_many_threads_to_use() {
    let sandbox = Sandbox::new();
    let synth = format!("synth {ONE_NODE} --node-only --board hx8k --threads 1");
    let yosys = "echo yosys may use $YOSYS_MAX_THREADS >&2; exit 1";
    with_stand_in(&sandbox, "yosys", yosys, &synth).fails(1, &["yosys may use 1"]);
    sandbox.write("bin/yosys", "#!/bin/sh\necho Printing statistics. > $3\n");
    with_stand_in(&sandbox, "nextpnr-ice40", "echo $@ >&2; exit 1", &synth)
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
    shell(&sandbox, &format!("cd out && {lint}")).succeeds();
}

#[test]
fn a_router_s_cost_is_its_own_and_the_board_imposes_nothing() {
    let sandbox = Sandbox::new();
    let router = "scube --set network.nodes=1 --set network.clock=1GHz --node-only";
    let cost = sandbox.json(&format!("synth {router} --board hx8k -o out"));
    assert_eq!(cost["config"]["network"]["clock"], "1 GHz");
    assert_eq!(cost["config"]["node"]["kind"], "port");
    assert!((12.0..1e3).contains(&cost["fmax_mhz"].as_f64().unwrap()));
    let size = |log: &str| Size::from_log(&sandbox.read(log)).unwrap();
    let own = size("out/ocube_circuit_router.yosys.log");
    assert_eq!(
        [&cost["luts"], &cost["flip_flops"]],
        [own.luts, own.flip_flops]
    );
    // The harness loses none of it, and adds a register for each input.
    let placed = Placement::from_log(&sandbox.read("out/ocube_circuit_router_harness.nextpnr.log"));
    assert!(placed.resources[0].used > own.luts.max(own.flip_flops) + 32);

    sandbox.write("bin/yosys", "#!/bin/sh\necho Printing statistics. > $3\n");
    let full = r"printf 'Device utilisation:\nInfo: ICESTORM_RAM: 34/ 32' > $3; exit 1";
    let synth = format!("synth {router} --board hx8k");
    (with_stand_in(&sandbox, "nextpnr-ice40", full, &synth).succeeds()).prints(&["does not fit"]);
    (sandbox.run(&format!("gen {router} --board hx8k -o out"))).fails(2, &["cannot be used with"]);
}

#[test]
fn each_family_gives_a_size() {
    let sandbox = Sandbox::new();
    let flip_flops = ["ice40", "ecp5", "xilinx"].map(|family| {
        let report = sandbox.json(&format!(
            "synth scube --set network.nodes=1 --node-only --family {family}"
        ));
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
