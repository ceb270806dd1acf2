//! Finds the highest open-loop load that a machine is shown to sustain.

use crate::draw::mean_load_cycles;
use crate::{Backlog, Error, Experiment, MAX_CYCLES, Outcome, Report, Synthetic, Traffic};
use ocube_hw::Network;
use std::ops::RangeInclusive;

/// Doubling from below keeps each trial under twice the limit, so that no backlog is long.
const FIRST_LOAD: f64 = 0.125;

/// The search ends once the loads on both sides of the limit are this close, as a ratio.
const RESOLUTION: f64 = 1.02;

/// A result is in doubt unless a load within this ratio of it is known to fail.
const DOUBT: f64 = 1.05;
const USUAL_TRIALS: f64 = 11.0;

/// Windows, in messages from each source. Each is four times the one before, up to the longest.
const SHORTEST: f64 = 32.0;
const LONGEST: RangeInclusive<f64> = 128.0..=16_384.0;

/// The longest window has this many messages from each source, or in all if that is more. Its
/// sampling error is then about the resolution.
const ENOUGH_EACH: f64 = 2048.0;
const ENOUGH_IN_ALL: f64 = 32_768.0;

/// It is so many times as long if the result would otherwise be in doubt.
const MOST_EFFORT: f64 = 8.0;

/// All that is, unless it would take more node cycles than this. A few nodes cost as much as 16.
const AFFORDABLE: f64 = (1u64 << 27) as f64;
const CHEAPEST_NODES: u32 = 16;

/// A router of flits moves a word a cycle on every port, so its cycles cost more and tell more.
const AFFORDABLE_WITH_FLITS: f64 = (1u64 << 22) as f64;
const CHEAPEST_NODES_WITH_FLITS: u32 = 64;

/// One load, in the last window with which it was tried.
pub struct Trial {
    pub load: f64,
    pub warmup: u64,
    pub measure: u64,
    pub report: Report,
}

impl Trial {
    pub fn is_sustained(&self) -> bool {
        self.report.outcome == Outcome::Ok && self.report.backlog == Some(Backlog::Steady)
    }

    /// It neither failed nor was shown to be sustained.
    pub fn is_undecided(&self) -> bool {
        self.report.outcome == Outcome::Ok && !self.is_sustained()
    }
}

pub struct Search {
    /// In the order in which they ended.
    pub trials: Vec<Trial>,
    loads: RangeInclusive<f64>,
}

impl Search {
    /// Tries `loads` of `traffic`, in windows no shorter than its own. `run` gets each trial, and
    /// an estimate of the share of the search that is done.
    pub fn of(
        network: &Network,
        (experiment, traffic): (&Experiment, &Synthetic),
        loads: RangeInclusive<f64>,
        mut run: impl FnMut(&Experiment, f64) -> Result<Report, Error>,
    ) -> Result<Self, Error> {
        let trials = Vec::new();
        let mut search = Self { trials, loads };
        let usual = |load| windows(network, traffic, load, 1.0);
        search.narrow((experiment, traffic), usual, &mut run)?;
        let longer = |load| windows(network, traffic, load, MOST_EFFORT);
        if search
            .doubt()
            .is_some_and(|it| *longer(it.load).end() >= 2 * it.measure)
        {
            search.trials.retain(|trial| !trial.is_undecided());
            search.narrow((experiment, traffic), longer, &mut run)?;
        }
        Ok(search)
    }

    fn narrow(
        &mut self,
        (experiment, traffic): (&Experiment, &Synthetic),
        windows: impl Fn(f64) -> RangeInclusive<u64>,
        mut run: impl FnMut(&Experiment, f64) -> Result<Report, Error>,
    ) -> Result<(), Error> {
        while let Some((load, mut measure)) = self.next(&windows) {
            let (done, longest) = (self.trials.len() as f64, *windows(load).end());
            self.trials.retain(|trial| trial.load != load);
            loop {
                let warmup = traffic.warmup.max(measure / 4);
                let mut lengthened = experiment.clone();
                lengthened.traffic = Traffic::Synthetic(Synthetic {
                    pace: traffic.pace.at_load(load),
                    warmup,
                    measure,
                    ..traffic.clone()
                });
                let trial = Trial {
                    load,
                    warmup,
                    measure,
                    report: run(&lengthened, done / USUAL_TRIALS.max(done + 1.0))?,
                };
                if !trial.is_undecided() || measure == longest {
                    self.trials.push(trial);
                    break;
                }
                // A last step of less than two would only repeat the one before it.
                measure = if measure * 8 > longest {
                    longest
                } else {
                    measure * 4
                };
            }
        }
        Ok(())
    }

    /// The highest that is sustained, and below every load that is not.
    pub fn highest_sustained(&self) -> Option<&Trial> {
        let limit = self.lowest(|trial| !trial.is_sustained());
        let below = |trial: &&Trial| limit.is_none_or(|limit| trial.load < limit.load);
        (self.trials.iter().filter(below)).max_by(|one, other| one.load.total_cmp(&other.load))
    }

    pub fn lowest_failed(&self) -> Option<&Trial> {
        self.lowest(|trial| trial.report.outcome != Outcome::Ok)
    }

    /// The lowest undecided load, if the limit may lie well above the result because of it.
    pub fn doubt(&self) -> Option<&Trial> {
        let sustained = self.highest_sustained().map_or(0.0, |trial| trial.load);
        let is_near = |failed: &Trial| failed.load <= typeable(sustained * DOUBT);
        (self.lowest(Trial::is_undecided)).filter(|_| !self.lowest_failed().is_some_and(is_near))
    }

    /// The trial that speaks for the search: a fault, or else the best that there is.
    pub fn result(&self) -> &Trial {
        let best = self.fault().or(self.highest_sustained());
        (best.or(self.lowest(|_| true))).expect("there is always a trial")
    }

    fn fault(&self) -> Option<&Trial> {
        self.lowest(|trial| trial.report.outcome == Outcome::Fault)
    }

    fn lowest(&self, is_wanted: impl Fn(&Trial) -> bool) -> Option<&Trial> {
        let wanted = self.trials.iter().filter(|trial| is_wanted(trial));
        wanted.min_by(|one, other| one.load.total_cmp(&other.load))
    }

    /// A load, and the window to start with.
    fn next(&self, windows: impl Fn(f64) -> RangeInclusive<u64>) -> Option<(f64, u64)> {
        if self.fault().is_some() {
            return None;
        }
        let (low, high) = (
            self.highest_sustained(),
            self.lowest(|it| !it.is_sustained()),
        );
        let fresh = |load: f64| {
            let load = Some(typeable(load)).filter(|load| self.loads.contains(load))?;
            let is_new = self.trials.iter().all(|trial| trial.load != load);
            is_new.then(|| (load, *windows(load).start()))
        };
        let between = match (low.map(|it| it.load), high.map(|it| it.load)) {
            (None, None) => fresh(FIRST_LOAD),
            (Some(low), None) => fresh(low * 2.0),
            (None, Some(high)) => fresh(high / 2.0),
            (Some(low), Some(high)) if high / low <= RESOLUTION => None,
            (Some(low), Some(high)) => fresh((low + high) / 2.0),
        };
        // In a short window, buffers can hide a slight overload.
        let confirmation = || {
            let longest = *windows(low?.load).end();
            (low?.measure < longest).then_some((low?.load, longest))
        };
        let above = || self.doubt().and(fresh(low?.load * DOUBT));
        between.or_else(confirmation).or_else(above)
    }
}

fn typeable(load: f64) -> f64 {
    format!("{load:.3e}").parse().expect("it is a number")
}

/// The shortest and the longest window for a load, in cycles.
fn windows(network: &Network, traffic: &Synthetic, load: f64, effort: f64) -> RangeInclusive<u64> {
    let contract = network.contract();
    let interval = mean_load_cycles(traffic.message_bits, &contract) / load;
    let (node_cycles, cheapest) = match contract.carries_flits {
        true => (AFFORDABLE_WITH_FLITS, CHEAPEST_NODES_WITH_FLITS),
        false => (AFFORDABLE, CHEAPEST_NODES),
    };
    let affordable = node_cycles / f64::from(network.nodes.max(cheapest)) / interval;
    let enough = effort * ENOUGH_EACH.max(ENOUGH_IN_ALL / f64::from(network.nodes));
    let longest = enough
        .min(affordable)
        .clamp(*LONGEST.start(), *LONGEST.end());
    let cycles = |messages: f64| {
        let cycles = (messages * interval).ceil() as u64;
        cycles.min(MAX_CYCLES / 2).max(traffic.measure)
    };
    cycles(SHORTEST)..=cycles(longest)
}
