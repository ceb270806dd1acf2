//! Machines whose nodes are generators.

use crate::sandbox::Sandbox;

const SMALL: &str = "ecube --set node.kind=generator --set network.nodes=3 \
    --set network.link_width=16 --set network.ram_width=16 --set generator.messages=20";

/// Lengths of 1 to 15 words and then of 1 to 5, from each node.
const LINE: &str = "nodes 3, messages 60, words 405, collections 0: PASS";

#[test]
fn every_engine_reports_the_console_s_line() {
    let sandbox = Sandbox::new();
    let report = sandbox.json(&format!("sim {SMALL}"));
    assert_eq!([&report["outcome"], &report["console"]], ["ok", LINE]);
    for engine in ["rust-hdl", "verilator"] {
        assert_eq!(
            sandbox.json(&format!("sim {SMALL} --engine {engine}")),
            report
        );
    }
    let compared = sandbox.run(&format!("cosim {SMALL}")).succeeds();
    compared.prints(&[LINE, "No difference"]);

    let shown = sandbox.run(&format!("show {SMALL}")).succeeds();
    sandbox.write("shown.yaml", shown.stdout);
    assert_eq!(sandbox.json("sim shown.yaml --vcd run.vcd"), report);
    assert!(sandbox.read("run.vcd").contains("head_destination"));
}

#[test]
fn a_deadlock_fails_the_test_and_gets_a_cure() {
    let ring = "sim ring --set node.kind=generator --set network={nodes: 8, chord: 0, \
        switching: wormhole, queue_words: 1, link_width: 32, packet_bits: 1024}";
    let sandbox = Sandbox::new();
    let (command, network) = ring.split_at(ring.find("network=").unwrap());
    let run = crate::sandbox::Run::of(sandbox.command(command).arg(network));
    run.ends(3, &["the self-test failed", "network.routing"])
        .prints(&["FAIL, stuck"]);
}

#[test]
fn keys_that_generators_cannot_follow_are_refused() {
    for (setting, phrase) in [
        ("generator.messages=0", "from 1 to 65535"),
        ("generator.words=257", "from 1 to 256"),
        ("traffic.pattern=uniform", "does not go with"),
        ("network.ram_width=8", "16 or 32"),
        ("network.link_width=32", "32 with links of 32 wires"),
        (
            "network.nodes=65536 --set generator.messages=9000",
            "counted in 32 bits",
        ),
        (
            "collector.enabled=true --set collector.pause=3000000000cycles",
            "at most 2147483647 cycles",
        ),
    ] {
        let run = Sandbox::new().run(&format!("sim {SMALL} --set {setting}"));
        run.fails(2, &[phrase]);
    }
    let run = Sandbox::new().run(&format!("sim {SMALL} --set run.seed=2"));
    run.warns("`run.seed` has no effect");
}
