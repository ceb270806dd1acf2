//! AXI4 bridges: under the simulator's own managers, against bounds, and under cocotbext-axi.

use crate::sandbox::{Run, Sandbox, sets};
use ocube_testbenches::short_or_long;
use serde_json::Value;

const PYTHON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/venv/bin/python");
const COCOTB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/testbenches/cocotb");

const FLITS: &str = "network.router=input-queued network.link_width=32";
const MIX: &str = "traffic.transactions.mixed=true traffic.transactions.stalls=0.3";

fn machine(assignments: &str) -> String {
    let usual = sets("node.kind=axi network.nodes=4 network.link_width=32");
    format!("ecube {usual} {}", sets(assignments))
}

#[track_caller]
fn figures(assignments: &str) -> impl Fn(&str) -> f64 + use<> {
    let run = Sandbox::new().run(&format!("sim {} --json", machine(assignments)));
    let report: Value = run.ends(0, &[]).json();
    assert_eq!(report["outcome"], "ok");
    move |name| report["figures"][format!("axi_{name}")].as_f64().unwrap()
}

#[test]
fn every_kind_of_burst_crosses_each_kind_of_network() {
    let count = short_or_long(40, 1000);
    let machines = [
        "network.nodes=3 traffic.transactions.beats=256",
        "network.routing=escape network.packet_bits=64 axi.in_flight=16",
        "network.topology=tree network.switching=wormhole network.packet_bits=96 axi.data_bits=64",
        "network.switching=cut-through axi.data_bits=512 axi.address_bits=64 axi.longest_burst=5 \
         traffic.transactions.beats=7",
        &format!("{FLITS} network.nodes=1 axi.address_bits=12 axi.id_bits=1 axi.in_flight=1"),
        // It takes so many for a request to overtake another with its ID, if the bridge lets it.
        &format!(
            "{FLITS} network.virtual_channels=2 axi.address_bits=33 axi.id_bits=15 \
             traffic.transactions.count=400"
        ),
        &format!("{FLITS} network.link_width=96 axi.data_bits=256 traffic.transactions.beats=200"),
    ];
    for network in machines {
        let figure = figures(&format!(
            "{MIX} traffic.transactions.count={count} {network}"
        ));
        assert!(figure("transactions") >= f64::from(count), "{network}");
        assert!(figure("read_beats") > 0.0 && figure("write_beats") > 0.0);
    }
}

#[test]
fn a_listed_map_decides_the_node_and_leaves_gaps() {
    let sandbox = Sandbox::new();
    let map =
        "{low: '0, 12 KB, 1', odd: '0xFFFF_D000, 0x5000, 2', top: '0xFFFFFFFFFFFF0000, 64k, 0'}";
    sandbox.write(
        "map.yaml",
        format!("node: {{kind: axi}}\naxi: {{address_bits: 64, map: {map}}}"),
    );
    let options = sets(&format!("{FLITS} network.nodes=4 {MIX}"));
    let figures = &sandbox.json(&format!("sim map.yaml {options}"))["figures"];
    assert_eq!(figures["axi_transactions"], 400.0);
    assert!(figures["axi_refused"].as_f64() > Some(20.0), "{figures}");
}

#[test]
fn what_cannot_work_is_refused_with_its_cure() {
    let sandbox = Sandbox::new();
    for (assignments, phrase) in [
        (
            "network.switching=circuit",
            "`network.switching: cut-through`",
        ),
        ("network.classes=1", "2 with AXI4 bridges"),
        ("network.packet_bits=64 axi.address_bits=40", "at least 96"),
        (
            "network.packet_bits=64 axi.data_bits=512",
            "raise `network.packet_bits`",
        ),
        ("axi.data_bits=48", "a power of two from 32 to 512"),
        ("axi.address_bits=13", "at least 14"),
        ("axi.managers=[1,4]", "nodes 0 to 3"),
        (
            "axi.map.a=0,8K,0 axi.map.b=4K,4K,1",
            "the regions `a` and `b` overlap",
        ),
        (
            "axi.map.a=0x800,4K,0",
            "base 0x800, which is not a multiple of 4 KiB",
        ),
        ("axi.map.a=0,5000,0", "size 0x1388"),
        ("axi.map.a=0,0,0", "is empty"),
        ("axi.map.a=3G,2G,0", "beyond the 32 bits"),
        ("axi.map.a=0,4K,4", "the nodes are 0 to 3"),
        ("axi.map.a=0,4K", "three values"),
        ("axi.map.a=zero,4K,0", "not a number of bytes"),
        (
            "axi.data_bits=512 traffic.transactions.beats=65",
            "cannot cross 4 KiB",
        ),
    ] {
        sandbox
            .run(&format!("sim {}", machine(assignments)))
            .fails(2, &[phrase]);
    }
}

/// One manager, and a subordinate at its neighbour.
const PAIR: &str = "network.nodes=2 axi.managers=[0] axi.map.ram=0,1M,1";

#[test]
fn a_lone_transaction_takes_two_crossings_and_the_cycles_of_the_bridges() {
    // As docs/input-queued.md has it, for one link and five cycles a hop.
    let crossing = |flits: f64| 2.0 * 5.0 + flits + 1.0;
    for beats in [1.0f64, 16.0] {
        let one = format!("traffic.transactions.outstanding=1 traffic.transactions.beats={beats}");
        let figure = figures(&format!("{FLITS} {PAIR} {one} network.buffer_flits=16"));
        let stored = beats + (beats / 8.0).ceil();
        // The rest is a cycle for the subordinate, and one for each register on the way.
        let read = crossing(2.0) + crossing(beats) + 10.0;
        let write = stored + crossing(2.0 + stored) + crossing(1.0) + 9.0;
        assert_eq!(
            [figure("read_cycles"), figure("write_cycles")],
            [read, write]
        );
    }
}

#[test]
fn long_bursts_come_close_to_the_rate_of_the_link() {
    // A packet of eight words has two of header, and a write has a word of strobes for eight.
    let ordered = format!("{FLITS} network.virtual_channels=1");
    for (router, link) in [(&*ordered, 1.0), ("network.switching=cut-through", 0.8)] {
        for (name, reads, bound) in [
            ("read_beats", 1, link),
            ("write_beats", 0, link * 8.0 / 9.0),
        ] {
            let bursts = "traffic.transactions.beats=128 traffic.transactions.count=40";
            let rate = figures(&format!(
                "{router} {PAIR} {bursts} traffic.transactions.reads={reads}"
            ))(name);
            assert!(
                (0.9 * bound..bound).contains(&rate),
                "{name} is {rate} with {router}"
            );
        }
    }
}

#[test]
fn the_netlist_means_what_the_rust_does_and_lints_clean() {
    let sandbox = Sandbox::new();
    let small = machine(&format!(
        "network.nodes=2 {MIX} traffic.transactions.count=12"
    ));
    let [lanes, rust] =
        ["lanes", "rust-hdl"].map(|it| sandbox.json(&format!("sim {small} --engine {it}")));
    assert_eq!(
        (&lanes["digest"], &lanes["figures"]),
        (&rust["digest"], &rust["figures"])
    );
    sandbox.run(&format!("gen {small} -o out")).ends(0, &[]);
    sandbox
        .shell("cd out && verilator --lint-only -Wall -f ocube_machine.f")
        .succeeds();
}

#[test]
fn the_generated_bench_passes_and_notices_planted_faults() {
    let sandbox = Sandbox::new();
    let keys = machine(
        "network.nodes=2 axi.data_bits=64 axi.longest_burst=6 ports.clock_crossing=true \
         axi.map.low=0,4K,1 axi.map.high=2G,1G,0",
    );
    sandbox.run(&format!("gen {keys} -o rtl")).ends(0, &[]);
    let bench = || sandbox.shell("make -C rtl/tb icarus MESSAGES=2");
    // Two managers, each with two bursts for both regions and for the gap.
    bench().ends(0, &[]).prints(&["PASS: 12 bursts"]);

    let sound = sandbox.read("rtl/ocube_soc.v");
    for (wire, faulty, complaint) in [
        ("n1_s_axi_wstrb", "8'hff", "rdata is not what was written"),
        ("n0_s_axi_araddr", "32'h4000_0000", "wrong rresp"),
    ] {
        let (head, tail) = sound.rsplit_once(wire).unwrap();
        sandbox.write("rtl/ocube_soc.v", format!("{head}{faulty}{tail}"));
        bench().ends(2, &[]).prints(&[complaint]);
    }
}

fn generate_for_cocotb(assignments: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "axi.yaml",
        include_str!("../../testbenches/cocotb/axi_bridges.yaml"),
    );
    sandbox
        .run(&format!("gen axi.yaml {} -o out", sets(assignments)))
        .ends(0, &[]);
    sandbox
}

fn cocotb(sandbox: &Sandbox) -> Run {
    let rounds = short_or_long(1, 15);
    sandbox.shell(&format!(
        "ROUNDS={rounds} '{PYTHON}' -B '{COCOTB}/run_soc.py' out axi_bridges >&2"
    ))
}

#[test]
fn cocotbext_axi_passes_across_unrelated_clocks() {
    let flits = "network.router=input-queued network.link_width=64 network.virtual_channels=2";
    let bits = short_or_long(128, 512);
    let sandbox = generate_for_cocotb(&format!(
        "{flits} axi.data_bits={bits} ports.clock_crossing=true"
    ));
    cocotb(&sandbox).ends(0, &["TESTS=2 PASS=2"]);
}

#[test]
fn cocotbext_axi_passes_on_packets() {
    cocotb(&generate_for_cocotb("")).ends(0, &["TESTS=2 PASS=2"]);
}
