//! Runs a machine with consecutive seeds, and gives the means of its figures.

use super::abandon::abandon;
use crate::config::{Config, memory};
use crate::figures::means;
use crate::report::{json, warnings};
use ocube_config::{Diagnostic, Result};
use ocube_engine::EngineKind;
use ocube_hw::{Machine, Plan};
use ocube_sim::{Experiment, Outcome, Progress, Report};
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;

pub const MOST_SEEDS: u32 = 1000;

/// As much as a single run has on the main thread.
const STACK_BYTES: usize = 8 << 20;

/// A seed's experiment, with its plan if it needs one of its own.
pub type Seeded = (Option<Plan>, Experiment);

pub enum Failure {
    Build(ocube_hw::Error),
    Run(ocube_sim::Error),
}

impl Failure {
    pub fn explain(self, config: &Config) -> Diagnostic {
        match self {
            Self::Build(error) => config.blame(error),
            Self::Run(error) => error.into(),
        }
    }
}

/// `shared` serves a seed that needs no machine of its own.
pub fn run(
    shared: &Machine,
    (plan, experiment): &Seeded,
    (kind, threads): (EngineKind, NonZeroUsize),
    progress: impl FnMut(f64),
) -> std::result::Result<Report, Failure> {
    let own = plan
        .as_ref()
        .map(Plan::build)
        .transpose()
        .map_err(Failure::Build)?;
    let machine = own.as_ref().unwrap_or(shared);
    let mut engine =
        (kind.start_on(machine.design(), threads)).map_err(|it| Failure::Run(it.into()))?;
    ocube_sim::run(machine, experiment, &mut *engine, &mut Progress(progress)).map_err(Failure::Run)
}

/// Each seed with its report. `machine` is the configuration's. The seeds share the threads.
pub fn simulate(
    config: &Config,
    machine: &Machine,
    seeds: &[u64],
    (kind, threads): (EngineKind, NonZeroUsize),
    progress: impl Fn(f64),
) -> Result<Vec<(u64, Report)>> {
    let threads = threads
        .min(thread::available_parallelism().unwrap_or(NonZeroUsize::MIN))
        .get();
    let at_once = match kind {
        EngineKind::Lanes => threads
            .min(seeds.len())
            .min(memory::copies_that_fit(config, machine)),
        _ => 1,
    };
    let engine = (
        kind,
        NonZeroUsize::new(threads / at_once).expect("each has a thread"),
    );
    let seeded: Vec<_> =
        (seeds.iter().map(|&seed| config.with_seed(seed))).collect::<Result<_>>()?;
    let (next, (sender, news)) = (AtomicUsize::new(0), mpsc::channel());
    let work = |sender: mpsc::Sender<(usize, f64)>| {
        let mut outcomes = Vec::new();
        while let index = next.fetch_add(1, Relaxed)
            && let Some(own) = seeded.get(index)
        {
            let outcome = run(machine, own, engine, |fraction| {
                sender.send((index, fraction)).unwrap_or_else(|_| abandon())
            });
            // The earlier seeds have all begun, so the first failure is found whatever the timing.
            next.fetch_max(if outcome.is_err() { seeds.len() } else { 0 }, Relaxed);
            _ = sender.send((index, 1.0));
            outcomes.push((index, outcome));
        }
        outcomes
    };
    let outcomes: BTreeMap<_, _> = thread::scope(|scope| {
        let senders = std::iter::repeat_n(sender, at_once);
        let workers = Vec::from_iter(senders.map(|sender| {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            builder
                .spawn_scoped(scope, move || work(sender))
                .expect("a thread can be started")
        }));
        let (mut fractions, mut done) = (vec![0.0; seeds.len()], 0.0);
        for (index, fraction) in news {
            done += fraction - std::mem::replace(&mut fractions[index], fraction);
            progress(done / seeds.len() as f64);
        }
        let joined = workers.into_iter().map(|worker| worker.join());
        joined
            .flat_map(|it| it.unwrap_or_else(|cause| resume_unwind(cause)))
            .collect()
    });
    let runs = outcomes
        .into_iter()
        .map(|(index, outcome)| Ok((seeds[index], outcome.map_err(|it| it.explain(config))?)));
    runs.collect()
}

pub fn choose(config: &Config, count: u32) -> Result<Vec<u64>> {
    if !config.has_seed() {
        let pattern = config.parts.traffic.name;
        let title = format!("`--seeds` does not go with `traffic.pattern: {pattern}`");
        return Err(
            Diagnostic::bad_input(title).help("no seed changes what it sends, so run it once")
        );
    }
    Ok(consecutive(config, count)?.collect())
}

/// From `run.seed` on.
pub fn consecutive(config: &Config, count: u32) -> Result<RangeInclusive<u64>> {
    let first = config.experiment.seed;
    let last = first.checked_add((count - 1).into()).ok_or_else(|| {
        Diagnostic::bad_input(format!("there are not {count} seeds from {first} on"))
            .help("lower `run.seed`")
    })?;
    Ok(first..=last)
}

pub fn to_json(config: &Config, outcome: Outcome, runs: &[(u64, Report)]) -> Value {
    let means = means(runs, &config.parts.figures()).into_iter();
    let means: Map<_, _> = means
        .map(|(figure, mean)| (figure.key.into(), json!(mean)))
        .collect();
    let reports: Vec<_> = (runs.iter().map(|(seed, it)| (seed, json::body(it)))).collect();
    let warnings = warnings::of_runs(reports.iter().flat_map(|(seed, report)| {
        warnings::of(report).map(move |text| (format!("with seed {seed}"), text))
    }));
    let shared = warnings::texts(&config.warnings);
    let runs: Vec<_> = (reports.into_iter())
        .map(|(seed, report)| json!({"seed": seed, "report": warnings::merged(&shared, report)}))
        .collect();
    json!({"outcome": outcome, "means": means, "runs": runs, "warnings": warnings})
}
