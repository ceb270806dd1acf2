//! `ocube sim --seeds`: runs a machine with consecutive seeds, and gives the means of its figures.

use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result};
use crate::output::stdout;
use crate::progress::Progress;
use crate::{memory, readable, run};
use ocube_engine::{Engine, EngineKind};
use ocube_hw::{Machine, NodeKind};
use ocube_netlist::Design;
use ocube_sim::{Estimate, Outcome, Report, Traffic, run_side_by_side};
use serde_json::{Map, Value, json};

pub const MOST_SEEDS: u32 = 1000;

/// The lanes of the engine's widest block. On one thread, more side by side run no faster.
const LANES: u32 = 512;

/// A figure of a report that is worth averaging.
pub struct Figure {
    /// Its name in JSON, and in the readable table.
    pub key: &'static str,
    pub name: &'static str,
    pub of: fn(&Report) -> Option<f64>,
}

const fn figure(key: &'static str, name: &'static str, of: fn(&Report) -> Option<f64>) -> Figure {
    Figure { key, name, of }
}

#[rustfmt::skip]
const FIGURES: &[Figure] = &[
    figure("message_delay_us", "Message delay, us", |it| Some(it.message_delay_us?.mean)),
    figure("message_delay_p99_us", "Message delay, p99, us", |it| Some(it.message_delay_us?.p99)),
    figure("distance_1_delay_us", "Delay at distance 1, us", delay_at_distance_1),
    figure("packet_delay_us", "Packet delay, us", |it| Some(it.packet_delay_us?.mean)),
    figure("processor_active_pct", "Processor active, %", |it| it.processor_active_pct),
    figure("port_active_pct", "Port active, %", |it| it.port_active_pct),
    figure("mean_distance", "Mean distance, links", |it| it.mean_distance),
    figure("throughput", "Throughput", |it| it.throughput),
    figure("offered", "Offered load", |it| it.offered),
    figure("existing", "Objects in existence", |it| Some(it.collector.as_ref()?.existing?.mean)),
    figure("executable", "Executable objects", |it| Some(it.collector.as_ref()?.executable?.mean)),
    figure("repetitions", "Polls in a collection", |it| Some(it.collector.as_ref()?.repetitions?.mean)),
    figure("cycle_us", "Collection time, us", |it| it.collector.as_ref()?.mean_cycle_us),
    figure("lifetime_us", "Object lifetime, us", |it| Some(it.collector.as_ref()?.lifetime_us?.mean)),
    figure("collected_per_cycle", "Freed in a collection", |it| Some(it.collector.as_ref()?.collected_per_cycle?.mean)),
    figure("link_traffic_pct", "Collector's traffic, %", |it| it.collector.as_ref()?.link_traffic_pct),
    figure("processor_time_pct", "Collector's time, %", |it| it.collector.as_ref()?.processor_time_pct),
];

fn delay_at_distance_1(report: &Report) -> Option<f64> {
    let mut rows = report.delay_by_distance.iter();
    Some(rows.find(|row| row.distance == 1)?.mean_delay_us)
}

/// There is none for a run that misbehaved.
fn soundness(report: &Report) -> Option<usize> {
    [Outcome::Blocked, Outcome::Saturated, Outcome::Ok]
        .iter()
        .position(|&it| it == report.outcome)
}

/// Of each figure that any of the runs has. A run that misbehaved was cut short, and is left out.
pub fn means(runs: &[(u64, Report)]) -> Vec<(&'static Figure, Estimate)> {
    let reports = || {
        runs.iter()
            .map(|run| &run.1)
            .filter(|it| soundness(it).is_some())
    };
    let mean =
        |figure: &'static Figure| Some((figure, Estimate::of(reports().filter_map(figure.of))?));
    FIGURES.iter().filter_map(mean).collect()
}

/// `start` makes an engine of the given `kind`.
pub fn sim(
    config: &Config,
    count: u32,
    is_json: bool,
    kind: EngineKind,
    start: impl Fn(&Design) -> std::result::Result<Box<dyn Engine>, ocube_engine::Error>,
) -> Result<()> {
    let seeds = choose(config, count)?;
    let machine = memory::build_for(&[kind], config)?;
    let together = match kind {
        EngineKind::Lanes => (LANES / machine.network().nodes.next_power_of_two()).max(1),
        _ => 1,
    };
    let together = together.min(memory::copies_that_fit(kind, config, &machine));
    let (bar, mut runs) = (Progress::bar(), Vec::new());
    for batch in seeds.chunks(together as usize) {
        let setups = batch.iter().map(|&seed| {
            let mut experiment = config.experiment.clone();
            experiment.seed = seed;
            // Only firmware has the seed built in.
            let own = match machine.network().node {
                NodeKind::Processor(_) => Some(config.build_for(&experiment)?),
                _ => None,
            };
            Ok((own, experiment))
        });
        let setups: Vec<(Option<Machine>, _)> = setups.collect::<Result<_>>()?;
        let setups: Vec<_> = (setups.iter())
            .map(|(own, experiment)| (own.as_ref().unwrap_or(&machine), experiment))
            .collect();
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
    let worst = runs.iter().min_by_key(|(_, it)| soundness(it));
    let (seed, worst) = worst.expect("there is at least one seed");
    match is_json {
        true => stdout::report(config, &to_json(worst.outcome, &runs))?,
        false => stdout::text(&readable::seeds(config, &runs))?,
    }
    let mut worst = worst.clone();
    worst.problem = (worst.problem).map(|problem| format!("with seed {seed}, {problem}"));
    run::conclude(config, &worst)
}

fn choose(config: &Config, count: u32) -> Result<Vec<u64>> {
    if !matches!(
        config.experiment.traffic,
        Traffic::Synthetic(_) | Traffic::Objects(_)
    ) {
        let pattern = config.word("traffic", "pattern");
        let title = format!("`--seeds` does not go with `traffic.pattern: {pattern}`");
        return Err(
            Diagnostic::bad_input(title).help("no seed changes what it sends, so run it once")
        );
    }
    let first = config.experiment.seed;
    let last = first.checked_add((count - 1).into()).ok_or_else(|| {
        Diagnostic::bad_input(format!("there are not {count} seeds from {first} on"))
            .help("lower `run.seed`")
    })?;
    Ok((first..=last).collect())
}

fn to_json(outcome: Outcome, runs: &[(u64, Report)]) -> Value {
    let means = means(runs).into_iter();
    let means: Map<_, _> = means
        .map(|(figure, mean)| (figure.key.into(), json!(mean)))
        .collect();
    let runs =
        (runs.iter()).map(|(seed, report)| json!({"seed": seed, "report": run::to_json(report)}));
    json!({"outcome": outcome, "means": means, "runs": runs.collect::<Vec<_>>()})
}
