//! What the workloads that end by themselves have in common.

use crate::{Outcome, Report};
use ocube_config::text::{Grouped, figure};

/// The most that a message of a trace, a collective or a schedule may have. Its words are made up as
/// they are sent, so they take no memory.
pub(crate) const LONGEST_BYTES: u64 = 1 << 30;

/// Rounded up, and to at least one. `bytes` is at most [`LONGEST_BYTES`].
pub(crate) fn words_of(bytes: u64) -> u32 {
    (bytes.div_ceil(size_of::<u32>() as u64) as u32).max(1)
}

/// For a workload that ends in the cycle after its last message has arrived.
pub(crate) fn note_completion(report: &mut Report) {
    note_casualties(report);

    report.completion_cycles = report.problem.is_none().then_some(report.cycles);
}

/// A workload that has lost messages to faults has not ended, however quiet the network is.
pub(crate) fn note_casualties(report: &mut Report) {
    if let Some(casualties) = report.faults.as_ref().and_then(|it| it.casualties())
        && report.problem.is_none()
    {
        report.outcome = Outcome::Unfinished;
        report.problem = Some(format!(
            "{casualties}; whatever waits for them was not sent"
        ));
    }
}

/// What the readable report says of it.
pub(crate) fn sections(report: &Report) -> Vec<Vec<String>> {
    let line = |cycles| {
        let time = figure(cycles as f64 * 1e6 / report.clock_hz);
        format!(
            "The workload ended after {} cycles, or {time} us",
            Grouped(cycles)
        )
    };
    vec![Vec::from_iter(report.completion_cycles.map(line))]
}
