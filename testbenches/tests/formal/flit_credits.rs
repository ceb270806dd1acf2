//! The input-queued router's credits are conserved, and never overrun a buffer.

use crate::proof::Proof;
use ocube_testbenches::{input_queued, lattice};

fn link(depth: u32, is_fastest: bool) -> Proof {
    let network = input_queued(lattice(&[3], false), |it, router| {
        (it.virtual_channels, it.link_latency) = (Some(2), 2);
        (router.buffer_flits, router.credit_cycles) = (depth, 1);
        [router.look_ahead, router.speculation, router.bypass] = [is_fastest; 3];
    });
    Proof::new("flit_link", &network.build().unwrap())
        .define("CHANNELS", 2)
        .define("DEPTH", depth)
        .define("ONLY_OVERFLOW", 0)
}

#[test]
fn the_shortest_pipeline_conserves_its_credits() {
    link(2, true).holds();
}

#[test]
#[ignore = "long: `make soak` runs it"]
fn a_buffer_can_be_filled_and_deeper_ones_conserve_their_credits_too() {
    link(2, true).reaches_witness_within(7);
    for (depth, is_fastest) in [(8, false), (3, false), (8, true)] {
        link(depth, is_fastest).holds();
    }
}

#[test]
fn a_flit_that_is_sent_without_a_credit_overflows_its_buffer() {
    link(2, true)
        .define("ONLY_OVERFLOW", 1)
        .with_fault("output_0.channel_0", "has_room = ", "has_room = 1'b1 || ")
        .fails_within(7);
}

#[test]
#[ignore = "long: `make soak` runs it"]
fn a_credit_that_the_link_loses_is_found() {
    link(2, true)
        .with_fault_in("ocube_link", "rx_1_credit = ", "rx_1_credit = 1'b0 && ")
        .fails_within(7);
}
