//! Results as a person reads them.

mod dump;
mod energy;
mod faults;
mod figures;
mod findings;
mod heading;
mod journey;
mod saturation;
mod seeds;
mod synthesis;
mod unit;
pub mod verdict;

pub use dump::dump;
pub use heading::{network as network_heading, run as run_heading};
pub use saturation::saturation;
pub use seeds::seeds;

pub use synthesis::{router_area, router_cost, synthesis};
pub use unit::TimeUnit;

use crate::config::Config;
use ocube_config::text::Grouped;
use ocube_config::text::{figure, page, paragraph, table};
use ocube_sim::{Backlog, Estimate, Outcome, Report, SelfTest};

impl Config {
    /// The report as `ocube sim` prints it.
    pub fn describe(&self, run: &Report) -> String {
        report(self, run)
    }
}

pub fn report(config: &Config, report: &Report) -> String {
    let mut sections = vec![vec![heading::network(config), heading::run(config)]];
    let mut own = (config.parts.traffic.sections)(&config.settings, report);
    own.push(figures::of_parts(config, report));
    if report.objects.is_some() {
        sections.extend(own);
        sections.push(figures::frame_measures(report));
    } else {
        sections.extend([
            findings::saturation(config, report),
            figures::measures(config, report),
        ]);
        sections.extend(own);
        sections.extend([
            figures::percentiles(config, report),
            figures::by_distance(report),
            figures::histogram(report),
        ]);
    }
    sections.extend([
        faults::faults(report.faults.as_ref()),
        energy::energy(report),
        figures::totals(config, report),
        findings::starvation(config, report),
        findings::blockage(report),
        findings::deadlock(config, report),
        journey::journey(config, report),
    ]);
    page(&sections)
}

/// What held the run back, a sentence or two for each.
pub fn limits(config: &Config, report: &Report) -> Vec<String> {
    let found = [
        findings::saturation(config, report),
        findings::starvation(config, report),
        findings::blockage(report),
    ];
    found
        .iter()
        .filter(|it| !it.is_empty())
        .map(|lines| lines.join(" "))
        .collect()
}

pub fn self_test(config: &Config, test: &SelfTest) -> String {
    let cycles = Grouped(test.cycles);
    page(&[
        vec![heading::network(config), heading::run(config)],
        vec![
            format!("After {cycles} cycles the console says:"),
            test.console.clone(),
        ],
        faults::faults(test.faults.as_ref()),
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
