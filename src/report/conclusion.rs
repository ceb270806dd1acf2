//! The error that a run amounts to, if its machine misbehaved.

use super::readable;
use crate::config::Config;
use ocube_config::{Diagnostic, Result, Status};
use ocube_sim::{Outcome, Report, Site, keys};

/// The objects whose lines an error shows.
const SHOWN: usize = 8;

/// Saturation and a stopped receiver are what the traffic asked for.
pub fn conclude(config: &Config, report: &Report) -> Result<()> {
    let failure = match (report.outcome, &report.problem) {
        (Outcome::Blocked, _) | (_, None) => return Ok(()),
        (outcome, Some(problem)) => explain(
            config,
            report,
            format!("{}: {problem}", readable::outcome(outcome)),
        ),
    };
    let has_drained = config.experiment.limit.is_some_and(|it| report.cycles < it);
    let is_unfinished = report.outcome == Outcome::Unfinished && !has_drained;
    let longer = (is_unfinished && config.settings.has_effect(&keys::LIMIT))
        .then(|| "if it needs longer, raise `run.limit`".into());
    let was_ended_by_fault = report.faults.as_ref().is_some_and(|it| it.is_fatal);
    let cure = (config.parts.traffic.cure)(config.finished(report))
        .filter(|_| !was_ended_by_fault)
        .or(longer);
    Err(cure.into_iter().fold(failure, Diagnostic::help))
}

/// The error of a run that misbehaved, with the lines at which a Simula program's objects stand.
fn explain(config: &Config, report: &Report, title: String) -> Diagnostic {
    let sites = report.program.as_ref().map_or(&[][..], |it| &it.stopped);
    // The title's further lines list the same objects.
    let Some((cause, _)) = title.split_once("\n  line ").filter(|_| !sites.is_empty()) else {
        return Diagnostic::new(Status::Misbehaved, title);
    };
    let mut failure = Diagnostic::new(Status::Misbehaved, cause);
    for Site {
        object,
        node,
        state,
        span,
        ..
    } in sites.iter().take(SHOWN)
    {
        let place = config
            .place_in_program(span.clone())
            .expect("it is a program's report");
        let first_line = place.part(0..place.text().find('\n').unwrap_or(usize::MAX));
        failure = failure.at(&first_line, format!("{object} on node {node} {state}"));
    }
    match sites.len().saturating_sub(SHOWN) {
        0 => failure,
        more => failure.note(format!("and {more} more, which `ocube run --dump` shows")),
    }
}
