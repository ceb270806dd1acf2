//! Says what a core waits for, from its devices and from what its library has noted.

use super::cpus::Cpus;
use ocube_engine::Engine;

/// A ring with more words than this has no room for a part.
const RING_ROOM: u32 = 252;

/// The events, by their bits.
const EVENTS: [(u32, &str); 5] = [
    (0x03, "a message"),
    (0x0c, "its message to leave"),
    (0x30, "the signal tree"),
    (0x40, "its timer"),
    (0x80, "another core to wake it"),
];

/// As a predicate. `None` if nothing shows that it waits.
pub(super) fn describe(cpus: Cpus, engine: &dyn Engine, node: u32) -> Option<String> {
    let read = |path: &str| cpus.read(engine, node, path);
    // A node has one note, which its first core writes as it waits.
    let is_first = node == cpus.node_of(node);
    let mut clauses = if is_first {
        cpus.notes(engine, node)
    } else {
        Vec::new()
    };
    clauses.extend((0..cpus.classes).filter_map(|class| blocked_send(cpus, engine, node, class)));
    if !clauses.is_empty() {
        return Some(clauses.join(", and "));
    }
    if read("waiting") | read("sleeping") == 0 {
        return None;
    }
    if read("printer.is_whole") == 1 {
        return Some("waits for the console".into());
    }
    if read("activity.is_polling") == 1 {
        let is_deaf = cpus.classes > 0
            && (0..cpus.classes).all(|class| has_no_ring(cpus, engine, node, class));
        let deaf = if is_deaf {
            ", but has placed no ring"
        } else {
            ""
        };
        return Some(format!("polls for a message or another event{deaf}"));
    }
    let mask = read("interrupt_mask") * read("core.control.is_unmasked");
    let events = EVENTS.iter().filter(|it| it.0 & mask != 0).map(|it| it.1);
    Some(match Vec::from_iter(events).join(" or ") {
        events if events.is_empty() => "sleeps with every interrupt masked".into(),
        events => format!("sleeps, and waits for {events}"),
    })
}

fn has_no_ring(cpus: Cpus, engine: &dyn Engine, node: u32, class: u32) -> bool {
    cpus.read(engine, node, &format!("dma_{class}.storing")) == 0
}

/// Only where every node is a processor are instances addresses.
fn blocked_send(cpus: Cpus, engine: &dyn Engine, node: u32, class: u32) -> Option<String> {
    let dma = |node, name| cpus.read(engine, node, &format!("dma_{class}.{name}"));
    let waits =
        cpus.read(engine, node, "waiting") == 1 || cpus.is_refused_a_send(engine, node, class);
    if dma(node, "valid") == 0 || !waits {
        return None;
    }
    let to = cpus.read(engine, node, &format!("class_{class}_out_tdest"));
    let filled = || dma(to, "head").wrapping_sub(dma(to, "tail")) % 256 + dma(to, "words");
    let cause = match () {
        () if !cpus.are_all_nodes => "",
        () if has_no_ring(cpus, engine, to, class) => ", which has placed no ring",
        () if filled() > RING_ROOM => ", whose ring is full",
        () => ", behind other traffic",
    };
    Some(format!("is sending to node {to}{cause}"))
}
