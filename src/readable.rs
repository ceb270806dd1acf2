//! The report as a person reads it.

use crate::config::Config;
use crate::config::quantity::FREQUENCY;
use indicatif::HumanCount;
use ocube_sim::{Bin, Delay, Outcome, Report};

const BAR_WIDTH: u64 = 40;

pub fn report(config: &Config, report: &Report) -> String {
    let sections = [
        heading(config, report),
        measures(report),
        percentiles(report),
        by_distance(report),
        histogram(&report.delay_histogram),
        totals(report),
    ];
    let sections = sections.iter().filter(|lines| !lines.is_empty());
    sections
        .map(|lines| lines.join("\n") + "\n")
        .collect::<Vec<_>>()
        .join("\n")
}

fn heading(config: &Config, report: &Report) -> Vec<String> {
    let word =
        |section: &str, key: &str| config.complete[section][key].as_str().unwrap_or_default();
    vec![format!(
        "{}-node {}, {} routing, {}-wire links at {}, {} traffic",
        HumanCount(config.network.nodes.into()),
        word("network", "topology"),
        word("network", "routing"),
        config.network.link_width,
        FREQUENCY.format(report.clock_hz.round()),
        word("traffic", "pattern"),
    )]
}

/// The thesis's five measures come first.
fn measures(report: &Report) -> Vec<String> {
    let mean = |delay: Option<Delay>| delay.map(|delay| delay.mean);
    let neighbours = report
        .delay_by_distance
        .iter()
        .find(|row| row.distance == 1);
    let rows = [
        ("Message delay", mean(report.message_delay_us), "us"),
        (
            "Delay at distance 1",
            neighbours.map(|row| row.mean_delay_us),
            "us",
        ),
        ("Packet delay", mean(report.packet_delay_us), "us"),
        ("Processor active", report.processor_active_pct, "%"),
        ("Port active", report.port_active_pct, "%"),
        ("Mean distance", report.mean_distance, "links"),
        (
            "Throughput",
            report.throughput,
            "of one link's rate, for each node",
        ),
    ];
    let line = |(name, value, unit): (&str, Option<f64>, &str)| match value {
        Some(value) => format!("{name:<20}{:>10} {unit}", figure(value)),
        None => format!("{name:<20}{:>10}", "-"),
    };
    rows.map(line).into()
}

fn percentiles(report: &Report) -> Vec<String> {
    let line = |name: &str, cells: [String; 5]| {
        format!(
            "{name:<19}{}",
            cells.map(|cell| format!(" {cell:>10}")).concat()
        )
    };
    let rows = [
        ("Message, us", report.message_delay_us),
        ("Packet, us", report.packet_delay_us),
        ("Message, cycles", report.message_delay_cycles),
    ];
    let rows = rows.into_iter().filter_map(|(name, delay)| {
        let Delay {
            mean,
            min,
            p50,
            p99,
            max,
            ..
        } = delay?;
        Some(line(name, [mean, min, p50, p99, max].map(figure)))
    });
    table(
        line(
            "Delay",
            ["mean", "min", "p50", "p99", "max"].map(String::from),
        ),
        rows,
    )
}

fn by_distance(report: &Report) -> Vec<String> {
    let line = |distance: &str, messages: &str, delay: &str| {
        format!("{distance:>8} {messages:>10} {delay:>15}")
    };
    let rows = report.delay_by_distance.iter().map(|row| {
        line(
            &row.distance.to_string(),
            &HumanCount(row.messages).to_string(),
            &figure(row.mean_delay_us),
        )
    });
    table(line("Distance", "Messages", "Mean delay, us"), rows)
}

fn histogram(bins: &[Bin]) -> Vec<String> {
    let tallest = bins
        .iter()
        .map(|bin| bin.messages)
        .max()
        .unwrap_or(0)
        .max(1);
    let rows = bins.iter().map(|bin| {
        let bar = "#".repeat((bin.messages * BAR_WIDTH).div_ceil(tallest) as usize);
        let (from, to, count) = (
            figure(bin.from_us),
            figure(bin.to_us),
            HumanCount(bin.messages).to_string(),
        );
        format!("{from:>8} to {to:>8} {count:>9} {bar}")
            .trim_end()
            .into()
    });
    table(
        format!("{:<20} {:>9}", "Message delay, us", "Messages"),
        rows,
    )
}

fn totals(report: &Report) -> Vec<String> {
    let messages = report.messages;
    let counts = [
        (messages.sent, "sent"),
        (messages.delivered, "delivered"),
        (messages.measured, "measured"),
        (messages.corrupt, "corrupt"),
        (messages.out_of_order, "out of order"),
    ];
    let counts = counts.map(|(count, what)| format!("{} {what}", HumanCount(count)));
    vec![
        format!("Messages  {}", counts.join(", ")),
        format!("Cycles    {}", HumanCount(report.cycles)),
        format!("Digest    {}", report.digest),
        format!("Outcome   {}", outcome(report.outcome)),
    ]
}

pub fn outcome(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Ok => "ok",
        Outcome::Deadlock => "deadlock",
        _ => "fault",
    }
}

/// Nothing at all if there are no rows.
fn table(heading: String, rows: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<_> = rows.collect();
    if !lines.is_empty() {
        lines.insert(0, heading);
    }
    lines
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
