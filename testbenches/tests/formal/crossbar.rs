//! No output has two inputs, and a completed link is never taken.

use crate::proof::Proof;
use ocube_hw::{Network, Priority, Routing, Switching};
use ocube_testbenches::network;

fn ports(network: &Network) -> u32 {
    network.nodes.ilog2() + 1
}

/// The adaptive cube's, which has the most paths through it.
fn switch(link_width: u32) -> Proof {
    let ncube = network(|it| (it.routing, it.link_width) = (Routing::Adaptive, link_width));
    Proof::new("switch", &ncube.build().unwrap())
        .block("SWITCH", "switch_0")
        .define("PORTS", ports(&ncube))
        .define("PROMPT", u32::from(link_width == 32))
}

#[test]
fn the_packet_switch_joins_inputs_and_outputs_one_to_one() {
    for link_width in [1, 32] {
        switch(link_width).holds().reaches_witness_within(3);
    }
}

#[test]
fn two_owners_of_one_output_are_found() {
    let arbiter = "switch_0.arbiter_0";
    switch(1)
        .with_fault(arbiter, "contenders & ~above", "contenders")
        .fails_within(3);
}

#[test]
fn an_input_that_asks_again_while_it_is_connected_is_found() {
    switch(1)
        .with_fault("switch_0", "!connected_0[0]", "1'b1")
        .fails_within(4);
}

#[test]
fn a_first_word_that_crosses_to_a_busy_output_is_found() {
    switch(32)
        .with_fault(
            "switch_0.arbiter_6",
            "idle = winner_0 == 7'd0",
            "idle = 1'b1",
        )
        .fails_within(4);
}

pub fn scube() -> Network {
    network(|it| (it.switching, it.routing) = (Switching::Circuit, Routing::Adaptive))
}

/// Its probes are so short that a solver can find whole contests between circuits.
fn small_scube() -> Network {
    let mut it = scube();
    (it.nodes, it.link_width) = (4, 32);
    it
}

fn plane(harness: &'static str, network: &Network) -> Proof {
    Proof::new(harness, &network.build().unwrap())
        .block("PLANE", "plane_0")
        .define("PORTS", ports(network))
        .define("LINKS", ports(network) - 1)
        .define("LINK_WIDTH", network.link_width)
}

fn holds_in_a_small_plane(harness: &'static str) {
    plane(harness, &small_scube())
        .holds()
        .reaches_witness_within(12);
}

#[test]
#[ignore = "long: `make soak` runs it"]
fn both_claims_hold_in_the_thesis_s_planes_under_each_priority() {
    let mut by_age = scube();
    by_age.priority = Priority::Age;
    for harness in ["circuit_crossbar", "completed_link"] {
        plane(harness, &scube()).holds();
        plane(harness, &by_age).holds();
    }
}

#[test]
fn the_s_cube_s_crossbar_joins_inputs_and_links_one_to_one() {
    holds_in_a_small_plane("circuit_crossbar");
}

#[test]
fn a_link_that_is_given_to_every_seeker_is_found() {
    plane("circuit_crossbar", &small_scube())
        .with_fault("plane_0.allocator", "turns_owner_0 & seekers", "seekers")
        .fails_within(8);
}

#[test]
fn two_words_taken_for_the_processor_at_once_are_found() {
    plane("circuit_crossbar", &small_scube())
        .with_fault(
            "plane_0.sink",
            "served = contenders &",
            "served = offering | contenders &",
        )
        .fails_within(12);
}

#[test]
fn a_completed_link_is_never_taken() {
    holds_in_a_small_plane("completed_link");
    let mut by_age = small_scube();
    by_age.priority = Priority::Age;
    plane("completed_link", &by_age).holds();
}

/// It takes two faults: the allocator does not ask for such a link, and the outlet would not obey.
#[test]
fn a_completed_link_that_yields_to_a_higher_circuit_is_found() {
    let outlet = "plane_0.outlet_0";
    plane("completed_link", &small_scube())
        .with_fault(outlet, "= state == RESERVED", "= hold")
        .with_fault(
            outlet,
            "if (!flow_open)",
            "if (!flow_open || tenure_revoke)",
        )
        .fails_within(12);
}
