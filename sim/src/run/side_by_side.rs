//! Runs several experiments in one call.

use super::clock_loop::run;
use crate::{Error, Experiment, Observer, Report};
use ocube_engine::{Engine, EngineKind};
use ocube_hw::Machine;
use ocube_netlist::Design;

/// An observer that only passes on how far the run has got.
#[doc(hidden)]
pub struct Progress<F>(pub F);

impl<F: FnMut(f64)> Observer for Progress<F> {
    fn wanted_cycle(&self) -> u64 {
        u64::MAX
    }

    fn progress(&mut self, fraction: f64) {
        self.0(fraction);
    }
}

/// Calls [`crate::run`] for each in turn; a thread for each is faster. `start` makes the first
/// engine, and the others are [`EngineKind::Lanes`]. `progress` hears how far all have got, from 0 to 1.
pub fn run_side_by_side(
    runs: &[(&Machine, &Experiment)],
    start: impl FnOnce(&Design) -> Result<Box<dyn Engine>, ocube_engine::Error>,
    mut progress: impl FnMut(f64),
) -> Result<Vec<Report>, Error> {
    let mut start = Some(start);
    let reports = runs
        .iter()
        .enumerate()
        .map(|(done, &(machine, experiment))| {
            let mut engine = match start.take() {
                Some(start) => start(machine.design()),
                None => EngineKind::Lanes.start(machine.design()),
            }?;
            let mut observer =
                Progress(|fraction| progress((done as f64 + fraction) / runs.len() as f64));
            run(machine, experiment, &mut *engine, &mut observer)
        });
    reports.collect()
}
