//! One machine on several boards.

use crate::sandbox::{Sandbox, sets};
use std::collections::HashSet;

const PAIR: &str = "examples/halves.yaml --set network.nodes=2 --set network.link_width=8 \
    --set network.packet_bits=64 --set generator.words=3 --set generator.messages=12";

#[test]
fn two_boards_pass_at_12_and_16_megahertz_with_staggered_resets_and_errors() {
    let sandbox = Sandbox::with_examples();
    let collector = sets("collector.enabled=true collector.pause=200cycles");
    (sandbox.run(&format!(
        "gen {PAIR}{collector} --boards hx8k,icebreaker -o two"
    )))
    .succeeds();
    let bench = sandbox.shell("make -s -C two/tb MHZ_1=16 START_US_1=333 BIT_ERROR_RATE=5e-4");
    let bench = bench.succeeds().prints(&["nodes 2, messages 24", "PASS"]);
    assert!(!bench.stdout.contains(" 0 bit errors"), "{}", bench.stdout);
    assert!(!bench.stdout.contains("collections 0"), "{}", bench.stdout);
}

#[test]
fn boards_that_cannot_hear_each_other_fail_their_bench() {
    let sandbox = Sandbox::with_examples();
    (sandbox.run(&format!("gen {PAIR} --boards hx8k,hx8k -o two"))).succeeds();
    let bench = sandbox.shell("make -s -C two/tb START_US_1=0 BIT_ERROR_RATE=0.2 CELLS=100");
    bench.ends(2, &[]).prints(&["FAIL"]);
    let misspelt = sandbox.shell("make -s -C two/tb MHZ_1=16MHz");
    misspelt.fails(2, &["MHZ_1 must be a plain number"]);
}

#[test]
#[ignore = "long: `make soak` runs it"]
fn four_boards_pass_with_clocks_of_their_own() {
    let sandbox = Sandbox::with_examples();
    let four = sets(
        "network.nodes=4 network.link_width=4 collector.enabled=true collector.pause=200cycles",
    );
    (sandbox.run(&format!("gen {PAIR}{four} --boards 4 --board hx8k -o four"))).succeeds();
    let bench =
        sandbox.shell("make -s -C four/tb MHZ_1=16 MHZ_2=13 MHZ_3=14.3 BIT_ERROR_RATE=1e-4");
    bench.succeeds().prints(&["nodes 4, messages 48", "PASS"]);
}

#[test]
fn each_wire_of_a_cable_has_a_pin_of_its_own_at_both_ends() {
    let sandbox = Sandbox::with_examples();
    (sandbox.run("gen examples/halves.yaml --boards hx8k,hx8k -o two")).succeeds();
    let (list, mut pins) = (sandbox.read("two/cables.csv"), HashSet::new());
    for row in list.lines().skip(2) {
        let cells = Vec::from_iter(row.split(','));
        for end in cells[1..].chunks(4) {
            let (board, port, pin) = (end[0], end[2], end[3]);
            let file = sandbox.read(&format!("two/{board}/ocube_{}_board.pcf", &board[6..]));
            assert!(file.contains(&format!(" {port} {pin}\n")), "{row}\n{file}");
            assert!(pins.insert([board, pin]), "{row}");
        }
    }
    // Two cables, of four data wires and a strobe each way.
    assert_eq!(pins.len(), 2 * 2 * 5 * 2);
}

#[test]
fn what_cannot_be_split_is_refused() {
    for (settings, phrase) in [
        ("network.reliable=false", "a cable has errors"),
        ("network.switching=circuit", "fixed delays"),
        ("faults.links=[[0,1]]", "no manager"),
        ("network.nodes=1", "one for each board"),
        ("network.nodes=64", "pins"),
    ] {
        let command = format!(
            "gen examples/halves.yaml --boards hx8k,hx8k -o two{}",
            sets(settings)
        );
        Sandbox::with_examples().run(&command).fails(2, &[phrase]);
    }
}
