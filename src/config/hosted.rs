//! What follows from hosted nodes, which run objects and nothing else.

use super::keys;
use super::settings::Settings;
use crate::diagnostic::{Diagnostic, Result};
use ocube_hw::packet::WORD_BITS;
use ocube_runtime::MIN_PACKET_WORDS;

const CLOCK: &str = "25 MHz";
const COLLECTIONS: u32 = 20;

/// Settles the defaults that hosted nodes change, and refuses what they cannot work with.
pub fn settle(settings: &mut Settings) -> Result<()> {
    if settings.word(&keys::NODE_KIND) == "hosted" {
        settings.imply(&keys::PATTERN, "objects")?;
    }
    if settings.word(&keys::PATTERN) == "objects" {
        settings.imply(&keys::NODE_KIND, "hosted")?;
        settings.imply(&keys::CLASSES, 2)?;
        settings.imply(&keys::CLOCK, CLOCK)?;
        settings.imply(&keys::WARMUP, 0)?;
        settings.imply(&keys::COLLECTOR, true)?;
        if settings.flag(&keys::COLLECTOR) {
            settings.imply(&keys::COLLECTIONS, COLLECTIONS)?;
        }
    }
    match_nodes_and_traffic(settings)?;
    require_collector(settings)?;
    match settings.word(&keys::NODE_KIND) {
        "hosted" => fit_network(settings),
        _ => Ok(()),
    }
}

fn match_nodes_and_traffic(settings: &Settings) -> Result<()> {
    let (kind, pattern) = (
        settings.word(&keys::NODE_KIND),
        settings.word(&keys::PATTERN),
    );
    let (label, help) = match (kind == "hosted", pattern == "objects") {
        (true, false) => (
            "hosted nodes run only objects",
            "set `traffic.pattern: objects`, or `node.kind: port`",
        ),
        (false, true) => (
            "a port runs no objects",
            "set `node.kind: hosted`, or another `traffic.pattern`, such as `uniform`",
        ),
        _ => return Ok(()),
    };
    let title = format!("`node.kind: {kind}` does not go with `traffic.pattern: {pattern}`");
    Err(Diagnostic::bad_input(title)
        .at(settings.place(&keys::NODE_KIND), label)
        .at(settings.place(&keys::PATTERN), "the traffic is chosen here")
        .help(help))
}

fn require_collector(settings: &Settings) -> Result<()> {
    let (needs, cure) = match settings.word(&keys::PATTERN) {
        _ if settings.get(&keys::COLLECTIONS).is_none() => return Ok(()),
        "objects" if settings.flag(&keys::COLLECTOR) => return Ok(()),
        "objects" => ("a collector", "collector.enabled: true"),
        _ => ("objects to collect", "traffic.pattern: objects"),
    };
    Err(
        Diagnostic::bad_input(format!("`run.collections` needs {needs}"))
            .at(
                settings.place(&keys::COLLECTIONS),
                "no collection would ever end",
            )
            .help(format!("set `{cure}`, or give `run.measure` in its place")),
    )
}

fn fit_network(settings: &Settings) -> Result<()> {
    if settings.whole(&keys::CLASSES) != 2 {
        return Err(settings
            .refuse(&keys::CLASSES, "2 for hosted nodes")
            .help("their answers travel on channels of their own, so set `network.classes: 2`"));
    }
    let least_bits = MIN_PACKET_WORDS as u32 * WORD_BITS;
    if settings.has_effect(&keys::PACKET_BITS) && settings.count(&keys::PACKET_BITS) < least_bits {
        let expected = format!("{least_bits} or more for hosted nodes");
        return Err(settings
            .refuse(&keys::PACKET_BITS, &expected)
            .help("each of the runtime's frames must fit in one packet"));
    }
    Ok(())
}
