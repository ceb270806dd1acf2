//! What a run with objects adds to its report. Field names are those of the JSON report.

use ocube_runtime::{Purpose, Resource};
use serde::Serialize;

/// These cover the whole run. A figure is `None` when there is nothing to average.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CollectorFigures {
    /// Collections completed.
    pub cycles: u64,
    /// From a collection's first poll until the last node has swept.
    pub mean_cycle_us: Option<f64>,
    /// The first objects too, so that it is `collected` plus `live`, and any that were lost.
    pub created: u64,
    pub collected: u64,
    /// The objects that exist at the end.
    pub live: u64,
    /// These two are `None` without the checker.
    pub freed_live: Option<u64>,
    pub leaked: Option<u64>,
    /// The times that a creation had to wait for a sweep.
    pub held: u64,
    /// Objects in the machine, counted once in each mean slice.
    pub existing: Option<Summary>,
    pub executable: Option<Summary>,
    /// Polls in a collection.
    pub repetitions: Option<Summary>,
    pub cycle_us: Option<Summary>,
    /// Of the objects that were freed.
    pub lifetime_us: Option<Summary>,
    pub collected_per_cycle: Option<Summary>,
    pub collected_histogram: Vec<Count>,
    pub lifetime_histogram_us: Vec<Count>,
    /// Marks, releases and their answers, of all frames, weighted by distance and time on a link.
    pub link_traffic_pct: Option<f64>,
    /// The cycles charged for the collector, of all the nodes' cycles.
    pub processor_time_pct: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ObjectFigures {
    pub migrations: u64,
    /// Calls and replies, by whether they were queued on the node that sent them.
    pub remote_messages: u64,
    pub local_messages: u64,
    /// Over both kinds.
    pub mean_hops: Option<f64>,
    /// When the moves were completed.
    pub migration_histogram_us: Vec<Count>,
    /// The times that an object was written to a disk, and read back.
    pub swapped_out: u64,
    pub swapped_in: u64,
    pub location: LocationFigures,
    /// The links that frames of gossip crossed.
    pub gossip_hops: u64,
    /// Its first rounds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gossip: Vec<GossipRound>,
    /// `None` unless processors are to die.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deaths: Option<DeathFigures>,
    /// What brought an exhausted run to a standstill.
    #[doc(hidden)]
    #[serde(skip)]
    pub shortage: Option<Shortage>,
}

/// What it took to find the targets of letters and marks. Hops are links that frames crossed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LocationFigures {
    /// The node that was tried had the object, or lacked it.
    pub hits: u64,
    pub refusals: u64,
    pub broadcasts: u64,
    pub hit_hops: f64,
    pub refusal_hops: f64,
    pub broadcast_hops: u64,
    /// For telling homes of moves.
    pub update_hops: u64,
}

/// Over all nodes, as a round begins.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GossipRound {
    pub mean_load: f64,
    pub mean_estimate: f64,
    /// Of the estimates.
    pub variance: f64,
    pub mean_reports: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    pub observations: u64,
    pub mean: f64,
    pub sd: f64,
    pub min: f64,
    pub max: f64,
}

/// Observations that are at least `from` and less than `to`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Count {
    pub from: f64,
    pub to: f64,
    pub count: u64,
}

/// What advice on an exhausted run depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortage {
    pub purpose: Purpose,
    pub resource: Resource,
    /// The objects that a node has room for.
    pub slots: usize,
    /// The one that serves the node.
    pub is_disk_full: bool,
    /// The heap would hold what is on the disk too, if the disk's directory took no memory.
    pub fits_without_disk: bool,
}

/// What it has cost to go on without some processors.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DeathFigures {
    /// In the order in which they died.
    pub processors: Vec<ProcessorDeath>,
    pub lost_objects: u64,
    /// The calls, replies and marks whose senders heard that their targets were lost.
    pub lost_calls: u64,
    pub lost_replies: u64,
    pub marks_for_lost: u64,
    /// Homes' entries that expired; of those, the ones whose objects were heard of again, and the
    /// ones that can be used again.
    pub tombstones: u64,
    pub revivals: u64,
    pub reclaimed: u64,
    /// From a death until the entry of an object that was lost by it was reclaimed.
    pub reclaim_us: Option<Summary>,
    /// The links that frames of each kind crossed.
    pub keep_alive_hops: u64,
    pub receipt_hops: u64,
    pub recovery_hops: u64,
}

/// Times are from the start of the run, and `None` if that ended first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ProcessorDeath {
    pub node: u32,
    pub died_us: f64,
    /// When the manager told the survivors, and when it let the signal tree go on.
    pub announced_us: Option<f64>,
    pub recovered_us: Option<f64>,
    pub lost_objects: u64,
}
