//! Runs a machine with consecutive seeds, and gives the means of its figures.

use crate::config::{Config, memory};
use crate::figures::means;
use crate::report::{json, warnings};
use ocube_config::{Diagnostic, Result};
use ocube_engine::EngineKind;
use ocube_hw::{Machine, Plan};
use ocube_sim::{Experiment, Outcome, Report, run_side_by_side};
use serde_json::{Map, Value, json};
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

pub const MOST_SEEDS: u32 = 1000;

/// The lanes of the engine's widest block. On one thread, more side by side run no faster.
const LANES: u32 = 512;

/// A seed's experiment, with its plan if it needs one of its own.
pub type Seeded = (Option<Plan>, Experiment);

/// How many runs of a machine are worth one engine.
pub fn side_by_side(nodes: u32) -> u32 {
    (LANES / nodes.next_power_of_two()).max(1)
}

pub fn own_machines(runs: &[Seeded]) -> std::result::Result<Vec<Option<Machine>>, ocube_hw::Error> {
    let plans = runs.iter().map(|(plan, _)| plan.as_ref());
    plans.map(|it| it.map(Plan::build).transpose()).collect()
}

/// `own` is what [`own_machines`] gave for `runs`.
pub fn setups<'a>(
    shared: &'a Machine,
    own: &'a [Option<Machine>],
    runs: &'a [Seeded],
) -> Vec<(&'a Machine, &'a Experiment)> {
    let machines = own.iter().map(|it| it.as_ref().unwrap_or(shared));
    machines.zip(runs.iter().map(|run| &run.1)).collect()
}

/// Each seed with its report. `machine` is the configuration's.
pub fn simulate(
    config: &Config,
    machine: &Machine,
    seeds: &[u64],
    (kind, threads): (EngineKind, NonZeroUsize),
    progress: impl Fn(f64),
) -> Result<Vec<(u64, Report)>> {
    let start = |design: &_| kind.start_on(design, threads);
    let together = match kind {
        EngineKind::Lanes => side_by_side(machine.network().nodes),
        _ => 1,
    };
    let together = together.min(memory::copies_that_fit(kind, config, machine));
    let mut runs = Vec::new();
    for batch in seeds.chunks(together as usize) {
        let seeded = batch.iter().map(|&seed| config.with_seed(seed));
        let seeded: Vec<_> = seeded.collect::<Result<_>>()?;
        let own = own_machines(&seeded).map_err(|error| config.blame(error))?;
        let setups = setups(machine, &own, &seeded);
        let done =
            |fraction| (runs.len() as f64 + fraction * batch.len() as f64) / seeds.len() as f64;
        let reports = run_side_by_side(&setups, start, |fraction| progress(done(fraction)));
        runs.extend(batch.iter().copied().zip(reports?));
    }
    Ok(runs)
}

pub fn choose(config: &Config, count: u32) -> Result<Vec<u64>> {
    if !config.experiment.traffic.profile().has_seed {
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
