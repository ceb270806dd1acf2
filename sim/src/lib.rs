//! Runs traffic on a machine, checks what arrives and measures it.

mod experiment;
mod report;

pub use experiment::{
    ClosedLoop, Experiment, MAX_CYCLES, MAX_MESSAGE_BITS, Normal, Pattern, Traffic,
};
pub use report::{Bin, Delay, DistanceDelay, Messages, Outcome, Report};
