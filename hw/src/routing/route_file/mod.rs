//! `routing: table`: a relation that is read from a file, and walked before any router is built.

mod cells;
mod columns;
mod entry;
mod numbers;
mod routers;
mod routes;
mod rows;
mod verify;

use super::Routing;
use super::part::RoutingPart;
use crate::Topology;
use crate::keys::{NODES, ROUTING, VIRTUAL_CHANNELS, carries_flits};
use crate::packet::ADDRESS_BITS;
use crate::topology::built_in::{router_names, terminals};
use crate::topology::{MAX_CHANNELS, MAX_TABLE_NODES};
use entry::MOST_CHANNELS;
use ocube_config::{Diagnostic, Key, Kind, Result, Settings};
use routers::Routers;
use routes::Routes;
use std::sync::Arc;

static FILE: Key = Key::new("network.routing_file", Kind::File);
static ESCAPE_CHANNELS: Key = Key::new("network.escape_channels", Kind::Whole).or("0");

pub static TABLE: RoutingPart = RoutingPart::new("table", &[&FILE, &ESCAPE_CHANNELS], make);

fn make(settings: &Settings, topology: &Topology) -> Result<Routing> {
    let Some(path) = settings.file(&FILE) else {
        let title = "`network.routing: table` needs `network.routing_file`";
        return Err(Diagnostic::bad_input(title)
            .at(settings.place(&ROUTING), "which table?")
            .help("name a CSV file with the columns `router`, `destination` and `next`"));
    };
    let (nodes, terminals) = (settings.count(&NODES), terminals(settings));
    let graph = (1..=1 << ADDRESS_BITS)
        .contains(&nodes)
        .then(|| topology.core(nodes, &terminals).ok());
    let graph =
        (graph.flatten()).filter(|it| it.node_links().max(it.switch_links()) <= MAX_CHANNELS);
    let Some(graph) = graph else {
        // The plan refuses this topology with any routing, and knows which key to blame.
        return Ok(Routing::Ordered);
    };
    if graph.nodes() > MAX_TABLE_NODES {
        let expected = format!("those of at most {MAX_TABLE_NODES} routers with a routing table");
        return Err(settings.refuse(&NODES, &expected));
    }
    let routers = Routers::new((topology, graph), &terminals, router_names(settings)?);
    let (entries, unread) = rows::read(path, &routers)?;
    // A column that is left out, such as a misspelt `virtual_channel`, would change the routing.
    if let Some(problem) = unread.into_iter().next() {
        return Err(problem);
    }

    let mut routes = Routes::new(routers, entries)?;
    routes.escape_channels = settings.count(&ESCAPE_CHANNELS);
    let needed = routes.needed_channels;
    if routes.escape_channels >= needed {
        let expected = format!("less than {needed}, the virtual channels that the table names");
        return Err(settings.refuse(&ESCAPE_CHANNELS, &expected));
    }
    let count = settings.count_unless_auto(&VIRTUAL_CHANNELS);
    let count = count.unwrap_or(needed).clamp(1, MOST_CHANNELS);
    if let Some(entry) = routes.entries.iter().find(|it| it.channels_named() > count) {
        let expected = format!("`auto` or at least {needed}, for the routing table");
        let label = format!("this names virtual channel {}", entry.channels_named() - 1);
        return Err((settings.refuse(&VIRTUAL_CHANNELS, &expected)).at(&entry.place, label));
    }
    // The input-queued router shows a relation its spare channels as those that it named.
    let has_terminals = carries_flits(settings);
    let channels = if has_terminals { needed } else { count };
    routes.offers_a_choice = verify::all_arrive(&routes, channels, has_terminals)?;
    Ok(Routing::Custom(Arc::new(routes)))
}
