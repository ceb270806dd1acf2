//! What `sim` and `cosim` share: a run with its progress bar and its waves.

use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result, Status};
use crate::progress::Progress;
use crate::readable;
use crate::waves::{self, Recording};
use ocube_engine::Engine;
use ocube_hw::Machine;
use ocube_sim::{Error, Observer, Outcome, Report};
use serde_json::json;
use std::io;

/// Starts an engine behind a spinner, since Verilator may have to build first.
pub fn start<T>(start: impl FnOnce() -> T) -> T {
    let _spinner = Progress::spinner("starting the engine");
    start()
}

/// The inner error is the engine's own, which the caller may treat as a result.
pub fn run(
    config: &Config,
    machine: &Machine,
    engine: &mut dyn Engine,
    waves: Option<Recording>,
) -> Result<std::result::Result<Report, ocube_engine::Error>> {
    let bar = Progress::bar();
    let mut watcher = Watcher { bar, waves };
    let result = ocube_sim::run(machine, &config.experiment, engine, &mut watcher);
    let Watcher { bar, waves } = watcher;
    drop(bar);
    let ending = match (result, &waves) {
        (Ok(report), _) => Ok(report),
        (Err(Error::Engine(error)), _) => Err(error),
        (Err(Error::Observer(error)), Some(waves)) => return Err(waves.failed(error)),
        (Err(error @ Error::Trace { .. }), _) => return Err(Diagnostic::bad_input(error)),
        (Err(error), _) => return Err(Diagnostic::new(Status::Outside, error)),
    };
    // Waves matter most when the machine misbehaves.
    let is_informative = |error| engine_status(error) == Status::Misbehaved;
    if ending.as_ref().err().is_none_or(is_informative) {
        waves.map_or(Ok(()), Recording::keep)?;
    }
    Ok(ending)
}

/// Fails if the report tells of a machine that misbehaved. Saturation and a stopped receiver are
/// what the traffic asked for.
pub fn conclude(report: &Report) -> Result<()> {
    match (report.outcome, &report.problem) {
        (Outcome::Blocked, _) | (_, None) => Ok(()),
        (outcome, Some(problem)) => Err(Diagnostic::new(
            Status::Misbehaved,
            format!("{}: {problem}", readable::outcome(outcome)),
        )),
    }
}

/// The body of the JSON report.
pub fn to_json(report: &Report) -> serde_json::Value {
    let mut body = json!(report);
    if let Some(deadlock) = &report.deadlock {
        body["deadlock"]["wave_arguments"] = json!(waves::showing(deadlock));
    }
    body
}

pub fn explain(error: ocube_engine::Error) -> Diagnostic {
    Diagnostic::new(engine_status(&error), error)
}

fn engine_status(error: &ocube_engine::Error) -> Status {
    match error {
        ocube_engine::Error::InstructionSet { .. } => Status::BadInput,
        ocube_engine::Error::Verilog(error) if error.is_bad_input() => Status::BadInput,
        ocube_engine::Error::Mismatch { .. } | ocube_engine::Error::Model { .. } => {
            Status::Misbehaved
        }
        _ => Status::Outside,
    }
}

struct Watcher {
    bar: Progress,
    waves: Option<Recording>,
}

impl Observer for Watcher {
    fn observe(&mut self, cycle: u64, engine: &dyn Engine) -> io::Result<()> {
        self.waves
            .as_mut()
            .map_or(Ok(()), |waves| waves.record(cycle, engine))
    }

    fn progress(&mut self, fraction: f64) {
        self.bar.set(fraction);
    }
}
