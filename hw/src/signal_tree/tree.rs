//! Makes the signal tree's agents, stages and controller, and joins them.

use super::agent::GcAgent;
use super::controller::GcController;
use super::stage::GcStage;
use ocube_netlist::{Design, Error, KindId, SignalId};
use std::ops::Range;

const COMMANDS: [&str; 2] = ["poll", "sweep"];
const REPLIES: [&str; 3] = ["answered", "released", "done"];

/// The garbage collector's signal tree, which gives each node a port for polls and sweeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Collector {
    /// Cycles from a reset or the end of a sweep to the next poll. It may be 0.
    pub pause: u32,
    /// With this, processors may die: each agent halts one that gives no heartbeat for more cycles.
    #[doc(hidden)]
    pub heartbeat: Option<u32>,
}

impl Collector {
    pub fn new(pause: u32) -> Self {
        Self {
            pause,
            heartbeat: None,
        }
    }
}

/// The processor's side of every node's agent. An instance is a node.
#[derive(Clone, Copy)]
pub struct CollectorWires {
    /// Outputs: high from the command's arrival until the edge that takes `answer`.
    pub poll: SignalId,
    pub sweep: SignalId,
    /// An input, heeded only while `poll` or `sweep` is high.
    pub answer: SignalId,
    /// An input, sampled with `answer`.
    pub done: SignalId,
}

/// What agents with watchdogs have besides. An instance is a node.
#[derive(Clone, Copy)]
pub struct WatchdogWires {
    /// Inputs.
    pub kill: SignalId,
    pub heartbeat: SignalId,
    pub excuse: SignalId,
    /// Outputs, which never fall.
    pub halted: SignalId,
    pub silent: SignalId,
}

/// The kinds that the tree adds to a design.
#[derive(Clone, Copy)]
pub(crate) struct SignalTree {
    pub agent: KindId,
    pub controller: KindId,
}

impl SignalTree {
    pub fn add(design: &mut Design, nodes: u32, collector: Collector) -> Result<Self, Error> {
        let levels = levels(nodes);
        let (leaves, inner) = levels.split_last().expect("a tree has a root");
        let widest = (levels.iter().map(Level::widest)).fold(0, u32::max);
        let agent = design.add_kind("gc", nodes, move || GcAgent::new(collector.heartbeat))?;
        let stage = design.add_kind("gc_stage", leaves.stages.end, move || GcStage::new(widest))?;
        let controller = design.add_kind("gc_controller", 1, move || {
            GcController::new(collector.pause)
        })?;

        design.tie(stage, "present", |stage| {
            let present = (0..widest).filter(|&place| child(&levels, stage, place).is_some());
            present.map(|place| 1 << place).sum()
        })?;
        for wire in COMMANDS {
            let input = &format!("parent_{wire}");
            design.connect((controller, wire), (stage, input), |stage| {
                (stage == 0).then_some(0)
            })?;
        }
        for wire in REPLIES {
            let (output, input) = (format!("parent_{wire}"), format!("root_{wire}"));
            design.connect((stage, &output), (controller, &input), |_| Some(0))?;
        }
        join(design, stage, agent, std::slice::from_ref(leaves))?;
        if !inner.is_empty() {
            join(design, stage, stage, inner)?;
        }
        Ok(Self { agent, controller })
    }
}

/// The stages at one depth, and the agents or stages just below them.
///
/// Children are dealt to the stages in turn. That keeps the stages equally full, and makes each
/// wire's neighbour its neighbour at both ends, so that an engine moves many at once.
struct Level {
    stages: Range<u32>,
    children: Range<u32>,
}

impl Level {
    fn count(&self) -> u32 {
        self.stages.len() as u32
    }

    /// The most children that one stage has.
    fn widest(&self) -> u32 {
        (self.children.len() as u32).div_ceil(self.count())
    }
}

/// From the root, which is stage 0, down to the level whose children are the agents.
fn levels(nodes: u32) -> Vec<Level> {
    let mut counts = vec![nodes.div_ceil(GcStage::MOST_CHILDREN)];
    while counts[0] > 1 {
        counts.insert(0, counts[0].div_ceil(GcStage::MOST_CHILDREN));
    }
    let mut end = 0;
    let level = |(depth, count)| {
        end += count;
        Level {
            stages: end - count..end,
            children: (counts.get(depth + 1)).map_or(0..nodes, |below| end..end + below),
        }
    };
    counts.iter().enumerate().map(level).collect()
}

fn child(levels: &[Level], stage: u32, place: u32) -> Option<u32> {
    let level = levels.iter().find(|level| level.stages.contains(&stage))?;
    let index = place * level.count() + stage - level.stages.start;
    level.children.clone().nth(index as usize)
}

fn parent(levels: &[Level], child: u32) -> Option<u32> {
    let level = (levels.iter()).find(|level| level.children.contains(&child))?;
    Some(level.stages.start + (child - level.children.start) % level.count())
}

/// Joins the stages of `levels` to their children, which are of the kind `below`.
fn join(design: &mut Design, stage: KindId, below: KindId, levels: &[Level]) -> Result<(), Error> {
    for wire in COMMANDS {
        let input = &format!("parent_{wire}");
        design.connect((stage, wire), (below, input), |child| parent(levels, child))?;
    }
    for place in 0..levels.iter().map(Level::widest).fold(0, u32::max) {
        for wire in REPLIES {
            let (output, input) = (format!("parent_{wire}"), format!("child_{place}_{wire}"));
            design.connect((below, &output), (stage, &input), |stage| {
                child(levels, stage, place)
            })?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn at_every_size_no_stage_is_empty_or_overfull() {
        for nodes in 1..=65_536 {
            let levels = levels(nodes);
            assert_eq!(levels[0].stages, 0..1, "{nodes} nodes");
            assert_eq!(levels.last().unwrap().children, 0..nodes);
            for level in levels {
                assert!(level.children.len() >= level.stages.len(), "{nodes} nodes");
                assert!(level.widest() <= GcStage::MOST_CHILDREN, "{nodes} nodes");
            }
        }
    }

    #[test]
    fn each_child_replies_once_and_to_the_stage_that_commands_it() {
        for nodes in (1..=600).chain([4095, 4096, 4097, 65_535, 65_536]) {
            for level in levels(nodes).chunks(1) {
                let mut heard = Vec::new();
                for place in 0..level[0].widest() {
                    for stage in level[0].stages.clone() {
                        if let Some(child) = child(level, stage, place) {
                            assert_eq!(parent(level, child), Some(stage), "{nodes} nodes");
                            heard.push(child);
                        }
                    }
                }
                assert!(
                    heard.into_iter().eq(level[0].children.clone()),
                    "{nodes} nodes"
                );
            }
        }
    }
}
