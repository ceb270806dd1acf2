//! The tables of a run's figures.

use super::unit::TimeUnit;
use super::{figure, outcome, table};
use crate::config::Config;
use crate::figures::at_distance_1;
use ocube_config::text::Grouped;
use ocube_config::text::bar_chart;
use ocube_sim::{Bin, Delay, Figure, Report};

/// The thesis's five measures come first. A figure that the run does not have is left out.
pub fn measures(config: &Config, report: &Report) -> Vec<String> {
    let mean = |delay: Option<Delay>| delay.map(|delay| delay.mean);
    let neighbours = at_distance_1(report);
    let traffic = &config.experiment.traffic;
    let active = report
        .processor_active_pct
        .filter(|_| config.is_closed_loop());
    let offered = report.offered.filter(|_| traffic.profile().is_open_loop);
    let headroom = report.tasks.as_ref().and_then(|tasks| tasks.headroom);
    let packet_delay = format!("{} delay", packet_name(config));
    let first = [
        delay(report, "Message delay", mean(report.message_delay_cycles)),
        delay(
            report,
            "Delay at distance 1",
            neighbours.map(|row| row.mean_delay_cycles),
        ),
        delay(report, &packet_delay, mean(distinct_packet_delay(report))),
        measure("Processor active", active, "%"),
    ];
    let last = [
        source_throughput(report),
        measure("Offered load", offered, "of one link's rate, for each node"),
        ideal_load(config, report),
        measure("Headroom", headroom, "times these bandwidths would fill it"),
    ];
    let rows = first.into_iter().chain(link_measures(report)).chain(last);
    rows.flatten().collect()
}

/// A frame is one packet, and a hosted processor goes on working while its frames wait.
pub fn frame_measures(report: &Report) -> Vec<String> {
    let cycles = report.message_delay_cycles;
    let delays = [
        delay(report, "Frame delay", cycles.map(|it| it.mean)),
        delay(report, "Frame delay, p99", cycles.map(|it| it.p99)),
    ];
    let rows = delays.into_iter().chain(link_measures(report));
    let legend =
        "The network carried frames: marks, pieces of letters and of objects, and their answers.";
    [legend.into()].into_iter().chain(rows.flatten()).collect()
}

/// What the node and the traffic have declared and measured.
pub fn of_parts(config: &Config, report: &Report) -> Vec<String> {
    let is_counted = |it: Figure| ["", "cycles", "words"].contains(&it.unit);
    let row = |it: Figure| match *report.figures.get(it.key)? {
        count if is_counted(it) && count >= 0.0 && count.fract() == 0.0 => Some(format!(
            "{:<20}{:>10} {}",
            it.name,
            Grouped(count as u64).to_string(),
            it.unit
        )),
        value => measure(it.name, Some(value), it.unit),
    };
    let rows = config.parts.figures().into_iter().filter_map(row);
    rows.map(|row| row.trim_end().into()).collect()
}

fn link_measures(report: &Report) -> [Option<String>; 4] {
    [
        measure("Port active", report.port_active_pct, "%"),
        measure(
            "Mean distance",
            report.mean_distance,
            "links on the shortest path",
        ),
        measure("Mean hops", report.mean_hops, "links crossed by a packet"),
        measure(
            "Throughput",
            report.throughput,
            "of one link's rate, for each node",
        ),
    ]
}

fn source_throughput(report: &Report) -> Option<String> {
    let sources = report.source_throughput?;
    let most = format!("to {} for one source", figure(sources.max));
    measure("Source throughput", Some(sources.min), &most)
}

pub fn ideal_load(config: &Config, report: &Report) -> Option<String> {
    let counted = match config.experiment.reply_bits {
        Some(_) => "of requests, with their replies, ",
        None => "",
    };
    let filled = format!("{counted}fills the {}", report.bottleneck.as_ref()?);
    measure("Ideal load", report.ideal_load, &filled)
}

/// Where every message is one packet, it would only repeat the message delay.
fn distinct_packet_delay(report: &Report) -> Option<Delay> {
    (report.packet_delay_cycles).filter(|&delay| Some(delay) != report.message_delay_cycles)
}

fn delay(report: &Report, name: &str, cycles: Option<f64>) -> Option<String> {
    let (unit, cycles) = (TimeUnit::for_delays(report), cycles?);
    let both = format!("{:<2} {:>10} cycles", unit.name, figure(cycles));
    measure(name, Some(unit.of(cycles)), &both)
}

pub fn measure(name: &str, value: Option<f64>, unit: &str) -> Option<String> {
    Some(format!("{name:<20}{:>10} {unit}", figure(value?)))
}

pub fn percentiles(config: &Config, report: &Report) -> Vec<String> {
    let line = |name: &str, cells: [String; 5]| {
        let cells = cells.map(|cell| format!(" {cell:>10}"));
        format!("{name:<19}{}", cells.concat())
    };
    let unit = TimeUnit::for_delays(report);
    let delays = [
        ("Message", report.message_delay_cycles),
        (packet_name(config), distinct_packet_delay(report)),
    ];
    let rows = |unit: &'static str, per_cycle: f64| {
        delays.into_iter().filter_map(move |(name, delay)| {
            let it = delay?;
            let cycles = [it.mean, it.min, it.p50, it.p99, it.max];
            Some(line(
                &format!("{name}, {unit}"),
                cycles.map(|it| figure(it * per_cycle)),
            ))
        })
    };
    table(
        line(
            "Delay",
            ["mean", "min", "p50", "p99", "max"].map(String::from),
        ),
        rows(unit.name, unit.of(1.0)).chain(rows("cycles", 1.0)),
    )
}

pub fn by_distance(report: &Report) -> Vec<String> {
    let line = |[distance, messages, delay, cycles]: [&str; 4]| {
        format!("{distance:>8} {messages:>10} {delay:>15} {cycles:>10}")
    };
    let unit = TimeUnit::for_delays(report);
    let rows = report.delay_by_distance.iter().map(|row| {
        line([
            &row.distance.to_string(),
            &Grouped(row.messages).to_string(),
            &figure(unit.of(row.mean_delay_cycles)),
            &figure(row.mean_delay_cycles),
        ])
    });
    let delay = format!("Mean delay, {}", unit.name);
    table(line(["Distance", "Messages", &delay, "cycles"]), rows)
}

pub fn histogram(report: &Report) -> Vec<String> {
    let unit = TimeUnit::for_delays(report);
    let ends = |bin: &Bin| [bin.from_us, bin.to_us].map(|it| figure(it * unit.per_microsecond));
    let bins = (report.delay_histogram.iter()).map(|bin| (ends(bin), bin.messages));
    let delay = format!("Message delay, {}", unit.name);
    bar_chart([&delay, "Messages"], bins.collect())
}

pub fn totals(config: &Config, report: &Report) -> Vec<String> {
    let messages = report.messages;
    let counts = [
        (messages.sent, "sent"),
        (messages.delivered, "delivered"),
        (messages.measured, "measured"),
        (messages.corrupt, "corrupt"),
        (messages.out_of_order, "out of order"),
    ];
    let counts = counts.map(|(count, what)| format!("{} {what}", Grouped(count)));
    vec![
        format!(
            "{:<9} {}",
            format!("{}s", message_name(config)),
            counts.join(", ")
        ),
        format!("Cycles    {}", Grouped(report.cycles)),
        format!("Digest    {}", report.digest),
        format!("Outcome   {}", outcome(report.outcome)),
    ]
}

pub fn message_name(config: &Config) -> &'static str {
    config.objects().map_or("Message", |_| "Frame")
}

/// Where messages cross whole and not as flits, the first word of each is reported in place of a packet.
fn packet_name(config: &Config) -> &'static str {
    let contract = config.plan.contract();
    match contract.packet_words {
        None if !contract.carries_flits => "First word",
        _ => "Packet",
    }
}
