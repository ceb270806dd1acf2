//! The arbiter is exclusive and fair.

use crate::proof::Proof;
use ocube_hw::Network;
use ocube_testbenches::network;

/// In the thesis's cube, the third link hears only the higher links and the processor.
const NARROW: &str = "switch_0.arbiter_2";
/// With five links of eight channels, the processor's output hears all 41 inputs.
const WIDE: &str = "switch_0.arbiter_40";

fn arbiter(network: Network, path: &str, candidates: u64) -> Proof {
    let inputs = candidates.ilog2() + 1;
    Proof::new("arbiter", &network.build().unwrap())
        .block("ARBITER", path)
        .define("INPUTS", inputs)
        .define("WORDS", inputs.div_ceil(32))
        .define("CANDIDATES", format!("{inputs}'h{candidates:x}"))
}

fn narrow() -> Proof {
    arbiter(Network::default(), NARROW, 0b111_1000)
}

fn wide() -> Proof {
    let network = network(|it| (it.nodes, it.virtual_channels) = (32, Some(8)));
    arbiter(network, WIDE, (1 << 41) - 1)
}

#[test]
fn an_arbiter_of_the_thesis_s_cube_is_exclusive_and_fair() {
    narrow().holds().reaches_witness_within(4);
}

#[test]
fn an_arbiter_of_more_than_one_word_is_exclusive_and_fair() {
    wide().holds().reaches_witness_within(4);
}

#[test]
fn two_winners_are_found() {
    narrow()
        .with_fault(NARROW, "contenders & ~above", "contenders")
        .fails_within(4);
}

#[test]
fn a_fixed_priority_is_found() {
    narrow()
        .with_fault(NARROW, "favoured_0 <= above", "favoured_0 <= 7'd0")
        .fails_within(4);
}

#[test]
fn a_second_word_that_never_gets_its_turn_is_found() {
    wide()
        .with_fault(WIDE, "favoured_1 <= 9'h1ff", "favoured_1 <= 9'd0")
        .fails_within(4);
}
