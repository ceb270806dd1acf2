//! The FIFO keeps order and data.

use crate::proof::Proof;
use ocube_hw::Network;
use ocube_hw::packet::{HEADER_WORDS, WORD_BITS};
use ocube_testbenches::network;

/// An input buffer commits whole packets, an output queue single words, and the injector packets
/// whose first word is stored already.
const BY_PACKET: &str = "buffer_0.fifo";
const BY_WORD: &str = "queue_0.fifo";
const PRIMED: &str = "injector_0.fifo";

fn fifo(network: &Network, path: &str) -> Proof {
    let frame_words = HEADER_WORDS + network.packet_bits / WORD_BITS;
    let packets = match path {
        BY_PACKET => network.input_buffer,
        BY_WORD => network.queue,
        _ => network.source_queue + 2,
    };
    let capacity = packets * frame_words;
    Proof::new("fifo", &network.build().unwrap())
        .block("FIFO", path)
        .define("BY_PACKET", u32::from(path != BY_WORD))
        .define("PRIMED", u32::from(path == PRIMED))
        .define("FRAME_WORDS", frame_words)
        .define("CAPACITY", capacity)
        .define("RAM_WORDS", (capacity + 1).next_power_of_two())
}

fn small() -> Network {
    network(|it| (it.nodes, it.packet_bits, it.queue) = (2, 32, 2))
}

#[test]
#[ignore = "long: `make soak` runs it"]
fn the_fifos_of_the_thesis_s_cube_keep_order_and_data() {
    for path in [BY_PACKET, BY_WORD] {
        fifo(&Network::default(), path).holds();
    }
}

#[test]
fn small_fifos_keep_order_and_data_even_when_full() {
    for path in [BY_PACKET, BY_WORD, PRIMED] {
        fifo(&small(), path).holds().reaches_witness_within(8);
    }
}

#[test]
fn a_fetch_over_a_waiting_word_is_found() {
    for path in [BY_PACKET, BY_WORD] {
        fifo(&small(), path)
            .with_fault(path, "(!loaded || head_pop)", "1'b1")
            .fails_within(6);
    }
}

#[test]
fn words_that_change_places_are_found() {
    for path in [BY_PACKET, BY_WORD, PRIMED] {
        fifo(&small(), path)
            .with_fault(path, "words[fetched]", "words[fetched ^ 1'b1]")
            .fails_within(6);
    }
}
