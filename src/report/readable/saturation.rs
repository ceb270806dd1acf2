//! The trials of a saturation search, and what they show.

use super::figures::ideal_load;
use super::unit::TimeUnit;
use super::{figure, heading, outcome, page, paragraph, table, verdict};
use crate::config::Config;
use ocube_config::text::Grouped;
use ocube_sim::Search;

pub fn saturation(config: &Config, search: &Search) -> String {
    let line = |[load, throughput, delay, cycles, window, outcome]: [&str; 6]| {
        format!("{load:>10} {throughput:>12} {delay:>18} {cycles:>10} {window:>15}  {outcome}")
    };
    let mut trials: Vec<_> = search.trials.iter().collect();
    trials.sort_by(|one, other| one.load.total_cmp(&other.load));
    let unit = TimeUnit::for_delays(&trials[0].report);
    let rows = trials.into_iter().map(|trial| {
        let delay = trial.report.message_delay_cycles.map(|delay| delay.mean);
        line([
            &trial.load.to_string(),
            &trial.report.throughput.map_or("-".into(), figure),
            &delay.map_or("-".into(), |cycles| figure(unit.of(cycles))),
            &delay.map_or("-".into(), figure),
            &Grouped(trial.measure).to_string(),
            &verdict(trial.report.outcome, trial.report.backlog),
        ])
    });
    let pattern = config.parts.traffic.name;
    let sustained = match search.highest_sustained() {
        Some(trial) => format!(
            "The highest sustained load of {pattern} traffic is {} of a link's rate, from each node.",
            trial.load
        ),
        None => format!("No load of {pattern} traffic was sustained."),
    };
    let limit = match search.lowest_failed() {
        Some(trial) => format!(
            "At {} the outcome is `{}`.",
            trial.load,
            outcome(trial.report.outcome)
        ),
        None if search.doubt().is_some() => String::new(),
        None => "No higher load can be offered.".into(),
    };
    let delay = format!("Message delay, {}", unit.name);
    let headings = [
        "Load",
        "Throughput",
        &delay,
        "cycles",
        "Window, cycles",
        "Outcome",
    ];
    page(&[
        vec![heading::network(config)],
        table(line(headings), rows),
        vec![paragraph(&format!("{sustained} {limit}"))],
        Vec::from_iter(ideal_load(config, &search.result().report)),
    ])
}
