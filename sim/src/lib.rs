//! Runs traffic on a machine, checks what arrives and measures it.

mod bench;
mod delays;
mod error;
mod experiment;
mod ledger;
mod node_set;
mod observer;
mod probes;
mod report;
mod run;
mod senders;
mod statistics;
mod workload;

pub use bench::bench_files;
pub use error::Error;
pub use experiment::{
    ClosedLoop, Experiment, MAX_CYCLES, MAX_MESSAGE_BITS, Normal, Pattern, Traffic,
};
pub use observer::{Delivery, Observer};
#[doc(hidden)]
pub use probes::probes;
pub use report::{Bin, Delay, DistanceDelay, Messages, Outcome, Report};
pub use run::run;
