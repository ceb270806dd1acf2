//! Results as a person reads them.

mod figures;
mod findings;
mod heading;
mod journey;
mod objects;
mod program;
mod saturation;
mod seeds;
mod sweep;
mod synthesis;
mod tasks;
mod unit;
pub mod verdict;

pub use heading::{network as network_heading, run as run_heading};
pub use program::dump;
pub use saturation::saturation;
pub use seeds::seeds;
pub use sweep::{Tally, shard, sweep};
pub use synthesis::{router_cost, synthesis};
pub use unit::TimeUnit;

use crate::config::Config;
use indicatif::HumanCount;
use ocube_sim::{Backlog, Estimate, Outcome, Report, SelfTest};

/// The width of prose.
const COLUMNS: usize = 92;

pub fn report(config: &Config, report: &Report) -> String {
    let mut sections = vec![vec![heading::network(config), heading::run(config)]];
    match report.collector.as_ref().zip(report.objects.as_ref()) {
        Some((collector, counts)) if let Some(figures) = &report.program => sections.extend([
            program::times(figures),
            program::classes(figures),
            objects::totals(config, collector, counts),
            [objects::frames_legend(), figures::frame_measures(report)].concat(),
        ]),
        Some((collector, counts)) => sections.extend([
            objects::summaries(collector),
            objects::freed_histogram(collector),
            objects::lifetime_histogram(collector),
            objects::totals(config, collector, counts),
            [objects::frames_legend(), figures::frame_measures(report)].concat(),
        ]),
        None => sections.extend([
            findings::saturation(config, report),
            figures::measures(config, report),
            tasks::placement(report),
            figures::percentiles(config, report),
            figures::by_distance(report),
            figures::histogram(report),
        ]),
    }
    sections.extend([
        figures::totals(config, report),
        findings::starvation(config, report),
        findings::blockage(report),
        findings::deadlock(config, report),
        journey::journey(config, report),
    ]);
    page(&sections)
}

pub fn self_test(config: &Config, test: &SelfTest) -> String {
    let cycles = HumanCount(test.cycles);
    page(&[
        vec![heading::network(config), heading::run(config)],
        vec![
            format!("After {cycles} cycles the console says:"),
            test.console.clone(),
        ],
    ])
}

pub fn outcome(outcome: Outcome) -> String {
    let word = serde_json::json!(outcome);
    word.as_str().expect("an outcome is a word").into()
}

/// For a table that has no room for each run's warnings.
pub fn verdict(ending: Outcome, backlog: Option<Backlog>) -> String {
    match (ending, backlog) {
        (Outcome::Ok, Some(Backlog::Undecided)) => "undecided".into(),
        _ => outcome(ending),
    }
}

/// Sections of lines, with a blank line between those that have any.
fn page(sections: &[Vec<String>]) -> String {
    let sections = sections.iter().filter(|lines| !lines.is_empty());
    let sections: Vec<_> = sections.map(|lines| lines.join("\n") + "\n").collect();
    sections.join("\n")
}

fn paragraph(text: &str) -> String {
    textwrap::fill(text, COLUMNS)
}

/// Nothing at all if there are no rows.
fn table(heading: String, rows: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<_> = rows.collect();
    if !lines.is_empty() {
        lines.insert(0, heading);
    }
    lines
}

/// A mean, with its confidence interval if it has one.
pub fn estimate(Estimate { mean, ci95, .. }: Estimate) -> String {
    let shown = match mean.fract() {
        0.0 => mean.to_string(),
        _ => figure(mean),
    };
    let decimals = shown.split_once('.').map_or(0, |(_, it)| it.len());
    match ci95.filter(|&half| half > 0.0) {
        Some(half) => format!("{shown} +/- {half:.decimals$}"),
        None => shown,
    }
}

/// Four significant digits, or all that come before the point.
fn figure(value: f64) -> String {
    let decimals = if value > 0.0 {
        3.0 - value.log10().floor()
    } else {
        0.0
    };
    format!("{value:.*}", decimals.clamp(0.0, 9.0) as usize)
}
