//! What the readable report says of Verilog nodes.

use crate::{Finished, NodeOutput, Outcome, Report, Traffic};
use ocube_config::text::{Grouped, table};

/// The nodes whose values are shown.
const SHOWN: usize = 4;

pub fn sections(report: &Report) -> Vec<Vec<String>> {
    let done = |cycles| format!("All nodes were done after {} cycles", Grouped(cycles));
    vec![
        Vec::from_iter(report.completion_cycles.map(done)),
        outputs(report),
    ]
}

/// The further outputs, as far as the first few nodes.
fn outputs(report: &Report) -> Vec<String> {
    let rows = report.node_outputs.iter().map(|(name, values)| {
        let present = values
            .iter()
            .enumerate()
            .filter(|it| *it.1 != NodeOutput::Absent);
        let present = Vec::from_iter(present);
        let shown = present.iter().take(SHOWN);
        let mut parts =
            Vec::from_iter(shown.map(|(node, value)| format!("{value} on node {node}")));
        match &present[..] {
            [(_, first), others @ ..]
                if !others.is_empty() && others.iter().all(|it| it.1 == *first) =>
            {
                parts = vec![format!("{first} on all {} nodes", present.len())];
            }
            all if all.len() > SHOWN => parts.push("and more, which --json lists".into()),
            _ => {}
        }
        format!("  {name:<18} {}", parts.join(", "))
    });
    table("Node outputs".into(), rows)
}

/// A run that was stuck before its limit would gain nothing from a higher one.
pub fn cure(run: Finished) -> Option<String> {
    let Traffic::Verilog(limits) = run.traffic else {
        return None;
    };
    let is_stuck = run.report.outcome == Outcome::Unfinished && run.report.cycles < limits.run;
    is_stuck
        .then(|| "`--vcd FILE` records the module's registers, and shows what it waits for".into())
}
