//! A reliable link that may reject any cell keeps the order of words, and the count of credits.

use crate::proof::Proof;
use ocube_hw::Switching;
use ocube_testbenches::network;

const CELL_CYCLES: u32 = 4;

fn link() -> Proof {
    let network = network(|it| {
        (it.nodes, it.link_width, it.switching) = (2, 32, Switching::Wormhole);
        (it.reliable, it.cell_flits) = (true, 2);
    });
    Proof::new("reliable_link", &network.build().unwrap())
        .without("ocube_crc")
        .define("BUFFER", network.queue_words)
        .define("PLACES", 32)
        .define("CELLS", 8)
        .define("STAGED", 4)
}

#[test]
#[ignore = "long: `make soak` runs it"]
fn words_and_credits_arrive_once_whichever_cells_are_rejected() {
    link().falls_within("is_not_witness", 12 * CELL_CYCLES);
    link().holds_from_anchor_to_anchor(CELL_CYCLES, 11);
}

#[test]
#[ignore = "long: `make soak` runs it"]
fn a_replay_that_spends_a_credit_is_found() {
    link()
        .with_fault_in(
            "ocube_transmitter",
            ".take(closes_and_not_window_is_replay &&",
            ".take(closes &&",
        )
        .falls_within("claim", 12 * CELL_CYCLES);
}

#[test]
#[ignore = "long: `make soak` runs it"]
fn a_duplicate_that_is_accepted_is_found() {
    link()
        .with_fault_in(
            "ocube_cell_receiver",
            "gathered[3:0] == expected",
            "expected - gathered[3:0] <= 4'd1",
        )
        .falls_within("claim", 8 * CELL_CYCLES);
}
