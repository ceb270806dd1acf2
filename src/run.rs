//! What `sim` and `cosim` share: a run with its progress bar, its waves and its log.

use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result, Status};
use crate::gc_log::GcLog;
use crate::output::{Staged, stdout};
use crate::progress::Progress;
use crate::waves::{self, Recording};
use crate::{cure, readable};
use ocube_engine::Engine;
use ocube_hw::Machine;
use ocube_sim::{Error, Note, Observer, Outcome, Report, SelfTest};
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
    log: Option<GcLog>,
    shows_console: bool,
) -> Result<std::result::Result<Report, ocube_engine::Error>> {
    watch(waves, log, shows_console, Progress::bar(), |watcher| {
        ocube_sim::run(machine, &config.experiment, engine, watcher)
    })
}

/// As [`run`], for a machine of generators.
pub fn self_test(
    machine: &Machine,
    engine: &mut dyn Engine,
    waves: Option<Recording>,
) -> Result<std::result::Result<SelfTest, ocube_engine::Error>> {
    let spinner = Progress::spinner("running the self-test");
    watch(waves, None, false, spinner, |watcher| {
        ocube_sim::self_test(machine, engine, watcher)
    })
}

fn watch<T>(
    waves: Option<Recording>,
    log: Option<GcLog>,
    shows_console: bool,
    bar: Progress,
    run: impl FnOnce(&mut Watcher) -> std::result::Result<T, Error>,
) -> Result<std::result::Result<T, ocube_engine::Error>> {
    let mut watcher = Watcher {
        bar,
        waves,
        log,
        has_log_failed: false,
        console: shows_console.then_some(Ok(())),
    };
    let result = run(&mut watcher);
    let Watcher {
        bar,
        waves,
        mut log,
        has_log_failed,
        console,
    } = watcher;
    drop(bar);
    console.transpose()?;
    let ending = match (result, &waves, &log) {
        (Ok(report), ..) => Ok(report),
        (Err(Error::Engine(error)), ..) => Err(error),
        (Err(Error::Observer(error)), _, Some(log)) if has_log_failed => {
            return Err(log.failed(error));
        }
        (Err(Error::Observer(error)), Some(waves), _) => return Err(waves.failed(error)),
        (Err(error), ..) => return Err(explain_sim(error)),
    };
    // Waves and the log matter most when the machine misbehaves.
    let is_informative = |error| engine_status(error) == Status::Misbehaved;
    if ending.as_ref().err().is_none_or(is_informative) {
        let log = log.as_mut().map(GcLog::stage).transpose()?;
        waves.map_or(Ok(()), Recording::keep)?;
        log.map_or(Ok(()), Staged::commit)?;
    }
    Ok(ending)
}

/// Fails if the report tells of a machine that misbehaved. Saturation and a stopped receiver are
/// what the traffic asked for.
pub fn conclude(config: &Config, report: &Report) -> Result<()> {
    let failure = match (report.outcome, &report.problem) {
        (Outcome::Blocked, _) | (_, None) => return Ok(()),
        (outcome, Some(problem)) => Diagnostic::new(
            Status::Misbehaved,
            format!("{}: {problem}", readable::outcome(outcome)),
        ),
    };
    Err(match report.outcome {
        Outcome::Exhausted => failure.help(cure::for_exhaustion(&config.plan)),
        Outcome::Unfinished => failure.help("if it needs longer, raise `run.limit`"),
        _ => failure,
    })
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

pub fn explain_sim(error: Error) -> Diagnostic {
    match error {
        Error::Engine(error) => explain(error),
        Error::Trace { .. } | Error::Misfit { .. } => Diagnostic::bad_input(error),
        _ => Diagnostic::new(Status::Outside, error),
    }
}

pub fn explain_verilog(error: ocube_gen::Error) -> Diagnostic {
    explain(error.into())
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
    log: Option<GcLog>,
    has_log_failed: bool,
    /// How writing the console to stdout has gone, if it is shown.
    console: Option<Result<()>>,
}

impl Observer for Watcher {
    fn observe(&mut self, cycle: u64, engine: &dyn Engine) -> io::Result<()> {
        self.waves
            .as_mut()
            .map_or(Ok(()), |waves| waves.record(cycle, engine))
    }

    fn noted(&mut self, note: &Note) -> io::Result<()> {
        let written = self.log.as_mut().map_or(Ok(()), |log| log.record(note));
        written.inspect_err(|_| self.has_log_failed = true)
    }

    fn printed(&mut self, line: &[u8]) -> io::Result<()> {
        match &mut self.console {
            Some(result) => {
                *result = self.bar.aside(|| stdout::bytes(line));
                (result.as_ref().copied()).map_err(|_| io::ErrorKind::Other.into())
            }
            None => Ok(()),
        }
    }

    fn progress(&mut self, fraction: f64) {
        self.bar.set(fraction);
    }
}
