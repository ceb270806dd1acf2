//! Decides which messages are created, and when.

mod destination;
mod netrace;
mod replay;
mod synthetic;

use crate::{Error, Experiment, Traffic};
use ocube_hw::Plan;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Message {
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

    /// The next message that exists by `cycle`.
    fn create(&mut self, cycle: u64) -> Result<Option<Message>, Error>;

    /// All of a message from `node` has found a place in a queue.
    fn handed_over(&mut self, _node: u32, _cycle: u64) {}

    fn delivered(&mut self, _id: u64, _cycle: u64) {}

    fn progress(&self, cycle: u64) -> f64;
}

pub(crate) fn start(experiment: &Experiment, plan: &Plan) -> Result<Box<dyn Workload>, Error> {
    Ok(match &experiment.traffic {
        Traffic::Synthetic(traffic) => {
            Box::new(synthetic::Processors::new(traffic, experiment.seed, plan)?)
        }
        Traffic::Trace(path) => Box::new(replay::Replay::open(path, plan.network().nodes)?),
    })
}
