//! The output-queued router's keys and defaults.

use super::sizes::OutputQueued;
use crate::Switching;
use crate::faults::keys::RELIABLE;
use crate::keys::{SOURCE_QUEUE, SWITCHING, SWITCHINGS};
use ocube_config::{Key, Kind, Result, Settings, one_of};

const ANY: &[&str] = SWITCHINGS.split_at(3).0;
const WHOLE: &[&str] = SWITCHINGS.split_at(2).0;

/// Those of a reliable link of few wires.
const PACKETS_IN_A_CREDIT_LOOP: u32 = 4;

const fn size(path: &'static str, default: &'static str, with: &'static [&'static str]) -> Key {
    Key::new(path, Kind::Whole)
        .or(default)
        .needs(&SWITCHING, with)
}

pub static PACKET_BITS: Key = size("network.packet_bits", "256", ANY);
static QUEUE: Key = size("network.queue", "4", WHOLE);
static INPUT_BUFFER: Key = size("network.input_buffer", "2", WHOLE);
static QUEUE_WORDS: Key = size("network.queue_words", "16", &["wormhole"]);
pub static RAM_WIDTH: Key = size("network.ram_width", "32", ANY);

pub const KEYS: &[&Key] = &[
    &SWITCHING,
    &PACKET_BITS,
    &QUEUE,
    &INPUT_BUFFER,
    &QUEUE_WORDS,
    &RAM_WIDTH,
    &SOURCE_QUEUE,
];

pub fn settle(settings: &mut Settings) -> Result<()> {
    let fits = |settings: &Settings| ANY.contains(&settings.word(&SWITCHING));
    if !fits(settings) {
        settings.imply(&SWITCHING, ANY[0])?;
    }
    if !fits(settings) {
        let expected = one_of(ANY.iter().copied()) + " with `network.router: output-queued`";
        return Err(settings.refuse(&SWITCHING, &expected));
    }
    if settings.flag(&RELIABLE) {
        settings.imply(&INPUT_BUFFER, PACKETS_IN_A_CREDIT_LOOP)?;
    }
    Ok(())
}

/// `router` has the values for keys without effect: `show` leaves those out, and must still give the
/// same machine.
pub fn read(settings: &Settings, mut router: OutputQueued) -> OutputQueued {
    router.switching = match settings.word(&SWITCHING) {
        "cut-through" => Switching::CutThrough,
        "wormhole" => Switching::Wormhole,
        _ => Switching::StoreForward,
    };
    for (field, key) in [
        (&mut router.packet_bits, &PACKET_BITS),
        (&mut router.queue, &QUEUE),
        (&mut router.input_buffer, &INPUT_BUFFER),
        (&mut router.queue_words, &QUEUE_WORDS),
        (&mut router.ram_width, &RAM_WIDTH),
        (&mut router.source_queue, &SOURCE_QUEUE),
    ] {
        if settings.has_effect(key) {
            *field = settings.count(key);
        }
    }
    router
}
