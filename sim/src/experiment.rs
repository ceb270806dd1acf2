//! What to run on a machine. Times are in clock cycles.

use std::path::PathBuf;

/// The last cycle in which a message may be created.
pub const MAX_CYCLES: u64 = 1_000_000_000_000;

/// The longest message. Longer draws are cut to it.
pub const MAX_MESSAGE_BITS: u32 = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Experiment {
    /// Only turns cycles into microseconds.
    pub clock_hz: f64,
    pub seed: u64,
    pub traffic: Traffic,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Traffic {
    ClosedLoop(ClosedLoop),
    /// A netrace file, replayed to its end and measured whole.
    Trace(PathBuf),
}

/// Each processor computes for an interval, hands over a message, and computes again.
#[derive(Clone, Debug, PartialEq)]
pub struct ClosedLoop {
    pub pattern: Pattern,
    pub message_bits: Normal,
    pub interval: Normal,
    pub warmup: u64,
    /// At least one cycle.
    pub measure: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    /// Mostly to the nearest `alpha` nodes; `alpha` is positive and finite.
    Locality { alpha: f64 },
    /// To any other node.
    Uniform,
}

/// A normal distribution with finite parameters, neither of them negative.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Normal {
    pub mean: f64,
    pub sd: f64,
}
