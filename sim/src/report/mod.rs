//! The result of a run. Field names are those of the JSON report.

mod ending;
mod energy;
mod faults;
mod node_output;
mod objects;
mod program;

pub use ending::Ending;
pub use energy::{Energy, EnergyShare};
pub use faults::FaultFigures;
pub use node_output::NodeOutput;
pub use objects::{
    CollectorFigures, Count, DeathFigures, GossipRound, LocationFigures, ObjectFigures,
    ProcessorDeath, Shortage, Summary,
};
pub use program::{
    AttributeFigures, Binding, Call, ClassFigures, ObjectState, ProgramFigures, Queue, Site,
};

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    Ok,
    /// Open loop: a source's backlog grows, or must because the load reaches the ideal one.
    Saturated,
    /// A receiver has stopped, and what is left cannot pass it.
    Blocked,
    /// Some packets can never move again, or never arrive.
    Deadlock,
    /// Data was lost or corrupted, ordered routing delivered it out of order, or the checker of
    /// objects found a violation; or a processor trapped, or halted with a status other than 0.
    Fault,
    /// A node has no room for another object, and no sweep will make any. Or a link has gone down, and
    /// no spare channel is left.
    Exhausted,
    /// A program was stopped at its limit.
    Unfinished,
}

/// What the window of an open loop shows of the messages that have been created and not arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Backlog {
    /// Every source keeps up with its load.
    Steady,
    Growing,
    /// The window is too short to tell.
    Undecided,
}

/// `sent`, `delivered`, `corrupt`, `cycles` and `digest` cover the whole run. The rest covers
/// the measured window; a message belongs to it if it was created there. A figure is `None`
/// when there is nothing to average.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    pub outcome: Outcome,
    pub cycles: u64,
    pub clock_hz: f64,
    pub messages: Messages,
    pub message_delay_us: Option<Delay>,
    pub packet_delay_us: Option<Delay>,
    pub message_delay_cycles: Option<Delay>,
    pub packet_delay_cycles: Option<Delay>,
    /// Links on the shortest path.
    pub mean_distance: Option<f64>,
    /// Links that were crossed. It is `None` if the run ends with packets on their way.
    pub mean_hops: Option<f64>,
    /// One entry for each distance at which a message was measured, nearest first.
    pub delay_by_distance: Vec<DistanceDelay>,
    /// Bins of equal width from zero, the last stretched to hold the longest delay.
    pub delay_histogram: Vec<Bin>,
    pub processor_active_pct: Option<f64>,
    pub port_active_pct: Option<f64>,
    /// Payload delivered for each node, as a fraction of one link's rate.
    pub throughput: Option<f64>,
    /// Payload created in the window, likewise. A run that ends early never creates all of it.
    pub offered: Option<f64>,
    pub source_throughput: Option<SourceThroughput>,
    /// The load that fills the busiest link or port, where the traffic and the routing fix it.
    pub ideal_load: Option<f64>,
    /// That link or port.
    pub bottleneck: Option<String>,
    /// Of an open loop that ran to its end.
    pub backlog: Option<Backlog>,
    /// Senders that waited for most of the window and got nothing through, while others had many
    /// turns.
    pub starved: Vec<u32>,
    /// Sixteen hexadecimal digits.
    pub digest: String,
    /// What could make the figures mislead, each with its remedy.
    pub warnings: Vec<String>,
    /// What went wrong, in words, unless the outcome is `Ok`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadlock: Option<Deadlock>,
    /// Present with `energy.enabled`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub energy: Option<Energy>,
    /// Present if the machine has faults or spares.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub faults: Option<FaultFigures>,
    /// Present if a message was to be followed, and it was offered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follow: Option<Journey>,
    /// These two are present if the traffic is of objects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collector: Option<CollectorFigures>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objects: Option<ObjectFigures>,
    /// Present if they run a Simula program.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub program: Option<ProgramFigures>,
    /// Present if the traffic is a task graph.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tasks: Option<TaskFigures>,
    /// With a timed task graph: by node, and then in order. A task that was duplicated is there more than once.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub schedule: Vec<ScheduledTask>,
    /// What a user's traffic or node has measured, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub figures: BTreeMap<String, f64>,
    /// By node, if processors run a program of the user's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub processors: Vec<ProcessorTime>,
    /// When a finite workload ended, or Verilog nodes were all done and the network empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub completion_cycles: Option<u64>,
    /// For each further output of a user's Verilog module, its final value on every node.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub node_outputs: BTreeMap<String, Vec<NodeOutput>>,
}

/// How a core spent the run. The three add up to the report's `cycles`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ProcessorTime {
    pub computing_cycles: u64,
    /// For the network or another device, awake or in `wfi`.
    pub waiting_cycles: u64,
    /// Until its timer is due, or having halted.
    pub sleeping_cycles: u64,
}

/// Payload delivered from each source, as a fraction of one link's rate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SourceThroughput {
    pub min: f64,
    pub mean: f64,
    pub max: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TaskFigures {
    /// Links on the shortest path, averaged over the flows by their bandwidth.
    pub weighted_hops: f64,
    /// The factor on all bandwidths that would fill the bottleneck.
    pub headroom: Option<f64>,
    pub placement: Vec<TaskPlace>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TaskPlace {
    /// Its name or its number.
    pub task: String,
    pub node: u32,
}

/// When and where a task ran.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ScheduledTask {
    pub task: String,
    pub node: u32,
    pub start_cycle: u64,
    pub end_cycle: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Messages {
    pub sent: u64,
    pub delivered: u64,
    pub measured: u64,
    pub corrupt: u64,
    /// Measured messages with a packet that arrived after a later packet of the same sender.
    pub out_of_order: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Delay {
    pub mean: f64,
    pub min: f64,
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DistanceDelay {
    pub distance: u32,
    pub messages: u64,
    pub mean_delay_us: f64,
    pub mean_delay_cycles: f64,
}

/// Messages whose delay is at least `from_us` and less than `to_us`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Bin {
    pub from_us: f64,
    pub to_us: f64,
    pub from_cycles: f64,
    pub to_cycles: f64,
    pub messages: u64,
}

/// A cycle of queues, each of which waits for the next.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Deadlock {
    /// The last cycle in which one of them sent anything.
    pub frozen_at: u64,
    pub queues: Vec<StuckQueue>,
    /// A cycle from which waves show them fill.
    pub watch_from: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StuckQueue {
    /// Its scope in waves, such as `node_5.queue_2`.
    pub scope: String,
    pub link: u32,
    pub virtual_channel: u32,
    /// The oldest packet's, unless a worm's header has gone on and been overwritten.
    pub source: Option<u32>,
    pub destination: Option<u32>,
}

/// One message's way through the network. Times are cycles.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Journey {
    pub id: u64,
    pub source: u32,
    pub destination: u32,
    pub bits: u32,
    pub created: u64,
    pub offered: u64,
    pub arrived: Option<u64>,
    /// By packet, and then in order.
    pub hops: Vec<Hop>,
}

/// A packet's time on a link, or a circuit's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hop {
    /// For a circuit, the attempt.
    pub packet: u32,
    pub from: String,
    pub to: String,
    pub virtual_channel: u32,
    pub start: u64,
    pub end: u64,
    /// From when it could first have been routed here, or from when the message was offered.
    pub waited: u64,
    /// The circuit was broken before it carried data.
    pub broken: bool,
}
