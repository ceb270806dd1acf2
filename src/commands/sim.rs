//! `ocube sim`: runs traffic and reports.

use crate::arguments::Sim;
use crate::diagnostic::{Diagnostic, Result};
use crate::output::stdout;
use crate::waves::Recording;
use crate::{memory, readable, run};
use ocube_engine::EngineKind;

pub fn sim(arguments: &Sim) -> Result<()> {
    let config = arguments.common.load()?;
    if let Some(threads) = arguments.threads.filter(|threads| threads.get() > 1) {
        let title = format!("`--threads {threads}` has no effect: every engine uses one thread");
        Diagnostic::bad_input(title).warn();
    }
    let machine = config.build()?;
    let kind = EngineKind::from(arguments.engine);
    memory::require(&[kind], &machine)?;
    let waves = Recording::prepare(&arguments.waves, &config, &machine)?;
    let mut engine = run::start(|| kind.start(machine.design())).map_err(run::explain)?;
    let report = run::run(&config, &machine, engine.as_mut(), waves)?.map_err(run::explain)?;
    match arguments.common.json {
        true => stdout::report(&config, &report)?,
        false => stdout::text(&readable::report(&config, &report))?,
    }
    run::conclude(&report)
}
