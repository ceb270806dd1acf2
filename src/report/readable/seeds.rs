//! The means over several seeds, and a line for each.

use super::unit::TimeUnit;
use super::{figure, heading, page, table, verdict};
use crate::config::Config;
use crate::figures::{self, means};
use ocube_config::text::Grouped;
use ocube_sim::{Figure, Report};

pub fn seeds(config: &Config, runs: &[(u64, Report)]) -> String {
    let unit = TimeUnit::for_delays(&runs[0].1);
    let run_line = |[seed, delay, cycles, digest, outcome]: [&str; 5]| {
        format!("{seed:>6} {delay:>18} {cycles:>14}  {digest:<16}  {outcome}")
    };
    let run_lines = runs.iter().map(|(seed, report)| {
        run_line([
            &seed.to_string(),
            &(report.message_delay_cycles).map_or("-".into(), |it| figure(unit.of(it.mean))),
            &Grouped(report.cycles).to_string(),
            &report.digest,
            &verdict(report.outcome, report.backlog),
        ])
    });
    let delay = format!("Message delay, {}", unit.name);
    let headings = ["Seed", &delay, "Cycles", "Digest", "Outcome"];
    page(&[
        vec![heading::network(config), heading::run(config)],
        table_of_means(config, runs, unit),
        table(run_line(headings), run_lines),
    ])
}

fn table_of_means(config: &Config, runs: &[(u64, Report)], unit: TimeUnit) -> Vec<String> {
    let line = |name: &str, [mean, interval, seeds]: [&str; 3]| {
        format!("{name:<30} {mean:>10} {interval:>14} {seeds:>6}")
    };
    let is_meaningful = |of: &Figure| match of.key {
        "processor_active_pct" => config.is_closed_loop(),
        "offered" => config.experiment.traffic.profile().is_open_loop,
        "run_time_us" => config.objects().is_some(),
        _ => true,
    };
    let of_parts = config.parts.figures();
    let (mut means, all) = (means(runs, &of_parts), figures::all(&of_parts));
    means.retain(|(of, _)| is_meaningful(of));
    // A delay in cycles goes below the same in time.
    means.sort_by_key(|(of, _)| all.iter().position(|it| it.name == of.name));
    let rows = means.into_iter().map(|(of, estimate)| {
        let (unit, scale) = match figures::is_delay(&of) && of.key.ends_with("_us") {
            true => (unit.name, unit.per_microsecond),
            false => (of.unit, 1.0),
        };
        let interval = |half: f64| format!("+/- {}", figure(half * scale));
        line(
            &figures::terse_heading(&Figure::new(of.key, of.name, unit)),
            [
                &figure(estimate.mean * scale),
                &estimate.ci95.map_or("-".into(), interval),
                &estimate.runs.to_string(),
            ],
        )
    });
    table(line("", ["mean", "95% interval", "seeds"]), rows)
}
