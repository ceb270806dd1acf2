//! The hops and waits of the message that `--follow` names.

use super::figures::message_name;
use super::{paragraph, table};
use crate::config::Config;
use ocube_hw::Blocking;
use ocube_sim::Report;

pub fn journey(config: &Config, report: &Report) -> Vec<String> {
    let Some(journey) = &report.follow else {
        return Vec::new();
    };
    let arrival = match journey.arrived {
        Some(cycle) => format!("arrived in {cycle}"),
        None => "never arrived".into(),
    };
    let mut lines = vec![paragraph(&format!(
        "{} {}: {} bits from node {} to node {}\nCreated in cycle {}, offered in {}, {arrival}",
        message_name(config),
        journey.id,
        journey.bits,
        journey.source,
        journey.destination,
        journey.created,
        journey.offered,
    ))];
    let line = |[unit, from, to, channel, waited, start, end, note]: [&str; 8]| {
        let line = format!(
            "  {unit:>7}  {from:<12} {to:<12} {channel:>15} {waited:>9} {start:>10} {end:>10} \
             {note}"
        );
        line.trim_end().to_owned()
    };
    let rows = journey.hops.iter().map(|hop| {
        let [unit, channel] = [hop.packet, hop.virtual_channel].map(|n| n.to_string());
        let [waited, start, end] = [hop.waited, hop.start, hop.end].map(|n| n.to_string());
        let note = if hop.broken { "broken" } else { "" };
        line([
            &unit, &hop.from, &hop.to, &channel, &waited, &start, &end, note,
        ])
    });
    let unit = match config.plan.contract().blocking {
        // What cannot wait in the network must try again.
        Blocking::Never => "Attempt",
        _ => "Packet",
    };
    let heading = line([
        unit,
        "From",
        "To",
        "Virtual channel",
        "Waited",
        "Start",
        "End",
        "",
    ]);
    lines.extend(table(heading, rows));
    if journey.hops.is_empty() {
        lines.push("It crossed no link".into());
    }
    lines
}
