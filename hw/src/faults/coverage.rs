//! Which faults a machine can be built for. What it could not survive is refused here.

use super::Faults;

use crate::error::{require, within};
use crate::routing::Protection;
use crate::{Blocking, Error};

const MAX_BIT_ERROR_RATE: f64 = 0.1;
const MAX_CELL_FLITS: u32 = 64;
const MAX_SPARES: u32 = 7;
/// The spares' tables are registers, with an entry for every node.
const MAX_NODES_WITH_SPARES: u32 = 1024;

/// Completes `asked` with the size of a cell. A packet has `packet_words`, each of `word_cycles`.
pub(crate) fn protection(
    asked: Protection,
    (faults, nodes): (&Faults, u32),
    blocking: Blocking,
    [packet_words, word_cycles]: [u32; 2],
) -> Result<Protection, Error> {
    let (rate, spares) = (faults.bit_error_rate, asked.spares);
    let is_rate = (0.0..=MAX_BIT_ERROR_RATE).contains(&rate);
    let rates = format!("from 0 to {MAX_BIT_ERROR_RATE}");
    require(is_rate, "faults.bit_error_rate", rate, rates)?;
    within(1..=MAX_CELL_FLITS, "cell_flits", asked.cell_payload)?;
    require_switching(faults, blocking, spares)?;

    within(0..=MAX_SPARES, "spares", spares)?;
    let outages = faults.outage_times().len() as u32;
    let enough = format!("at least {outages}: one for each time at which links or nodes die");
    require(spares >= outages, "spares", spares, enough)?;
    let detects = "`true` with spares, since only a reliable link can tell that it is down";
    require(asked.is_reliable || spares == 0, "reliable", false, detects)?;
    let few = format!("at most {MAX_NODES_WITH_SPARES} with spares");
    require(
        spares == 0 || nodes <= MAX_NODES_WITH_SPARES,
        "nodes",
        nodes,
        few,
    )?;

    let cell_payload = match blocking {
        Blocking::Packets => packet_words,
        _ => asked.cell_payload,
    };
    let has_cells = asked.is_reliable && blocking != Blocking::Never;
    Ok(Protection {
        has_injection: rate > 0.0 || faults.cuts_links(),
        cell_payload,
        cell_cycles: u32::from(has_cells)
            * (cell_payload + Protection::FRAMING_BEATS)
            * word_cycles,
        ..asked
    })
}

fn require_switching(faults: &Faults, blocking: Blocking, spares: u32) -> Result<(), Error> {
    let links = Vec::from_iter(faults.links.iter().map(|link| link.at));
    let nodes = Vec::from_iter(faults.nodes.iter().map(|node| node.at));
    let drawn = Vec::from_iter((faults.random_links > 0).then_some(0));
    let keys = ["faults.links", "faults.nodes", "faults.random_links"];
    for (key, times) in keys.into_iter().zip([links, nodes, drawn]) {
        let (is_covered, expected) = match blocking {
            Blocking::Packets => continue,
            Blocking::Worms => (
                times.iter().all(|&at| at == 0),
                "without `at` under wormhole switching, since a failure in mid-run would cut a worm",
            ),
            Blocking::Never => (
                times.is_empty(),
                "left out with circuits, which have no other route",
            ),
        };
        require(is_covered, key, "set", expected)?;
    }
    match blocking {
        Blocking::Packets => Ok(()),
        Blocking::Worms => require(
            spares <= 1,
            "spares",
            spares,
            "0 or 1 under wormhole switching",
        ),
        Blocking::Never => require(spares == 0, "spares", spares, "0 with circuits"),
    }
}
