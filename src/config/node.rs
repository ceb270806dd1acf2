//! What follows from nodes that compute: hosted ones and processors.

use super::keys;
use super::settings::Settings;
use crate::diagnostic::{Diagnostic, Result};
use ocube_hw::packet::WORD_BITS;
use ocube_runtime::MIN_PACKET_WORDS;

const CLOCK: &str = "25 MHz";

/// Settles the defaults that such nodes change, and refuses what they cannot work with.
pub fn settle(settings: &mut Settings) -> Result<()> {
    match (
        settings.word(&keys::NODE_KIND),
        settings.word(&keys::PATTERN),
    ) {
        (_, "program") => settings.imply(&keys::NODE_KIND, "processor")?,
        ("hosted" | "processor", _) => settings.imply(&keys::PATTERN, "objects")?,
        (_, "objects") => settings.imply(&keys::NODE_KIND, "hosted")?,
        _ => {}
    }
    match_nodes_and_traffic(settings)?;
    let kind = settings.word(&keys::NODE_KIND);
    if matches!(kind, "hosted" | "processor") {
        settings.imply(&keys::CLASSES, 2)?;
        settings.imply(&keys::CLOCK, CLOCK)?;
    }
    if settings.word(&keys::PATTERN) == "objects" {
        settings.imply(&keys::WARMUP, 0)?;
        settings.imply(&keys::COLLECTOR, true)?;
        if settings.flag(&keys::COLLECTOR) {
            settings.imply(&keys::COLLECTIONS, if kind == "hosted" { 20 } else { 5 })?;
        }
        // A core takes ten times as long over each step as a hosted node does by default.
        if kind == "processor" {
            settings.imply(&keys::SLICE_MEAN, "1.67 ms")?;
            settings.imply(&keys::SLICE_SD, "800 us")?;
        }
        fit_network(settings)?;
    }
    require_collector(settings)
}

fn match_nodes_and_traffic(settings: &Settings) -> Result<()> {
    let (kind, pattern) = (
        settings.word(&keys::NODE_KIND),
        settings.word(&keys::PATTERN),
    );
    let (label, help) = match (kind, pattern) {
        ("hosted" | "processor", "objects") | ("processor", "program") => return Ok(()),
        (_, "program") => (
            "only a processor runs a program",
            "set `node.kind: processor`",
        ),
        ("hosted", _) => (
            "hosted nodes run only objects",
            "set `traffic.pattern: objects`, or `node.kind: port`",
        ),
        ("processor", _) => (
            "processors run only objects or a program",
            "set `traffic.pattern` to `objects` or `program`, or `node.kind: port`",
        ),
        (_, "objects") => (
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
        "program" => return Ok(()),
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
            .refuse(&keys::CLASSES, "2 for objects")
            .help("their answers travel on channels of their own, so set `network.classes: 2`"));
    }
    let least_bits = MIN_PACKET_WORDS as u32 * WORD_BITS;
    if settings.has_effect(&keys::PACKET_BITS) && settings.count(&keys::PACKET_BITS) < least_bits {
        let expected = format!("{least_bits} or more for objects");
        return Err(settings
            .refuse(&keys::PACKET_BITS, &expected)
            .help("each of the runtime's frames must fit in one packet"));
    }
    Ok(())
}
