//! The search for the highest sustained load, as `ocube saturation` and studies make it.

use crate::config::Config;
use ocube_config::{Diagnostic, Result};
use ocube_engine::EngineKind;
use ocube_hw::Machine;
use ocube_sim::built_in::MAX_LOAD;
use ocube_sim::{Error, Experiment, Search, Traffic, Trial};
use serde_json::{Value, json};
use std::num::NonZeroUsize;

const LEAST_LOAD: f64 = 1e-4;

pub fn require_drawn_traffic(config: &Config) -> Result<()> {
    if let Traffic::Synthetic(_) = config.experiment.traffic {
        return Ok(());
    }
    let pattern = config.parts.traffic.name;
    let title = format!("`traffic.pattern: {pattern}` has no load to search for saturation");
    let help = match config.experiment.traffic {
        Traffic::Tasks(_) => {
            "`ocube sim` gives its `headroom`, and a sweep can vary `traffic.scale`"
        }
        _ => "choose a pattern such as `uniform`",
    };
    Err(Diagnostic::bad_input(title).help(help))
}

/// The experiment must have passed [`require_drawn_traffic`].
pub fn search(
    machine: &Machine,
    experiment: &Experiment,
    threads: NonZeroUsize,
    mut progress: impl FnMut(f64),
) -> std::result::Result<Search, Error> {
    let Traffic::Synthetic(traffic) = &experiment.traffic else {
        unreachable!("only drawn traffic has a load");
    };
    let run = |trial: &Experiment, done| {
        progress(done);
        let mut engine = EngineKind::Lanes.start_on(machine.design(), threads)?;
        ocube_sim::run(machine, trial, &mut *engine, &mut ())
    };
    let loads = LEAST_LOAD..=MAX_LOAD;
    Search::of(machine.network(), (experiment, traffic), loads, run)
}

/// Makes a complete configuration that of one trial.
pub fn adopt(config: &mut Value, trial: &Trial) {
    config["traffic"]["load"] = trial.load.into();
    config["run"]["warmup"] = format!("{} cycles", trial.warmup).into();
    config["run"]["measure"] = format!("{} cycles", trial.measure).into();
}

pub fn to_json(search: &Search) -> Value {
    let trials = search.trials.iter().map(|trial| {
        let report = &trial.report;
        json!({
            "load": trial.load,
            "outcome": report.outcome,
            "backlog": report.backlog,
            "measure_cycles": trial.measure,
            "throughput": report.throughput,
            "message_delay_us": report.message_delay_us.map(|delay| delay.mean),
            "message_delay_cycles": report.message_delay_cycles.map(|delay| delay.mean),
        })
    });
    let result = &search.result().report;
    let doubt = search.doubt().map(|trial| {
        format!(
            "the limit may be over 5% above the result, since even {} cycles could not tell \
             whether a load of {} is sustained; try `run.measure: {} cycles`",
            trial.measure,
            trial.load,
            8 * trial.measure
        )
    });
    json!({
        "saturation_load": search.highest_sustained().map(|trial| trial.load),
        "limited_by": search.lowest_failed().map(|trial| trial.report.outcome),
        "ideal_load": result.ideal_load,
        "bottleneck": result.bottleneck,
        "trials": trials.collect::<Vec<_>>(),
        "warnings": result.warnings.iter().chain(&doubt).collect::<Vec<_>>(),
    })
}
