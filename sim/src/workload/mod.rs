//! Decides which messages are created, and when.

mod cluster;
mod destination;
mod length;
mod listed;
mod netrace;
mod placement;
mod replay;
mod synthetic;
mod tasks;

pub(crate) use length::{mean_over_lengths, mean_words};
pub use listed::{Entry, Listing};
pub use tasks::{Flow, Placement, Tasks};

use crate::ledger::Beat;
use crate::objects::Hosted;
use crate::ports::Ports;
use crate::processors::Processors;
use crate::theory::Demand;
use crate::watchdog::Ending;
use crate::{Error, Experiment, Observer, Report, Traffic};
use ocube_engine::Engine;
use ocube_hw::Machine;
use std::ops::Range;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Message {
    pub id: u64,
    pub source: u32,
    pub destination: u32,
    /// At least one.
    pub words: u32,
    pub created: u64,
}

pub(crate) trait Workload {
    /// The cycles that are measured.
    fn window(&self) -> Range<u64>;

    /// The earliest cycle in which there may be more to do, as far as is known now.
    fn next_due(&self) -> Option<u64>;

    /// The run ends now, even with messages on their way.
    fn is_over(&self) -> bool {
        false
    }

    /// Starts a cycle, for nodes that compute what they send. It may end the run.
    fn act(
        &mut self,
        _cycle: u64,
        _engine: &mut dyn Engine,
        _ports: &mut [Ports],
        _observer: &mut dyn Observer,
    ) -> Result<Option<Ending>, Error> {
        Ok(None)
    }

    /// Does what it can of the work for `cycle`, while the engine is busy with the edge before it.
    fn prepare(&mut self, _cycle: u64) {}

    /// The next message that exists by `cycle`.
    fn create(&mut self, cycle: u64) -> Result<Option<Message>, Error>;

    /// Likewise, in the second class.
    fn create_reply(&mut self) -> Option<Message> {
        None
    }

    /// All of a message from `node` has found a place in a queue.
    fn handed_over(&mut self, _node: u32, _cycle: u64) {}

    fn reply_handed_over(&mut self, _node: u32, _cycle: u64) {}

    /// A word has come out of the network.
    fn heard(&mut self, _class: usize, _beat: Beat, _cycle: u64) {}

    fn delivered(&mut self, _id: u64, _cycle: u64) {}

    fn reply_delivered(&mut self, _id: u64, _cycle: u64) {}

    /// The distribution from which messages are drawn, if they are.
    fn demand(&self) -> Option<Demand<'_>> {
        None
    }

    /// In an open loop, the payload words that `node` creates in a cycle, on average.
    fn word_rate(&self, _node: u32) -> f64 {
        0.0
    }

    /// The payload that was due in the window, and that sources gave up sending.
    fn abandoned_words(&self) -> u64 {
        0
    }

    fn progress(&self, cycle: u64) -> f64;

    fn add_to(&self, _report: &mut Report) {}
}

/// Reads as much of a netrace file as shows whether it suits a machine of so many nodes.
pub fn check_trace(path: &Path, nodes: u32) -> Result<(), Error> {
    replay::Replay::open(path, nodes).map(drop)
}

pub(crate) fn start<'a>(
    experiment: &'a Experiment,
    machine: &'a Machine,
) -> Result<Box<dyn Workload + 'a>, Error> {
    let plan = machine.plan();
    Ok(match &experiment.traffic {
        Traffic::Program { .. } => Box::new(Processors::new(machine, experiment)?),
        _ if machine.processors().is_some() => Box::new(Processors::new(machine, experiment)?),
        Traffic::Synthetic(traffic) => {
            Box::new(synthetic::Processors::new(traffic, experiment.seed, plan)?)
        }
        Traffic::Generated => {
            let needs = "`self_test` in place of `run`".into();
            return Err(Error::Misfit { needs });
        }
        Traffic::Trace(path) => Box::new(replay::Replay::open(path, plan.network().nodes)?),
        Traffic::Listed(listing) => Box::new(listed::Listed::new(listing, plan.network().nodes)?),
        Traffic::Tasks(tasks) => Box::new(tasks::Talkers::new(tasks, experiment, plan)?),
        Traffic::Objects(objects) => Box::new(Hosted::new(objects, experiment, machine)?),
    })
}
