//! `ocube saturation`: the highest load that a machine sustains.

use crate::arguments::Saturation;
use crate::diagnostic::Result;
use crate::output::Reporter;
use crate::progress::Progress;
use crate::saturation::{Search, require_drawn_traffic};
use crate::{memory, readable, run};
use ocube_engine::EngineKind;
use ocube_sim::Outcome;

pub fn saturation(arguments: &Saturation) -> Result<()> {
    let mut draft = arguments.common.draft()?;
    draft.open_loop()?;
    let mut config = draft.finish(None)?;
    require_drawn_traffic(&config)?;
    let mut reporter = Reporter::start(arguments.common.json, &config.warnings);
    let machine = memory::build_for(&[EngineKind::Lanes], &config)?;
    let bar = Progress::bar();
    let search = Search::of(&config.experiment, |trial, done| {
        bar.set(done);
        let mut engine = EngineKind::Lanes.start_on(machine.design(), arguments.threads.most())?;
        ocube_sim::run(&machine, trial, &mut *engine, &mut ())
    });
    drop(bar);
    let search = search.map_err(run::explain_sim)?;
    let (load, report) = search.result();
    config.complete["traffic"]["load"] = (*load).into();
    let readable = || readable::saturation(&config, &search);
    reporter.report(&config, search.to_json(), readable)?;
    match report.outcome {
        Outcome::Fault => run::conclude(&config, report),
        _ => Ok(()),
    }
}
