//! The keys that attach nodes to routers.

use super::MAX_NODES;
use crate::keys::NODES;
use crate::topology::{MAX_CHANNELS, Terminals};
use ocube_config::{Edge, Key, Kind, Result, Settings};

pub(super) static CONCENTRATION: Key = Key::new("network.concentration", Kind::Whole);
pub(super) static TILE: Key = Key::new("network.tile", Kind::Shape).replaces(&[&CONCENTRATION]);
pub(super) static SWITCHES: Key = Key::new("network.switches", Kind::Nodes);
pub(super) static TERMINALS: Key =
    Key::new("network.terminals", Kind::Nodes).replaces(&[&CONCENTRATION, &SWITCHES]);

/// The keys that give a router other than one terminal.
pub static TERMINAL_KEYS: [&Key; 4] = [&CONCENTRATION, &TILE, &SWITCHES, &TERMINALS];

/// Which router each node is attached to, once the topology has been made.
pub fn terminals(settings: &Settings) -> Terminals {
    let list = |key| settings.counts(key).filter(|_| settings.has_effect(key));
    let is_given = settings.is_set(&CONCENTRATION) && settings.has_effect(&CONCENTRATION);
    let each = if is_given {
        settings.count(&CONCENTRATION)
    } else {
        1
    };
    if let Some(switches) = list(&SWITCHES) {
        let routers = (0..routers_of(settings.edges())).filter(|it| !switches.contains(it));
        let nodes = routers.flat_map(|router| std::iter::repeat_n(router, each as usize));
        // One too many is enough for the plan to refuse.
        return Terminals::At(nodes.take(MAX_NODES as usize + 1).collect());
    }
    let given = list(&TILE)
        .map(Terminals::Tiles)
        .or(list(&TERMINALS).map(Terminals::At));
    given.unwrap_or(Terminals::Each(each))
}

pub(super) fn routers_of(edges: &[Edge]) -> u32 {
    let highest = edges.iter().map(Edge::highest_node).max().unwrap_or(0);
    // So that the limit which the error names is the graph's own, lower one.
    highest.saturating_add(1).min(MAX_NODES)
}

pub(super) fn imply_nodes(settings: &mut Settings, routers: u32) -> Result<()> {
    let nodes = match terminals(settings) {
        Terminals::At(routers) => routers.len() as u32,
        terminals => match terminals.concentration() {
            Some(each @ 1..) => routers.saturating_mul(each),
            _ => routers,
        },
    };
    settings.imply(&NODES, nodes)
}

/// The plan sees only the terminals that these keys give, and would blame another key.
pub(super) fn check_terminals(
    settings: &Settings,
    routers: u32,
    is_input_queued: bool,
) -> Result<()> {
    let last = routers - 1;
    if let Some(switches) = settings.counts(&SWITCHES) {
        if !is_input_queued {
            let expected = "left out unless `network.router` is `input-queued`";
            return Err(settings.refuse(&SWITCHES, expected));
        } else if switches.iter().any(|&it| it > last)
            || (0..routers).all(|it| switches.contains(&it))
        {
            let expected = format!("some, but not all, of the routers 0 to {last}");
            return Err(settings.refuse(&SWITCHES, &expected));
        }
    }
    if (settings.counts(&TERMINALS).iter().flatten()).any(|&it| it > last) {
        return Err(settings.refuse(&TERMINALS, &format!("among the routers 0 to {last}")));
    }
    if settings.is_set(&CONCENTRATION) {
        let each = settings.within(&CONCENTRATION, 1..=MAX_CHANNELS)?;
        let is_even = each > 1 && !settings.is_set(&SWITCHES);
        if is_even && settings.is_users(&NODES) && settings.count(&NODES) != routers * each {
            let expected = format!("{}, or {each} on each of {routers} routers", routers * each);
            return Err(settings.refuse(&NODES, &expected));
        }
    }
    Ok(())
}
