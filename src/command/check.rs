//! `ocube check`: whether the routing can deadlock.

use super::arguments::Check;
use super::terminal::{Progress, Reporter};
use crate::Parts;
use crate::files::OutputFile;
use crate::report::check::to_json;
use crate::report::dot;
use crate::report::readable::verdict;
use ocube_config::{Diagnostic, Result, Status};
use ocube_hw::Verdict;

pub fn check(parts: &Parts, arguments: &Check) -> Result<()> {
    let config = arguments.common.load(parts)?;
    let mut reporter = Reporter::start(arguments.common.json, &config.warnings);
    let claim = |path| OutputFile::claim(path, &config.inputs);
    let drawing = arguments.dot.as_deref().map(claim).transpose()?;
    let (plan, bar) = (&config.plan, Progress::bar());
    let analysis = config.check_on(arguments.threads.most(), &|fraction| bar.set(fraction));
    drop(bar);
    let analysis = analysis?;
    let drawing = drawing.map(|file| {
        let (text, warning) = dot::drawing(plan, &analysis);
        reporter.warn(warning);
        (file, text)
    });
    let readable = || verdict::verdict(&config, &analysis);
    reporter.report(&config, to_json(plan, &analysis), readable)?;
    if let Some((file, text)) = drawing {
        file.stage(text.as_bytes())?.commit()?;
    }
    match &analysis.verdict {
        Verdict::Cycle(cycle) => Err(Diagnostic::new(
            Status::Misbehaved,
            format!(
                "possible deadlock: {} channels can wait for each other in a cycle",
                cycle.len()
            ),
        )),
        _ => Ok(()),
    }
}
