//! The tables of a run's figures.

use super::{figure, outcome, table};
use crate::config::Config;
use indicatif::HumanCount;
use ocube_hw::Switching;
use ocube_sim::{Bin, Delay, Pace, Report, Synthetic, Traffic};

const BAR_WIDTH: u64 = 40;

/// The thesis's five measures come first.
pub fn measures(config: &Config, report: &Report) -> Vec<String> {
    let mean = |delay: Option<Delay>| delay.map(|delay| delay.mean);
    let neighbours = report
        .delay_by_distance
        .iter()
        .find(|row| row.distance == 1);
    let packet_delay = format!("{} delay", packet_name(config));
    let mut rows = vec![
        ("Message delay", mean(report.message_delay_us), "us"),
        (
            "Delay at distance 1",
            neighbours.map(|row| row.mean_delay_us),
            "us",
        ),
        (&packet_delay, mean(report.packet_delay_us), "us"),
        ("Processor active", report.processor_active_pct, "%"),
        ("Port active", report.port_active_pct, "%"),
        ("Mean distance", report.mean_distance, "links"),
        (
            "Throughput",
            report.throughput,
            "of one link's rate, for each node",
        ),
    ];
    if let Traffic::Synthetic(Synthetic {
        pace: Pace::Load(_),
        ..
    }) = config.experiment.traffic
    {
        rows.push(("Offered load", report.offered, "likewise"));
    }
    let line = |(name, value, unit): (&str, Option<f64>, &str)| match value {
        Some(value) => format!("{name:<20}{:>10} {unit}", figure(value)),
        None => format!("{name:<20}{:>10}", "-"),
    };
    rows.into_iter().map(line).collect()
}

pub fn percentiles(config: &Config, report: &Report) -> Vec<String> {
    let line = |name: &str, cells: [String; 5]| {
        format!(
            "{name:<19}{}",
            cells.map(|cell| format!(" {cell:>10}")).concat()
        )
    };
    let packets = format!("{}, us", packet_name(config));
    let rows = [
        ("Message, us", report.message_delay_us),
        (&packets, report.packet_delay_us),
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

pub fn by_distance(report: &Report) -> Vec<String> {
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

pub fn histogram(bins: &[Bin]) -> Vec<String> {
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

pub fn totals(report: &Report) -> Vec<String> {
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

/// A circuit has no packets, and reports the first word of each message in their place.
fn packet_name(config: &Config) -> &'static str {
    match config.plan.network().switching {
        Switching::Circuit => "First word",
        _ => "Packet",
    }
}
