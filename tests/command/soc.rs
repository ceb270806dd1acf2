//! The `ports` keys: the top module for an SoC, its bench, and the adapters under `sim`.

use crate::sandbox::{Run, Sandbox, sets};

const VENV: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/venv/bin");
const COCOTB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/testbenches/cocotb");

const ORDERED: &str = "network.link_width=32";
const ADAPTIVE: &str = "network.link_width=16 network.routing=escape";
const CIRCUITS: &str = "network.link_width=8 network.switching=circuit";
const FLITS: &str = "network.link_width=32 network.router=input-queued network.virtual_channels=2";
const FLITS_IN_ORDER: &str =
    "network.link_width=32 network.router=input-queued network.virtual_channels=1";

/// The first few of `all`, or all of them under `make soak`.
fn cases<T>(few: usize, all: &[T]) -> &[T] {
    match std::env::var_os("OCUBE_LONG_TESTS") {
        None => &all[..few],
        Some(_) => all,
    }
}

fn generated(network: &str, ports: &str) -> Sandbox {
    let (sandbox, keys) = (Sandbox::new(), sets(&format!("{network} {ports}")));
    (sandbox.run(&format!("gen small.yaml -o rtl{keys}"))).ends(0, &[]);
    sandbox
}

/// `environment` tells the tests what the ports promise.
fn cocotb(sandbox: &Sandbox, environment: &str, tests: &str) -> Run {
    sandbox.shell(&format!(
        "{environment} '{VENV}/python' '{COCOTB}/run_soc.py' rtl soc_streams '{tests}'"
    ))
}

#[track_caller]
fn passes(run: Run, tests: u32) {
    run.prints(&[&format!("TESTS={tests} PASS={tests}")]);
}

fn plant(sandbox: &Sandbox, module: &str, sound: &str, faulty: &str) {
    let path = format!("rtl/ocube_{module}.v");
    let text = sandbox.read(&path);
    assert!(text.contains(sound), "{sound:?} is not in:\n{text}");
    sandbox.write(&path, text.replace(sound, faulty));
}

#[test]
fn cocotbext_axi_gets_whole_messages_of_any_length_in_bytes() {
    let all = [
        (ADAPTIVE, "ports.data_bits=64"),
        (CIRCUITS, "ports.data_bits=16"),
        (FLITS, "ports.data_bits=512 network.link_width=128"),
        (FLITS, "ports.data_bits=96 network.interleave=true"),
        (FLITS_IN_ORDER, "ports.data_bits=8"),
        (ORDERED, "ports.data_bits=32 network.packet_bits=1024"),
    ];
    for (network, ports) in cases(1, &all) {
        let sandbox = generated(network, &format!("{ports} ports.longest_message=70"));
        passes(cocotb(&sandbox, "LONGEST=70", "frames_|whole_"), 3);
    }
}

#[test]
fn cocotbext_axi_gets_every_byte_across_unrelated_clocks_and_resets() {
    let all = [
        "ports.data_bits=128 network.link_width=64",
        "ports.data_bits=8",
    ];
    for ports in cases(1, &all) {
        let sandbox = generated(
            FLITS_IN_ORDER,
            &format!("{ports} ports.clock_crossing=true"),
        );
        passes(cocotb(&sandbox, "", "frames_|reset_"), 4);
    }
}

#[test]
fn a_wide_port_moves_a_flit_in_every_cycle() {
    let all = [
        "ports.data_bits=256 network.link_width=256",
        "ports.data_bits=512 network.link_width=512 ports.longest_message=1024",
        "ports.data_bits=64 network.link_width=64 ports.clock_crossing=true",
    ];
    for ports in cases(1, &all) {
        let network = format!("{FLITS_IN_ORDER} network.nodes=2 network.buffer_flits=16");
        let fast = "network.look_ahead=true network.speculation=true";
        let sandbox = generated(&format!("{network} {fast}"), ports);
        passes(cocotb(&sandbox, "LEAST_RATE=0.98", "rate"), 1);
    }
}

#[test]
fn the_benches_notice_planted_faults() {
    let all = [
        ("decoder", "8'hf8", "8'hf4"),
        ("crossing_fifo", "!= FULL", "!= ~ZERO"),
    ];
    for (module, sound, faulty) in cases(1, &all) {
        let ports = "network.nodes=2 ports.data_bits=64 ports.clock_crossing=true";
        let sandbox = generated(FLITS_IN_ORDER, ports);
        plant(&sandbox, module, sound, faulty);
        cocotb(&sandbox, "", "frames_of").prints(&["TESTS=1 PASS=0"]);
        let bench = sandbox.shell("make -C rtl/tb icarus MESSAGES=40");
        bench.ends(2, &[]).prints(&["FAIL in cycle"]);
    }
}

#[test]
fn the_generated_bench_passes_and_lint_is_silent() {
    let all = [
        (ADAPTIVE, "ports.data_bits=64 ports.keep=false"),
        (CIRCUITS, "ports.data_bits=8 ports.longest_message=9"),
        (
            ORDERED,
            "ports.data_bits=24 ports.keep=false network.classes=2",
        ),
        (ORDERED, "ports.data_bits=96 ports.keep=false"),
        (ORDERED, "ports.longest_message=1 collector.enabled=true"),
        (
            ADAPTIVE,
            "ports.data_bits=16 ports.clock_crossing=true network.classes=2",
        ),
        (ORDERED, "ports.data_bits=128 network.routing=adaptive"),
        (ORDERED, "ports.data_bits=64 network.topology=tree"),
        (ORDERED, "ports.data_bits=64 network.nodes=1"),
        (FLITS, "ports.data_bits=480 network.link_width=192"),
        (
            FLITS,
            "ports.data_bits=128 network.link_width=64 ports.keep=false",
        ),
        (
            FLITS_IN_ORDER,
            "ports.data_bits=512 network.link_width=512 ports.longest_message=65",
        ),
    ];
    for (network, ports) in cases(2, &all) {
        let sandbox = generated(network, ports);
        let lint = "cd rtl && verilator --lint-only -Wall -f ocube_machine.f";
        sandbox.shell(lint).succeeds();
        let bench = sandbox.shell("make -C rtl/tb icarus");
        bench.ends(0, &[]).prints(&["PASS"]);
    }
}

#[test]
fn the_template_instantiates_the_top_module_with_only_its_documented_ports() {
    let sandbox = generated(ORDERED, "network.nodes=2 ports.longest_message=8");
    sandbox.write(
        "rtl/holder.v",
        "`default_nettype none
module holder(input wire clock, reset);
`include \"ocube_soc.veo\"
endmodule
",
    );
    let lint = "verilator --lint-only --top-module holder holder.v -f ocube_machine.f";
    sandbox.shell(&format!("cd rtl && {lint}")).succeeds();
    let template = sandbox.read("rtl/ocube_soc.veo");
    assert!(template.contains(".n1_axis_bad_dest(") && !template.contains("dropped"));
}

fn fusesoc(sandbox: &Sandbox, target: &str, core: &str) -> Run {
    sandbox.shell(&format!(
        "XDG_CACHE_HOME=\"$PWD/cache\" XDG_DATA_HOME=\"$PWD/data\" PATH=\"{VENV}:$PATH\" \
         fusesoc --cores-root rtl run --target {target} {core}"
    ))
}

#[test]
fn fusesoc_finds_a_users_includes_and_memories() {
    let sandbox = Sandbox::new();
    sandbox.write("sum.vh", "`define SUM 8'h33\n");
    sandbox.write("fixed.hex", "11\n11\n");
    sandbox.write("own.hex", "22\n22\n");
    sandbox.write(
        "tile.v",
        "module tile(input clock, reset, output reg done, failed);
`include \"sum.vh\"
  reg [7:0] fixed [0:1], own [0:1];
  initial $readmemh(\"fixed.hex\", fixed);
  always @(posedge clock) begin
    done <= !reset;
    failed <= !reset && done && fixed[done] + own[done] !== `SUM;
    if (failed && !reset) own[done] <= 0;
  end
endmodule
",
    );
    let node = "kind: verilog, sources: [tile.v], top: tile, memories: {own: own.hex}";
    sandbox.write(
        "tile.yaml",
        format!("network: {{nodes: 2}}\nnode: {{{node}}}\n"),
    );
    sandbox.run("gen tile.yaml -o rtl").ends(0, &[]);
    fusesoc(&sandbox, "lint", "ocube_machine").ends(0, &[]);
    let bench = fusesoc(&sandbox, "sim", "ocube_machine");
    bench.ends(0, &[]).prints(&["PASS"]);
}

#[test]
fn fusesoc_lints_and_simulates_the_core() {
    let all = [
        "ports.data_bits=64 ports.clock_crossing=true",
        "",
        "node.kind=generator traffic.pattern=self-test",
    ];
    for keys in cases(1, &all) {
        let sandbox = generated(&format!("{ORDERED} network.nodes=2"), keys);
        fusesoc(&sandbox, "lint", "ocube_machine").ends(0, &[]);
        let bench = fusesoc(&sandbox, "sim", "ocube_machine");
        bench.ends(0, &[]).prints(&["PASS"]);
    }

    let sandbox = Sandbox::new();
    sandbox.run("gen small.yaml --node-only -o rtl").succeeds();
    fusesoc(&sandbox, "lint", "ocube_network").ends(0, &[]);
    plant(&sandbox, "router", "endmodule", "wire idle;\nendmodule");
    fusesoc(&sandbox, "lint", "ocube_network").ends(1, &["idle"]);
}

#[test]
fn sim_clocks_the_adapters_and_every_message_is_whole_and_in_order() {
    let sandbox = Sandbox::new();
    let busy = "network.nodes=8 traffic.interval.mean=4cycles traffic.interval.sd=1cycles \
                traffic.message_bits.mean=384 traffic.message_bits.sd=200";
    let sim = |keys: String| {
        let run = sandbox.run(&format!(
            "sim small.yaml --json{}",
            sets(&format!("{busy} {keys}"))
        ));
        run.ends(0, &[]).json()["messages"].clone()
    };
    assert_ne!(sim(ADAPTIVE.into())["out_of_order"], 0);
    let flits = format!("{FLITS} network.routing=escape network.link_width=64");
    for network in [ADAPTIVE, CIRCUITS, &flits] {
        let whole = sim(format!(
            "{network} ports.data_bits=64 ports.whole_messages=true"
        ));
        assert!(whole["delivered"].as_u64() > Some(50), "{whole}");
        assert_eq!(whole["delivered"], whole["sent"]);
        assert_eq!(whole["out_of_order"], 0);
    }
}

#[test]
#[ignore = "builds with Verilator; `make soak` runs it"]
fn the_adapters_verilog_agrees_with_the_model() {
    let all = [
        (ADAPTIVE, "ports.data_bits=64"),
        (FLITS, "ports.data_bits=128 network.link_width=64"),
    ];
    for (network, ports) in all {
        let keys = sets(&format!("{network} {ports}"));
        Sandbox::new()
            .run(&format!("cosim small.yaml{keys}"))
            .ends(0, &[]);
    }
}

#[test]
fn what_is_left_out_or_assumed_is_said() {
    let sandbox = Sandbox::new();
    for (keys, phrase) in [
        (
            "ports.data_bits=64",
            "`ports.whole_messages` is on, for messages of up to 256 bytes",
        ),
        (
            "ports.data_bits=8 ports.keep=false",
            "leave out the ports' adapters",
        ),
        (
            "ports.clock_crossing=true ports.keep=false",
            "leave out the clock crossings",
        ),
        (
            "network.router=input-queued network.link_width=96 ports.data_bits=128",
            "only 64 of its 96 bits are used",
        ),
    ] {
        let run = sandbox.run(&format!("sim small.yaml{}", sets(keys)));
        run.warns(phrase);
    }
}

#[test]
fn what_cannot_work_is_refused_with_its_cure() {
    let sandbox = Sandbox::new();
    for (keys, phrase) in [
        ("ports.data_bits=0", "a multiple of 8 from 8 to 512"),
        ("ports.data_bits=520", "a multiple of 8 from 8 to 512"),
        ("ports.data_bits=48", "8, 16 or a multiple of 32"),
        (
            "ports.whole_messages=false",
            "`true`, since this network interleaves",
        ),
        (
            "ports.data_bits=96 ports.keep=false ports.whole_messages=false",
            "a beat of 96 bits",
        ),
        ("ports.longest_message=0", "from 1 to 2048 bytes"),
        (
            "ports.longest_message=1GiB",
            "256 packets of `network.packet_bits`",
        ),
        (
            "ports.longest_message=7 ports.data_bits=64 ports.keep=false",
            "from 8 to",
        ),
        (
            "ports.longest_message=8",
            "a `ports.longest_message` above 8 bytes",
        ),
    ] {
        let run = sandbox.run(&format!("sim small.yaml{}", sets(keys)));
        run.fails(2, &[phrase]);
    }
}

#[test]
fn generating_without_ports_removes_the_top_module() {
    let sandbox = generated(ORDERED, "ports.clock_crossing=true");
    let fresh = generated(ORDERED, "");
    let again = format!("gen small.yaml -o rtl{}", sets(ORDERED));
    sandbox.run(&again).ends(0, &[]);
    assert!(sandbox.files() == fresh.files());
}
