//! Random draws: each node's stream of them, and the length of a message.

use crate::MAX_MESSAGE_BITS;
use ocube_hw::Contract;
use ocube_hw::packet::WORD_BITS;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;
use std::f64::consts::SQRT_2;
use xxhash_rust::xxh3::xxh3_128_with_seed;

/// A normal distribution with finite parameters, neither of them negative.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Normal {
    pub mean: f64,
    pub sd: f64,
}

pub(crate) fn stream(node: u32, seed: u64) -> Pcg64Mcg {
    Pcg64Mcg::from_seed(xxh3_128_with_seed(&node.to_le_bytes(), seed).to_le_bytes())
}

/// Rounded up to words, and kept within the limits.
pub(crate) fn draw_words(bits: Normal, random: &mut Pcg64Mcg) -> u32 {
    let bits = (draw(bits, random).ceil() as u32).clamp(1, MAX_MESSAGE_BITS);
    bits.div_ceil(WORD_BITS)
}

/// Negative draws become zero.
pub(crate) fn draw(normal: Normal, random: &mut Pcg64Mcg) -> f64 {
    (normal.mean + normal.sd * random.sample::<f64, _>(StandardNormal)).max(0.0)
}

pub(crate) fn mean_words(bits: Normal) -> f64 {
    mean_over_lengths(bits, |words| words)
}

/// The cycles that the mean message adds to a load.
pub(crate) fn mean_load_cycles(bits: Normal, contract: &Contract) -> f64 {
    mean_over_lengths(bits, |words| contract.loaded_words(words)) * contract.payload_word_cycles()
}

/// The same for each of its words.
pub(crate) fn word_load_cycles(bits: Normal, contract: &Contract) -> f64 {
    let padding = mean_over_lengths(bits, |words| contract.loaded_words(words)) / mean_words(bits);
    padding * contract.payload_word_cycles()
}

/// The mean of `cost`, which must not fall as the words grow.
pub(crate) fn mean_over_lengths(bits: Normal, cost: impl Fn(u32) -> u32) -> f64 {
    let exceeds = |words: u32| match f64::from(words * WORD_BITS) - bits.mean {
        above if bits.sd == 0.0 => f64::from(above < 0.0),
        above => libm::erfc(above / bits.sd / SQRT_2) / 2.0,
    };
    let chances = (1..MAX_MESSAGE_BITS / WORD_BITS).map(|words| (words, exceeds(words)));
    let steps = (chances.take_while(|(_, chance)| *chance > 0.0))
        .map(|(words, chance)| chance * f64::from(cost(words + 1) - cost(words)));
    f64::from(cost(1)) + steps.sum::<f64>()
}
