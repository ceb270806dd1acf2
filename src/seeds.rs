//! `ocube sim --seeds`: runs a machine with consecutive seeds, and gives the means of its figures.

use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result};
use crate::figures::{Figure, OF_REPORTS, Reading, soundness};
use crate::output::Reporter;
use crate::progress::Progress;
use crate::{memory, readable, run, warnings};
use ocube_engine::{Engine, EngineKind};
use ocube_hw::{Machine, Plan};
use ocube_netlist::Design;
use ocube_sim::{Estimate, Experiment, Outcome, Report, run_side_by_side};
use serde_json::{Map, Value, json};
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

/// Of each figure that any of the runs has. A run that misbehaved was cut short, and is left out.
pub fn means(runs: &[(u64, Report)]) -> Vec<(Figure, Estimate)> {
    let reports = || {
        runs.iter()
            .map(|run| &run.1)
            .filter(|it| soundness(it.outcome).is_some())
    };
    let mean =
        |&(figure, of): &(_, Reading)| Some((figure, Estimate::of(reports().filter_map(of))?));
    OF_REPORTS.iter().filter_map(mean).collect()
}

/// `start` makes an engine of the given `kind`.
pub fn sim(
    config: &Config,
    count: u32,
    reporter: &mut Reporter,
    kind: EngineKind,
    start: impl Fn(&Design) -> std::result::Result<Box<dyn Engine>, ocube_engine::Error>,
) -> Result<()> {
    let seeds = choose(config, count)?;
    let machine = memory::build_for(&[kind], config)?;
    let together = match kind {
        EngineKind::Lanes => side_by_side(machine.network().nodes),
        _ => 1,
    };
    let together = together.min(memory::copies_that_fit(kind, config, &machine));
    let (bar, mut runs) = (Progress::bar(), Vec::new());
    for batch in seeds.chunks(together as usize) {
        let seeded = batch.iter().map(|&seed| config.with_seed(seed));
        let seeded: Vec<_> = seeded.collect::<Result<_>>()?;
        let own = own_machines(&seeded).map_err(|error| config.blame(error))?;
        let setups = setups(&machine, &own, &seeded);
        let done =
            |fraction| (runs.len() as f64 + fraction * batch.len() as f64) / f64::from(count);
        let reports = run_side_by_side(&setups, &start, |fraction| bar.set(done(fraction)));
        runs.extend(
            batch
                .iter()
                .copied()
                .zip(reports.map_err(run::explain_sim)?),
        );
    }
    drop(bar);
    let worst = runs.iter().min_by_key(|(_, it)| soundness(it.outcome));
    let (seed, worst) = worst.expect("there is at least one seed");
    let body = to_json(config, worst.outcome, &runs);
    reporter.report(config, body, || readable::seeds(config, &runs))?;
    let mut worst = worst.clone();
    worst.problem = (worst.problem).map(|problem| format!("with seed {seed}, {problem}"));
    run::conclude(config, &worst)
}

fn choose(config: &Config, count: u32) -> Result<Vec<u64>> {
    if !config.experiment.traffic.profile().has_seed {
        let pattern = config.word("traffic", "pattern");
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

fn to_json(config: &Config, outcome: Outcome, runs: &[(u64, Report)]) -> Value {
    let means = means(runs).into_iter();
    let means: Map<_, _> = means
        .map(|(figure, mean)| (figure.key.into(), json!(mean)))
        .collect();
    let reports: Vec<_> = (runs.iter().map(|(seed, it)| (seed, run::to_json(it)))).collect();
    let warnings = warnings::of_runs(reports.iter().flat_map(|(seed, report)| {
        warnings::of(report).map(move |text| (format!("with seed {seed}"), text))
    }));
    let shared = warnings::texts(&config.warnings);
    let runs: Vec<_> = (reports.into_iter())
        .map(|(seed, report)| json!({"seed": seed, "report": warnings::merged(&shared, report)}))
        .collect();
    json!({"outcome": outcome, "means": means, "runs": runs, "warnings": warnings})
}
