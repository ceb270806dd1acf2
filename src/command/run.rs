//! `ocube run`: runs a program, and shows its console.

use super::arguments::Run;
use super::clocking;
use super::dataflow;
use super::debugging::Server;
use super::terminal::{Reporter, stderr};
use crate::config::{Config, program};
use crate::files::OutputFile;
use crate::record::{Profile, Recording, Records, Trace};
use crate::report::conclusion::conclude;
use crate::report::{cure, json, readable};
use crate::{Parts, failure};
use ocube_config::{Diagnostic, Result, quoted};
use ocube_engine::{Engine, EngineKind};
use ocube_sim::built_in::is_c;
use ocube_sim::{Objects, Traffic};

pub fn run(parts: &Parts, arguments: &Run) -> Result<()> {
    let mut config = configure(parts, arguments)?;
    let mut reporter = Reporter::start(false, &config.warnings);
    let outputs = [
        &arguments.report,
        &arguments.profile,
        &arguments.trace,
        &arguments.plot,
        &arguments.dot,
        &arguments.graphs,
    ];
    let outputs = arguments
        .waves
        .files(outputs.into_iter().flatten().cloned());
    OutputFile::require_distinct(outputs, &config.inputs)?;
    dataflow::write_graphs(&config, arguments)?;
    if arguments.ideal {
        return dataflow::run_ideal(&config, arguments, &mut reporter);
    }
    let server = (arguments.gdb.map(|port| Server::prepare(port, &mut config))).transpose()?;
    let claim = |path| OutputFile::claim(path, &config.inputs);
    let report_file = arguments.report.as_deref().map(claim).transpose()?;

    let kind = EngineKind::from(arguments.engine);
    let machine = clocking::build_for(&[kind], &config)?;
    let wanted = arguments.waves.wanted();
    let profile = |path| Profile::prepare(path, &config, &machine);
    let trace = |path| {
        Trace::prepare(
            path,
            wanted.window(config.experiment.clock_hz)?,
            &config,
            &machine,
        )
    };
    let records = Records {
        waves: Recording::prepare(&wanted, &config, &machine)?,
        profile: arguments.profile.as_deref().map(profile).transpose()?,
        trace: arguments.trace.as_deref().map(trace).transpose()?,
        ..Records::default()
    };
    let mut engine = clocking::start(
        kind,
        &machine,
        records.waves.as_ref(),
        arguments.threads.most(),
    )?;
    let clock = |engine: &mut dyn Engine| clocking::run(&config, &machine, engine, records, true);
    let ending = match server {
        Some(server) => server.run(&machine, engine, clock)?,
        None => clock(engine.as_mut())?,
    };
    reporter.warn(ending.warnings);
    let report = ending.result.map_err(failure::explain)?;
    let stranded = report.messages.sent - report.messages.delivered;
    if stranded > 0 && report.problem.is_none() && config.objects().is_none() {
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
    // `sim` has the cure in its report.
    conclude(&config, &report).map_err(|error| match report.deadlock {
        Some(_) => cure::offer(error, &config.plan),
        None => error,
    })
}

fn configure(parts: &Parts, arguments: &Run) -> Result<Config> {
    if let Some(stray) = arguments.strays.first() {
        return Err(Diagnostic::bad_input(format!(
            "`run` takes one program, but {} follows it",
            quoted(stray)
        ))
        .help(
            "put the program's arguments after `--`; `ocube cc` makes one program of several files",
        ));
    }
    let is_simula = program::is_simula(&arguments.program);
    let machine = match (&arguments.machine, parts.traffic_for(&arguments.program)) {
        (Some(machine), _) => parts.machine(machine),
        (None, Some(traffic)) => parts
            .preset(traffic.nodes[0])
            .or_else(|_| parts.preset("ecube")),
        (None, None) => parts.machine(if is_simula { "objects" } else { "computer" }.as_ref()),
    };
    let draft = machine?.set_all(&arguments.set)?;
    let draft = program::install(draft, &arguments.program, !is_simula)?;
    let mut draft = program::launch(
        draft,
        &arguments.arguments,
        &arguments.file,
        arguments.stdin.as_deref(),
    )?;
    if arguments.gdb.is_some() && is_c(&arguments.program) {
        draft = program::unoptimised(draft)?;
    }
    let mut config = draft.finish()?;
    match &mut config.experiment.traffic {
        Traffic::Objects(Objects {
            simula: Some(simula),
            ..
        }) => simula.dumps = arguments.dump,
        _ if arguments.dump => {
            return Err(Diagnostic::bad_input("`--dump` needs a Simula program")
                .help("`--trace` and `--gdb` show what a C or ELF program does"));
        }
        _ => {}
    }
    Ok(config)
}
