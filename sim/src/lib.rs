//! Runs traffic on a machine, checks what arrives and measures it.

mod activity;
mod assessment;
mod backlog;
mod bench;
mod console;
mod deadlock;
mod delays;
mod error;
mod estimate;
mod experiment;
mod follow;
mod ledger;
mod links;
mod node_set;
mod objects;
mod observer;
mod ports;
mod probes;
mod processors;
mod receivers;
mod report;
mod run;
mod saturation;
mod self_test;
mod senders;
mod side_by_side;
mod snooper;
mod statistics;
mod theory;
mod watchdog;
mod workload;

#[doc(hidden)]
pub use activity::{Activity, LinkLoad, Phase, Sample};
pub use bench::bench_files;
pub use error::Error;
pub use estimate::Estimate;
pub use experiment::{
    Experiment, MAX_CYCLES, MAX_MESSAGE_BITS, MAX_STALL, Normal, Pace, Pattern, Stall, Synthetic,
    Traffic,
};
#[doc(hidden)]
pub use objects::{
    AttributeFigures, Binding, Call, ClassFigures, ObjectState, ProgramFigures, Queue, Simula, Site,
};
#[doc(hidden)]
pub use objects::{
    Checker, DiskTiming, Frame, Host, Memories, Note, Record, Shortage, StoredObject,
};
pub use objects::{
    CollectorFigures, Count, GossipRound, Length, LocationFigures, MAX_DATA_WORDS, MAX_OBJECTS,
    MAX_REFERENCES, ObjectFigures, Objects, Response, Summary,
};
pub use observer::{Delivery, Observer};
#[doc(hidden)]
pub use probes::probes;
pub use processors::{ElfError, firmware, load_elf};
pub use report::{
    Backlog, Bin, Deadlock, Delay, DistanceDelay, Hop, Journey, Messages, Outcome, Report,
    SourceThroughput, StuckQueue, TaskFigures, TaskPlace,
};
pub use run::run;
#[doc(hidden)]
pub use saturation::{Search, Trial};
pub use self_test::{SelfTest, self_test};
pub use side_by_side::run_side_by_side;
#[doc(hidden)]
pub use snooper::{Crossing, Snooper};
#[doc(hidden)]
pub use workload::{Entry, Flow, Listing, Message, Placement, Tasks, check_trace};
