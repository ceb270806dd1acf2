//! Runs traffic on a machine, checks what arrives and measures it.
//!
//! [`run`] takes an [`Experiment`] to its end, and a [`Stepper`] goes as far as it is told. Traffic
//! of your own is a [`Workload`] that starts a [`Source`]; the host's side of a node is a [`Driver`].

mod bench;
pub mod clock;
mod debug;
mod draw;
mod energy;
mod error;
mod experiment;
mod faults;
mod figure;
pub mod keys;
mod link_monitor;
mod measure;
mod message;
mod node_set;
mod nodes;
mod observer;
mod parts;
mod patience;
mod ports;
mod report;
mod run;
mod stall;
mod state;
mod traffic;
mod workload;

pub use bench::bench_files;
#[doc(hidden)]
pub use bench::bench_makefile;
pub use draw::Normal;
pub use error::Error;
pub use experiment::{Experiment, Traffic};
pub use figure::Figure;
pub use measure::estimate::Estimate;
pub use message::{Beat, Delivery, MAX_CYCLES, MAX_MESSAGE_BITS, Message};
pub use nodes::generator::{SelfTest, self_test};
pub use nodes::objects::{Length, MAX_DATA_WORDS, MAX_OBJECTS, MAX_REFERENCES, Objects, Response};
pub use nodes::program::{
    ElfError, Monitor, Monitored, MonitoredCores, ProgramView, Standing, firmware, load_elf,
    variable,
};
pub use observer::Observer;
pub use parts::{CHeader, NodePart, TrafficPart};
pub use report::{
    Backlog, Bin, CollectorFigures, Count, Deadlock, DeathFigures, Delay, DistanceDelay, Ending,
    GossipRound, Hop, Journey, LocationFigures, Messages, NodeOutput, ObjectFigures, Outcome,
    ProcessorDeath, ProcessorTime, Report, ScheduledTask, SourceThroughput, StuckQueue, Summary,
    TaskFigures, TaskPlace,
};
pub use report::{Energy, EnergyShare, FaultFigures};
#[doc(hidden)]
pub use run::Progress;
pub use run::{Stepper, run, run_side_by_side};
pub use stall::{MAX_STALL, Stall};
pub use traffic::synthetic::{Pace, Pattern, Synthetic};
pub use workload::{Controls, Driver, Profile, Running, Setup, Source, Workload};

#[doc(hidden)]
pub use {
    debug::probes::probes,
    energy::EnergyTable,
    error::{engine_status, explain_remark},
    link_monitor::{Crossing, LinkMonitor},
    measure::activity::{Activity, LinkLoad, Phase, Sample},
    nodes::objects::{
        Checker, Decision, DiskTiming, Frame, Host, Manager, Memories, Record, Simula, StoredObject,
    },
    nodes::program::{Debugger, FunctionTime, InstructionTrace, Profiler},
    nodes::verilog::Limits,
    observer::Note,
    parts::{Finished, built_in},
    report::{
        AttributeFigures, Binding, Call, ClassFigures, ObjectState, ProgramFigures, Queue,
        Shortage, Site,
    },
    run::{Search, Trial},
    traffic::listed::{Entry, Listing},
    traffic::netrace::check_trace,
    traffic::tasks::{Flow, Placement, Tasks},
};
