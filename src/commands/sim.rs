//! `ocube sim`: runs traffic and reports.

use crate::arguments::Sim;
use crate::diagnostic::{Diagnostic, Result};
use crate::export::Export;
use crate::gc_log::GcLog;
use crate::output::{OutputFile, Reporter};
use crate::run::Records;
use crate::run_page::RunPage;
use crate::waves::Recording;
use crate::{memory, readable, run, seeds, self_test};
use ocube_engine::EngineKind;
use ocube_sim::Traffic;

pub fn sim(arguments: &Sim) -> Result<()> {
    let mut config = arguments.common.load()?;
    let mut reporter = Reporter::start(arguments.common.json, &config.warnings);
    config.experiment.follow = arguments.follow;
    let log = GcLog::prepare(arguments, &config)?;
    let export = Export::prepare(arguments, &config)?;
    let kind = EngineKind::from(arguments.engine);
    let start = |design: &_| kind.start_on(design, arguments.threads.most());
    if let Some(count) = arguments.seeds {
        return seeds::sim(&config, count, &mut reporter, kind, start);
    }
    let machine = memory::build_for(&[kind], &config)?;
    let waves = Recording::prepare(&arguments.waves, &config, &machine)?;
    let page = RunPage::prepare(arguments, &config, &machine)?;
    let outputs = [
        &arguments.gc_log,
        &arguments.export,
        &arguments.html,
        &arguments.links,
    ];
    let outputs = arguments
        .waves
        .files(outputs.into_iter().flatten().cloned());
    OutputFile::require_distinct(outputs, &config.inputs)?;
    let mut engine = run::start(|| start(machine.design())).map_err(run::explain)?;
    if config.experiment.traffic == Traffic::Generated {
        let ending = run::self_test(&machine, engine.as_mut(), waves)?;
        reporter.warn(ending.warnings);
        let test = ending.result.map_err(run::explain)?;
        let ignored = |_| Diagnostic::bad_input("`--follow` has no effect with generator nodes");
        reporter.warn(arguments.follow.map(ignored));
        let readable = || readable::self_test(&config, &test);
        reporter.report(&config, self_test::to_json(&config, &test), readable)?;
        return self_test::conclude(&config, &test);
    }
    let is_readable = !arguments.common.json;
    let records = Records {
        waves,
        log,
        export,
        page,
    };
    let ending = run::run(&config, &machine, engine.as_mut(), records, is_readable)?;
    reporter.warn(ending.warnings);
    let report = ending.result.map_err(run::explain)?;
    if let (Some(id), None) = (arguments.follow, &report.follow) {
        let traffic = &config.experiment.traffic;
        reporter.warn([not_followed(id, traffic, report.messages.sent)]);
    }
    let readable = || readable::report(&config, &report);
    reporter.report(&config, run::to_json(&report), readable)?;
    run::conclude(&config, &report)
}

fn not_followed(id: u64, traffic: &Traffic, sent: u64) -> Diagnostic {
    let help = match traffic {
        Traffic::Objects(_) => {
            let title = format!("no request has the id {id}; the run sent {sent} frames");
            return Diagnostic::bad_input(title)
                .help("ids count all frames from 0, but an answer cannot be followed");
        }
        Traffic::Trace(_) => "a message's id is that of its record in the trace",
        Traffic::Listed(_) => {
            "a message keeps its id if all in the trace are numbers; otherwise ids count from 0"
        }
        Traffic::Program { .. } => {
            "ids count the frames of both classes from 0; replies cannot be followed"
        }
        _ => "ids count from 0 in order of creation, and a reply has none of its own",
    };
    let title = format!("no message {id} was offered to the network; the run sent {sent}");
    Diagnostic::bad_input(title).help(help)
}
