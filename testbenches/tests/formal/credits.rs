//! Credits never overrun a buffer.

use crate::crossbar::scube;
use crate::proof::Proof;
use ocube_hw::packet::{HEADER_WORDS, WORD_BITS};
use ocube_hw::{Network, Switching};
use ocube_testbenches::network;

const SWITCHINGS: [Switching; 3] = [
    Switching::StoreForward,
    Switching::CutThrough,
    Switching::Wormhole,
];

fn link(network: &Network) -> Proof {
    let by_word = network.switching == Switching::Wormhole;
    let credits = match by_word {
        true => network.queue_words,
        false => network.input_buffer,
    };
    let channels = network.virtual_channels.unwrap_or(1);
    let frame_words = HEADER_WORDS + network.packet_bits / WORD_BITS;
    let has_whole_words = network.link_width == WORD_BITS;
    let lead = match has_whole_words && !by_word {
        true => (frame_words - 1).min(4),
        false => 0,
    };
    let mut proof = Proof::new("link", &network.build().unwrap())
        .block("QUEUE", "queue_0")
        .block("SENDER", "sender_0")
        .block("RECEIVER", "receiver_0")
        .block("BUFFER", "buffer_0")
        .define("CHANNELS", channels)
        .define("CREDITS", credits)
        .define("BY_WORD", u32::from(by_word))
        .define("LINK_WIDTH", network.link_width)
        .define("FRAME_WORDS", frame_words)
        .define("LEAD", lead);
    if has_whole_words {
        proof = proof.define("WHOLE_WORDS", 1);
    }
    if channels > 1 {
        proof = proof.define("SHARED", 1);
    }
    if network.switching == Switching::StoreForward {
        proof = proof.define("STORES", 1);
    }
    proof
}

fn shared(switching: Switching) -> Network {
    network(|it| (it.switching, it.virtual_channels) = (switching, Some(2)))
}

/// Its buffers can be filled in few enough cycles for a solver to find how.
fn small_shared(switching: Switching) -> Network {
    let mut it = shared(switching);
    (it.link_width, it.packet_bits) = (16, 32);
    (it.queue, it.input_buffer, it.queue_words) = (2, 1, 3);
    it
}

#[test]
fn a_link_of_the_thesis_s_cube_never_overruns_its_buffer() {
    link(&Network::default()).holds();
}

#[test]
#[ignore = "long: `make soak` runs it"]
fn two_channels_that_share_a_link_never_overrun_theirs() {
    for switching in SWITCHINGS {
        link(&shared(switching)).holds();
    }
}

#[test]
fn small_buffers_are_filled_and_never_overrun() {
    for switching in SWITCHINGS {
        let proof = link(&small_shared(switching));
        proof.holds().reaches_witness_within(18);
    }
}

#[test]
fn a_credit_that_goes_back_early_finds_room_for_the_rest_of_its_packet() {
    link(&network(|it| it.link_width = 32)).holds();
    for switching in [Switching::StoreForward, Switching::CutThrough] {
        let small = network(|it| {
            (it.nodes, it.switching, it.link_width) = (2, switching, 32);
            (it.packet_bits, it.queue, it.input_buffer) = (32, 2, 1);
        });
        link(&small).holds().reaches_witness_within(18);
    }
}

#[test]
fn a_queue_that_never_spends_its_credits_is_found() {
    for switching in SWITCHINGS {
        link(&small_shared(switching))
            .with_fault("queue_0", "credits - ", "credits - 1'b0 * ")
            .fails_within(14);
    }
}

#[test]
fn a_credit_for_each_word_of_a_packet_is_found() {
    link(&small_shared(Switching::CutThrough))
        .with_fault("buffer_0", "fifo_head_position == 2'd2", "1'b1")
        .fails_within(18);
}

fn circuit_link() -> Proof {
    Proof::new("circuit_link", &scube().build().unwrap())
        .block("OUTLET", "plane_0.outlet_0")
        .block("INLET", "plane_0.inlet_0")
}

#[test]
fn an_outlet_fills_its_inlet_and_never_overruns_it() {
    circuit_link().holds().reaches_witness_within(8);
}

/// The fifth phit takes six cycles to show, so the search does start from the reset state.
#[test]
fn an_outlet_with_one_credit_too_many_is_found() {
    circuit_link()
        .with_fault("plane_0.outlet_0", "= 3'd4;", "= 3'd5;")
        .holds_for(5)
        .fails_within(6);
}
