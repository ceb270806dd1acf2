//! The input-queued router's allocators are exclusive, and the wavefront's match is maximal.

use crate::proof::Proof;
use ocube_hw::{Allocator, Machine};
use ocube_testbenches::{input_queued, short_or_long, single_switch};

const PORTS: u32 = 3;
const CHANNELS: u32 = 2;
const ISLIP: Allocator = Allocator::Islip { iterations: 2 };
const SWITCH: &str = "switch_allocator";

fn switch(allocator: Allocator) -> Machine {
    let network = input_queued(single_switch(PORTS), |it, router| {
        (it.virtual_channels, router.input_speedup) = (Some(CHANNELS), CHANNELS);
        (router.switch_allocator, router.channel_allocator) = (allocator, allocator);
    });
    network.build().unwrap()
}

/// Either has a row for each input channel. A row's columns are one word, or a word for each port.
fn allocator(machine: &Machine, path: &str, is_maximal: bool) -> Proof {
    let (words, bits) = if path == SWITCH {
        (1, PORTS)
    } else {
        (PORTS, CHANNELS)
    };
    Proof::new("allocator", machine)
        .block("ALLOCATOR", path)
        .define("ROWS", PORTS * CHANNELS)
        .define("COLUMNS", words * bits)
        .define("WORDS", PORTS * CHANNELS * words)
        .define("MAXIMAL", u32::from(is_maximal))
}

#[test]
fn every_allocator_is_exclusive_and_the_wavefront_maximal() {
    for kind in [
        Allocator::SeparableInputFirst,
        Allocator::SeparableOutputFirst,
        ISLIP,
        Allocator::Wavefront,
    ] {
        let machine = switch(kind);
        for path in &[SWITCH, "channel_allocator_0"][..short_or_long(1, 2)] {
            allocator(&machine, path, kind == Allocator::Wavefront)
                .holds()
                .reaches_witness_within(1);
        }
    }
}

#[test]
fn a_second_bank_of_arbiters_with_two_winners_is_found() {
    for (kind, arbiter, sound) in [
        (Allocator::SeparableInputFirst, "column_0", " & ~above"),
        (Allocator::SeparableOutputFirst, "row_0", " & ~above"),
    ] {
        let path = format!("{SWITCH}.separable.{arbiter}");
        allocator(&switch(kind), SWITCH, false)
            .with_fault(&path, sound, " | 1'b0 & above")
            .fails_within(1);
    }
}

#[test]
fn an_iteration_that_forgets_the_matches_before_it_is_found() {
    allocator(&switch(ISLIP), SWITCH, false)
        .with_fault("switch_allocator.separable", " & ~taken_0_v1", "")
        .fails_within(1);
}

#[test]
fn a_wavefront_that_grants_a_column_twice_or_leaves_a_match_is_found() {
    let machine = switch(Allocator::Wavefront);
    for (is_maximal, sound, faulty) in [
        (false, "&& !column_taken_", "&& 1'b1 | column_taken_"),
        (true, "wire asks_0 = ", "wire asks_0 = !requests_1[1] && "),
    ] {
        allocator(&machine, SWITCH, is_maximal)
            .with_fault("switch_allocator.wavefront", sound, faulty)
            .fails_within(1);
    }
}
