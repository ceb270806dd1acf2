//! The butterfly: each stage of switches sets one digit of the destination, the highest first.
//!
//! Wires between stages are numbered like nodes. A switch joins the wires whose numbers differ
//! only in its stage's digit. A size that is not a power of the radix leaves some wires out.

use super::{End, Formula, Graph, Step};
use crate::Error;
use crate::error::require;

pub(super) struct Butterfly {
    nodes: u32,
    radix: u32,
    stages: u32,
    /// Consecutive nodes share a first switch, where otherwise they differ in their highest digit.
    is_shuffled: bool,
}

impl Butterfly {
    pub fn new(nodes: u32, radix: u32) -> Self {
        Self {
            nodes,
            radix,
            stages: (nodes - 1).checked_ilog(radix).map_or(0, |log| log + 1),
            is_shuffled: false,
        }
    }

    /// The k-ary n-fly of the textbooks.
    pub fn fly(nodes: u32, radix: u32) -> Result<Self, Error> {
        let fly = Self {
            is_shuffled: true,
            ..Self::new(nodes, radix)
        };
        let whole = radix.pow(fly.stages.max(1));
        let expected = format!("a power of the radix {radix}, such as {whole}");
        require(nodes == whole, "nodes", nodes, expected).map(|()| fly)
    }

    fn switches_per_stage(&self) -> u32 {
        self.radix.pow(self.stages.saturating_sub(1))
    }

    /// The value of the digit that `stage` sets.
    fn weight(&self, stage: u32) -> u32 {
        self.radix.pow(self.stages - 1 - stage)
    }

    /// A switch's stage, and the wire on its first link.
    fn locate(&self, router: u32) -> (u32, u32) {
        let (switch, each) = (router - self.nodes, self.switches_per_stage());
        let (stage, place) = (switch / each, switch % each);
        let weight = self.weight(stage);
        (stage, place / weight * weight * self.radix + place % weight)
    }
}

impl Graph for Butterfly {
    fn nodes(&self) -> u32 {
        self.nodes
    }

    fn switches(&self) -> u32 {
        self.stages * self.switches_per_stage()
    }

    fn node_links(&self) -> u32 {
        1
    }

    fn switch_links(&self) -> u32 {
        self.radix
    }

    fn far_end(&self, router: u32, link: u32) -> Option<End> {
        let (stage, wire) = match router < self.nodes {
            true if self.is_shuffled => (
                0,
                router % self.radix * self.weight(0) + router / self.radix,
            ),
            true => (0, router),
            false => {
                let (stage, first) = self.locate(router);
                let (wire, weight) = (first + link * self.weight(stage), self.weight(stage));
                // No node's address starts with these digits.
                if wire - wire % weight >= self.nodes {
                    return None;
                }
                (stage + 1, wire)
            }
        };
        if stage == self.stages {
            return (stage > 0).then_some(End {
                router: wire,
                link: 0,
            });
        }
        let weight = self.weight(stage);
        let place = wire / (weight * self.radix) * weight + wire % weight;
        Some(End {
            router: self.nodes + stage * self.switches_per_stage() + place,
            link: wire / weight % self.radix,
        })
    }

    fn distance(&self, from: u32, to: u32) -> u32 {
        if from == to { 0 } else { self.diameter() }
    }

    fn diameter(&self) -> u32 {
        self.stages + 1
    }

    fn count_at(&self, _node: u32, distance: u32) -> u32 {
        match distance {
            0 => 1,
            _ => u32::from(distance == self.diameter()) * (self.nodes - 1),
        }
    }

    fn nth_at(&self, node: u32, distance: u32, rank: u32) -> u32 {
        if distance == 0 {
            node
        } else {
            (node + 1 + rank) % self.nodes
        }
    }

    fn ordered(&self, router: u32, destination: u32) -> Step {
        match router < self.nodes {
            true => Step::along(0),
            false => Step::along(destination / self.weight(self.locate(router).0) % self.radix),
        }
    }

    fn has_single_paths(&self) -> bool {
        true
    }

    /// A switch's inputs and outputs are different links, and a node passes nothing on.
    fn ordered_turns(&self, router: u32, _arrived_by: u32) -> u128 {
        if router < self.nodes { 0 } else { u128::MAX }
    }

    fn formula(&self, router: u32) -> Option<Formula> {
        Some(Formula::Intervals {
            ranges: if router < self.nodes { 0 } else { self.radix },
        })
    }

    fn bound(&self, router: u32, index: u32) -> u32 {
        if router < self.nodes {
            return 0;
        }
        let (stage, first) = self.locate(router);
        let weight = self.weight(stage);
        (first - first % weight + index * weight).min(self.nodes)
    }
}
