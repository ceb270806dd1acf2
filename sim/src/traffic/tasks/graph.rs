//! A task graph: who sends to whom, at what bandwidth, and how tasks are placed on nodes.

use crate::Normal;
use ocube_hw::Graph;

#[derive(Clone, Debug, PartialEq)]
pub struct Tasks {
    pub names: Vec<String>,
    /// At least one.
    pub flows: Vec<Flow>,
    pub placement: Placement,
    pub message_bits: Normal,
    pub warmup: u64,
    pub measure: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flow {
    /// Indices into the names.
    pub from: u32,
    pub to: u32,
    /// Positive and finite.
    pub bits_per_second: f64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Placement {
    /// The node of each task.
    Given(Vec<u32>),
    Random,
    Cluster,
}

impl Tasks {
    /// From this cycle on, a source that is far behind gives up. Bandwidths can exceed a link's
    /// rate by any factor, and so could the time to send them all.
    pub fn deadline(&self) -> u64 {
        (self.warmup.saturating_add(self.measure)).saturating_mul(2)
    }
}

pub(super) fn hops(graph: &dyn Graph, from: u32, to: u32) -> u32 {
    match from == to {
        true => 0,
        false => graph.distance(from, to),
    }
}
