//! The defaults that runtimes change, and what they need of the network.

use super::keys;
use ocube_config::{Diagnostic, Result, Settings};
use ocube_hw::built_in::PACKET_BITS;
use ocube_hw::packet::WORD_BITS;
use ocube_runtime::MIN_PACKET_WORDS;

const CLOCK: &str = "25 MHz";

/// For any node that can run the runtime. `collections` is the length of a run of random objects.
pub fn settle(settings: &mut Settings, collections: u32) -> Result<()> {
    settings.imply(&keys::CLASSES, 2)?;
    settings.imply(&keys::CLOCK, CLOCK)?;
    let pattern @ ("objects" | "simula") = settings.word(&keys::PATTERN) else {
        return Ok(());
    };
    settings.imply(&keys::WARMUP, 0)?;
    settings.imply(&keys::COLLECTOR, true)?;
    if pattern == "simula" {
        settings.imply(&keys::MIGRATION, "none")?;
        settings.imply(&keys::LIMIT, "10 s")?;
    } else if settings.flag(&keys::COLLECTOR) {
        settings.imply(&keys::COLLECTIONS, collections)?;
    }
    fit_network(settings)
}

pub fn settle_hosted(settings: &mut Settings) -> Result<()> {
    settings.imply(&keys::MEMORY, "1 MiB")?;
    settle(settings, 20)
}

/// Refuses, whatever the traffic, a length of run that it would never reach.
pub fn require_collector(settings: &Settings) -> Result<()> {
    let (needs, cure) = match settings.word(&keys::PATTERN) {
        _ if settings.get(&keys::COLLECTIONS).is_none() => return Ok(()),
        "program" | "simula" | "trace" => return Ok(()),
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
    if settings.has_effect(&PACKET_BITS) && settings.count(&PACKET_BITS) < least_bits {
        let expected = format!("{least_bits} or more for objects");
        return Err(settings
            .refuse(&PACKET_BITS, &expected)
            .help("each of the runtime's frames must fit in one packet"));
    }
    Ok(())
}
