//! What the command does only for Id and graphs: it draws them, and runs them on the ideal machine.

use super::arguments::Run;
use super::terminal::{Reporter, stderr, stdout};
use crate::config::Config;
use crate::files::OutputFile;
use crate::report::{parallelism, readable};
use ocube_config::{Diagnostic, Result, Status};
use ocube_dataflow::{Ideal, Loaded, Schedule};
use std::path::PathBuf;

fn loaded<'a>(config: &'a Config, flag: &str) -> Result<&'a Loaded> {
    let refusal = || {
        Diagnostic::bad_input(format!("`{flag}` needs a dataflow program"))
            .help("name an `.id` or a `.dfg` file")
    };
    Loaded::of(&config.settings)
        .map(|it| &**it)
        .ok_or_else(refusal)
}

fn claim(path: Option<&PathBuf>, config: &Config) -> Result<Option<OutputFile>> {
    path.map(|it| OutputFile::claim(it, &config.inputs))
        .transpose()
}

pub fn store_warning(config: &Config) -> Option<Diagnostic> {
    let warning =
        Diagnostic::bad_input("the Verilog has no store, so this program cannot finish in it")
            .help("run it with `ocube run`");
    Loaded::of(&config.settings)
        .filter(|it| it.has_store())
        .map(|_| warning)
}

pub fn write_graphs(config: &Config, arguments: &Run) -> Result<()> {
    if let Some(file) = claim(arguments.dot.as_ref(), config)? {
        file.stage(loaded(config, "--dot")?.drawing()?.as_bytes())?
            .commit()?;
    }
    if let Some(file) = claim(arguments.graphs.as_ref(), config)? {
        file.stage(loaded(config, "--graphs")?.graphs.text().as_bytes())?
            .commit()?;
    }
    Ok(())
}

pub fn run_ideal(config: &Config, arguments: &Run, reporter: &mut Reporter) -> Result<()> {
    let loaded = loaded(config, "--ideal")?;
    let (table, plot) = (
        claim(arguments.profile.as_ref(), config)?,
        claim(arguments.plot.as_ref(), config)?,
    );
    let cycles = ocube_sim::clock::limit(&config.settings, config.experiment.clock_hz)?;
    let nodes = config.settings.whole(&ocube_sim::keys::NODES);
    let ideal = Ideal::run(loaded, Schedule::Eager, cycles.saturating_mul(nodes));

    let uncommitted = loaded
        .has_store()
        .then(|| "`--ideal` leaves the store unchanged".into());
    reporter.warn(
        ideal
            .warning
            .iter()
            .chain(&uncommitted)
            .map(Diagnostic::bad_input),
    );
    if let Ok(line) = &ideal.result {
        stdout::text(line)?;
    }
    stderr::write(&parallelism::summary(&ideal));
    if let Some(file) = table {
        file.stage(parallelism::csv(&ideal).as_bytes())?.commit()?;
    }
    if let Some(file) = plot {
        file.stage(parallelism::plot(&ideal).svg().as_bytes())?
            .commit()?;
    }
    ideal.result.map(drop).map_err(|it| {
        Diagnostic::new(
            Status::Misbehaved,
            format!("{}: {}", readable::outcome(it.outcome), it.problem),
        )
    })
}
