//! The input-queued router's keys and defaults.

use super::{Allocator, InputQueued};
use crate::faults::keys::RELIABLE;
use crate::keys::{LINK_LATENCY, LINK_WIDTH, ROUTER, VIRTUAL_CHANNELS};
use crate::packet::WORD_BITS;
use ocube_config::{Key, Kind, Result, Settings};

/// Enough for every routing, and for packets of one flit to fill a link.
const USUAL_CHANNELS: u32 = 4;
/// Enough for one channel to fill a reliable link.
const FLITS_IN_A_CREDIT_LOOP: u32 = 32;

const ALLOCATORS: &[&str] = &[
    "separable-input-first",
    "separable-output-first",
    "islip",
    "wavefront",
];

static BUFFER_FLITS: Key = Key::new("network.buffer_flits", Kind::Whole).or("8");
static ALLOCATOR: Key = Key::new("network.allocator", Kind::Word(ALLOCATORS)).or(ALLOCATORS[0]);
static CHANNEL_ALLOCATOR: Key = Key::new("network.channel_allocator", Kind::Word(ALLOCATORS));
static ITERATIONS: Key = Key::new("network.allocator_iterations", Kind::Whole).or("1");
static INPUT_SPEEDUP: Key = Key::new("network.input_speedup", Kind::Whole).or("1");
static LOOK_AHEAD: Key = Key::new("network.look_ahead", Kind::Flag).or("false");
static SPECULATION: Key = Key::new("network.speculation", Kind::Flag).or("false");
static BYPASS: Key = Key::new("network.bypass", Kind::Flag).or("false");
static TRAVERSAL_CYCLES: Key = Key::new("network.traversal_cycles", Kind::Whole).or("1");
static CREDIT_CYCLES: Key = Key::new("network.credit_cycles", Kind::Whole).or("0");
static WAIT_FOR_TAIL_CREDIT: Key = Key::new("network.wait_for_tail_credit", Kind::Flag).or("false");
pub static INTERLEAVE: Key = Key::new("network.interleave", Kind::Flag).or("false");

pub const KEYS: &[&Key] = &[
    &LINK_LATENCY,
    &BUFFER_FLITS,
    &ALLOCATOR,
    &CHANNEL_ALLOCATOR,
    &ITERATIONS,
    &INPUT_SPEEDUP,
    &LOOK_AHEAD,
    &SPECULATION,
    &BYPASS,
    &TRAVERSAL_CYCLES,
    &CREDIT_CYCLES,
    &WAIT_FOR_TAIL_CREDIT,
    &INTERLEAVE,
];

pub fn settle(settings: &mut Settings) -> Result<()> {
    settings.announce(&ROUTER);
    settings.imply(&LINK_WIDTH, WORD_BITS)?;
    if settings.flag(&RELIABLE) {
        settings.imply(&BUFFER_FLITS, FLITS_IN_A_CREDIT_LOOP)?;
    }
    settings.imply(&VIRTUAL_CHANNELS, USUAL_CHANNELS)
}

pub fn read(settings: &Settings) -> Result<InputQueued> {
    let iterations = settings.count(&ITERATIONS);
    let allocator = |key| match settings.word(key) {
        "separable-input-first" => Allocator::SeparableInputFirst,
        "separable-output-first" => Allocator::SeparableOutputFirst,
        "islip" => Allocator::Islip { iterations },
        _ => Allocator::Wavefront,
    };
    let own = Some(&CHANNEL_ALLOCATOR).filter(|key| settings.is_set(key));
    let allocators = [&ALLOCATOR, own.unwrap_or(&ALLOCATOR)].map(allocator);
    if iterations != 1 && !allocators.contains(&Allocator::Islip { iterations }) {
        return Err(settings.refuse(&ITERATIONS, "1 unless an allocator is `islip`"));
    }
    Ok(InputQueued {
        buffer_flits: settings.count(&BUFFER_FLITS),
        switch_allocator: allocators[0],
        channel_allocator: allocators[1],
        input_speedup: settings.count(&INPUT_SPEEDUP),
        look_ahead: settings.flag(&LOOK_AHEAD),
        speculation: settings.flag(&SPECULATION),
        bypass: settings.flag(&BYPASS),
        traversal_cycles: settings.count(&TRAVERSAL_CYCLES),
        credit_cycles: settings.count(&CREDIT_CYCLES),
        wait_for_tail_credit: settings.flag(&WAIT_FOR_TAIL_CREDIT),
        interleave: settings.flag(&INTERLEAVE),
    })
}
