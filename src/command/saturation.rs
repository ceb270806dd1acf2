//! `ocube saturation`: the highest load that a machine sustains.

use super::arguments::Saturation;
use super::clocking;
use super::terminal::Progress;
use crate::Parts;
use crate::report::conclusion::conclude;
use crate::report::readable;
use crate::run::saturation;
use ocube_config::Result;
use ocube_engine::EngineKind;
use ocube_sim::Outcome;

pub fn saturation(parts: &Parts, arguments: &Saturation) -> Result<()> {
    let mut draft = arguments.common.draft(parts)?;
    draft.open_loop()?;
    let mut config = draft.finish()?;
    saturation::require_drawn_traffic(&config)?;
    let folder = arguments.verilog.as_deref();
    let mut reporter = clocking::start_report(&mut config, folder, arguments.common.json)?;
    let machine = clocking::build_for(&[EngineKind::Lanes], &config)?;
    let bar = Progress::bar();
    let threads = arguments.threads.most();
    let search = saturation::search(&machine, &config.experiment, threads, |done| bar.set(done));
    drop(bar);
    let search = search?;
    saturation::adopt(&mut config.complete, search.result());
    let report = &search.result().report;
    let readable = || readable::saturation(&config, &search);
    reporter.report(&config, saturation::to_json(&search), readable)?;
    match report.outcome {
        Outcome::Fault => conclude(&config, report),
        _ => Ok(()),
    }
}
