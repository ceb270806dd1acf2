//! What the readable report says of Verilog nodes.

use super::Limits;
use crate::{NodeOutput, Outcome, Report};
use ocube_config::text::{Grouped, table};

pub fn sections(report: &Report) -> Vec<Vec<String>> {
    let done = |cycles| format!("All nodes were done after {} cycles", Grouped(cycles));
    vec![
        Vec::from_iter(report.completion_cycles.map(done)),
        outputs(report),
    ]
}

fn outputs(report: &Report) -> Vec<String> {
    let row = |(name, values): (&String, &Vec<_>)| format!("  {name:<18} {}", in_brief(values));
    table("Node outputs".into(), report.node_outputs.iter().map(row))
}

fn in_brief(values: &[NodeOutput]) -> String {
    let present = Vec::from_iter((0..).zip(values).filter(|it| *it.1 != NodeOutput::Absent));
    let show = |(node, value): &(u32, _)| format!("{value} on node {node}");
    match &present[..] {
        [(_, first), _, ..] if present.iter().all(|it| it.1 == *first) => {
            format!("{first} on all {} nodes", present.len())
        }
        [first, second, _, _, .., last] => {
            format!("{}, {}, ..., {}", show(first), show(second), show(last))
        }
        few => Vec::from_iter(few.iter().map(show)).join(", "),
    }
}

/// A run that was stuck before its limit would gain nothing from a higher one.
pub fn cure(limits: &Limits, report: &Report) -> Option<String> {
    let is_stuck = report.outcome == Outcome::Unfinished && report.cycles < limits.run;
    is_stuck
        .then(|| "`--vcd FILE` records the module's registers, and shows what it waits for".into())
}
