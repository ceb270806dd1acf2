//! What `sim` and `cosim` share: a run with its progress bar, and the files that record it.

use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result, Status};
use crate::export::Export;
use crate::gc_log::GcLog;
use crate::output::{Staged, stdout};
use crate::progress::Progress;
use crate::run_page::RunPage;
use crate::waves::{self, Recording};
use crate::{cure, program, readable};
use ocube_engine::Engine;
use ocube_hw::Machine;
use ocube_sim::{Delivery, Error, Message, Note, Observer, Outcome, Report, SelfTest};
use serde_json::json;
use std::io;
use std::ops::Range;

/// What a run writes as it goes.
pub struct Records<'a> {
    pub waves: Option<Recording>,
    pub log: Option<GcLog>,
    pub export: Option<Export>,
    pub page: Option<RunPage<'a>>,
}

impl From<Option<Recording>> for Records<'_> {
    fn from(waves: Option<Recording>) -> Self {
        Self {
            waves,
            log: None,
            export: None,
            page: None,
        }
    }
}

/// Starts an engine behind a spinner, since Verilator may have to build first.
pub fn start<T>(start: impl FnOnce() -> T) -> T {
    let _spinner = Progress::spinner("starting the engine");
    start()
}

/// How a run ended, and the warnings of its records.
pub struct Ending<T> {
    /// The error is the engine's own, which the caller may treat as a result.
    pub result: std::result::Result<T, ocube_engine::Error>,
    pub warnings: Vec<Diagnostic>,
}

pub fn run(
    config: &Config,
    machine: &Machine,
    engine: &mut dyn Engine,
    records: Records,
    shows_console: bool,
) -> Result<Ending<Report>> {
    watch(
        records,
        shows_console,
        Progress::bar(),
        |it| Some(it),
        |watcher| ocube_sim::run(machine, &config.experiment, engine, watcher),
    )
}

/// As [`run`], for a machine of generators.
pub fn self_test(
    machine: &Machine,
    engine: &mut dyn Engine,
    waves: Option<Recording>,
) -> Result<Ending<SelfTest>> {
    let spinner = Progress::spinner("running the self-test");
    watch(
        waves.into(),
        false,
        spinner,
        |_| None,
        |watcher| ocube_sim::self_test(machine, engine, watcher),
    )
}

fn watch<T>(
    records: Records,
    shows_console: bool,
    bar: Progress,
    report_in: fn(&T) -> Option<&Report>,
    run: impl FnOnce(&mut Watcher) -> std::result::Result<T, Error>,
) -> Result<Ending<T>> {
    let mut watcher = Watcher {
        bar,
        records,
        shows_console,
        failure: None,
    };
    let result = run(&mut watcher);
    drop(watcher.bar);
    watcher.failure.map_or(Ok(()), Err)?;
    let Records {
        waves,
        mut log,
        mut export,
        page,
    } = watcher.records;
    let result = match result {
        Ok(report) => Ok(report),
        Err(Error::Engine(error)) => Err(error),
        Err(error) => return Err(explain_sim(error)),
    };
    // The records matter most when the machine misbehaves.
    let is_informative = |error| engine_status(error) == Status::Misbehaved;
    let mut warnings = Vec::new();
    if result.as_ref().err().is_none_or(is_informative) {
        let log = log.as_mut().map(GcLog::stage).transpose()?;
        let export = export.as_mut().map(Export::stage).transpose()?;
        let page = page.as_ref().zip(result.as_ref().ok().and_then(report_in));
        let page = page.map_or(Ok(Vec::new()), |(page, report)| page.stage(report))?;
        warnings.extend(waves.iter().flat_map(Recording::warnings));
        waves.map_or(Ok(()), Recording::keep)?;
        log.into_iter()
            .chain(export)
            .chain(page)
            .try_for_each(Staged::commit)?;
    }
    Ok(Ending { result, warnings })
}

/// Fails if the report tells of a machine that misbehaved. Saturation and a stopped receiver are
/// what the traffic asked for.
pub fn conclude(config: &Config, report: &Report) -> Result<()> {
    let failure = match (report.outcome, &report.problem) {
        (Outcome::Blocked, _) | (_, None) => return Ok(()),
        (outcome, Some(problem)) => {
            let title = format!("{}: {problem}", readable::outcome(outcome));
            program::explain(config, report, title)
        }
    };
    Err(match report.outcome {
        Outcome::Exhausted => failure.help(cure::for_exhaustion(config, report)),
        Outcome::Unfinished => failure.help(cure::for_unfinished(config)),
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

struct Watcher<'a> {
    bar: Progress,
    records: Records<'a>,
    shows_console: bool,
    /// Why the watcher stopped the run.
    failure: Option<Diagnostic>,
}

impl Watcher<'_> {
    fn check(&mut self, result: Result<()>) -> io::Result<()> {
        result.map_err(|failure| {
            self.failure = Some(failure);
            io::ErrorKind::Other.into()
        })
    }
}

impl Observer for Watcher<'_> {
    fn measures(&mut self, window: Range<u64>) {
        if let Some(page) = &mut self.records.page {
            page.activity.window = window;
        }
    }

    fn observe(&mut self, cycle: u64, engine: &dyn Engine) -> io::Result<()> {
        if let Some(page) = &mut self.records.page {
            page.activity.observe(cycle, engine);
        }
        if let Some(waves) = &mut self.records.waves {
            let written = waves.record(cycle, engine).map_err(|it| waves.failed(it));
            self.check(written)?;
        }
        let written = (self.records.export.as_mut()).map_or(Ok(()), Export::catch_up);
        self.check(written)
    }

    fn created(&mut self, message: &Message, is_reply: bool) {
        if let Some(export) = &mut self.records.export {
            export.created(message, is_reply);
        }
    }

    fn delivered(&mut self, delivery: &Delivery) {
        if let Some(export) = &mut self.records.export {
            export.delivered(delivery);
        }
    }

    fn noted(&mut self, note: &Note) -> io::Result<()> {
        let record = |log: &mut GcLog| log.record(note).map_err(|error| log.failed(error));
        let written = self.records.log.as_mut().map_or(Ok(()), record);
        self.check(written)
    }

    fn printed(&mut self, line: &[u8]) -> io::Result<()> {
        match self.shows_console {
            true => self.check(self.bar.aside(|| stdout::bytes(line))),
            false => Ok(()),
        }
    }

    fn progress(&mut self, fraction: f64) {
        self.bar.set(fraction);
    }
}
