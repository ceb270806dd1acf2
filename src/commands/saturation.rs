//! `ocube saturation`: the highest load that a machine sustains.

use crate::arguments::Saturation;
use crate::diagnostic::Result;
use crate::output::Reporter;
use crate::progress::Progress;
use crate::{memory, readable, run, saturation};
use ocube_engine::EngineKind;
use ocube_sim::Outcome;

pub fn saturation(arguments: &Saturation) -> Result<()> {
    let mut draft = arguments.common.draft()?;
    draft.open_loop()?;
    let mut config = draft.finish(None)?;
    saturation::require_drawn_traffic(&config)?;
    let mut reporter = Reporter::start(arguments.common.json, &config.warnings);
    let machine = memory::build_for(&[EngineKind::Lanes], &config)?;
    let bar = Progress::bar();
    let threads = arguments.threads.most();
    let search = saturation::search(&machine, &config.experiment, threads, |done| bar.set(done));
    drop(bar);
    let search = search.map_err(run::explain_sim)?;
    saturation::adopt(&mut config.complete, search.result());
    let report = &search.result().report;
    let readable = || readable::saturation(&config, &search);
    reporter.report(&config, saturation::to_json(&search), readable)?;
    match report.outcome {
        Outcome::Fault => run::conclude(&config, report),
        _ => Ok(()),
    }
}
