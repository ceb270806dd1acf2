//! What went wrong in a run, and what that cost.

use super::paragraph;
use ocube_config::text::Grouped;
use ocube_sim::FaultFigures;

/// A longer list of dead links is left to the JSON report.
const MOST_LISTED: usize = 12;

pub fn faults(faults: Option<&FaultFigures>) -> Vec<String> {
    let Some(faults) = faults else {
        return Vec::new();
    };
    let counts = [
        ("Bit errors", faults.bit_errors, "wires flipped"),
        ("Corrected", faults.corrected, "errors"),
        ("Bad cells", faults.bad_cells, "cells"),
        ("Replays", faults.replays, "cells"),
        ("Dead links", faults.dead_links, &*links(&faults.down_links)),
        ("Dead nodes", faults.dead_nodes, "with their routers"),
        (
            "Dead processors",
            faults.dead_processors,
            "whose routers go on",
        ),
        ("Unreachable", faults.unreachable, "messages dropped"),
        ("Lost", faults.lost, "messages inside dead routers"),
        ("Unsent", faults.unsent, "messages due from dead nodes"),
    ];
    let shown = counts.into_iter().filter(|&(_, count, _)| count > 0);
    let lines =
        Vec::from_iter(shown.map(|(name, count, unit)| {
            format!("{name:<20}{:>10} {unit}", Grouped(count).to_string())
        }));
    match lines.is_empty() {
        true => vec![paragraph("No fault occurred.")],
        false => lines,
    }
}

pub fn links(links: &[[u32; 2]]) -> String {
    let listed = links
        .iter()
        .take(MOST_LISTED)
        .map(|[a, b]| format!("{a}-{b}"));
    let more = (links.len() > MOST_LISTED).then(|| "...".into());
    format!("({})", Vec::from_iter(listed.chain(more)).join(", "))
}
