//! `ocube run`: runs a Simula program or a bare one, and shows its console.

use super::arguments::Run;
use super::clocking;
use super::terminal::{Reporter, stderr};
use crate::config::program;
use crate::files::OutputFile;
use crate::record::Recording;
use crate::report::conclusion::conclude;
use crate::report::{json, readable};
use crate::{Parts, failure};
use ocube_config::{Diagnostic, Result};
use ocube_engine::EngineKind;
use ocube_sim::{Objects, Traffic};

pub fn run(parts: &Parts, arguments: &Run) -> Result<()> {
    let is_simula = program::is_simula(&arguments.program);
    let preset = if is_simula { "objects" } else { "computer" };
    let machine = arguments.machine.as_deref().unwrap_or(preset.as_ref());
    let draft = parts.machine(machine)?.set_all(&arguments.set)?;
    let mut config = program::install(draft, &arguments.program, !is_simula)?.finish()?;
    let mut reporter = Reporter::start(false, &config.warnings);
    match &mut config.experiment.traffic {
        Traffic::Objects(Objects {
            simula: Some(simula),
            ..
        }) => simula.dumps = arguments.dump,
        _ if arguments.dump => {
            return Err(Diagnostic::bad_input("`--dump` needs a Simula program")
                .help("`--vcd` shows what a bare program does"));
        }
        _ => {}
    }
    OutputFile::require_distinct(
        arguments.waves.files(arguments.report.clone()),
        &config.inputs,
    )?;
    let claim = |path| OutputFile::claim(path, &config.inputs);
    let report_file = arguments.report.as_deref().map(claim).transpose()?;

    let kind = EngineKind::from(arguments.engine);
    let machine = clocking::build_for(&[kind], &config)?;
    let waves = Recording::prepare(&arguments.waves.wanted(), &config, &machine)?;
    let mut engine = clocking::start(kind, &machine, waves.as_ref(), arguments.threads.most())?;
    let ending = clocking::run(&config, &machine, engine.as_mut(), waves.into(), true)?;
    reporter.warn(ending.warnings);
    let report = ending.result.map_err(failure::explain)?;
    let stranded = report.messages.sent - report.messages.delivered;
    if stranded > 0 && report.problem.is_none() && !is_simula {
        let title = format!("frames on their way when the last node halted: {stranded}");
        let help = "a node receives only once it has placed a ring, and only while that has room";
        reporter.warn([Diagnostic::bad_input(title).help(help)]);
    }
    let json = reporter.envelope(&config, json::body(&report));
    if let Some(file) = report_file {
        file.stage(json::text(&json).as_bytes())?.commit()?;
    }
    if let Some(objects) = report.program.as_ref().and_then(|it| it.dump.as_ref()) {
        stderr::write(&readable::dump(objects));
    }
    conclude(&config, &report)
}
