//! The keys that give a graph its edges.

use super::terminals::{check_terminals, imply_nodes, routers_of, terminals};
use crate::keys::{TOPOLOGY, carries_flits};
use crate::topology::{OwnLink, Terminals, Topology, edge_file};
use ocube_config::names::NodeNames;
use ocube_config::{Diagnostic, Key, Kind, Result, Settings, Value};
use std::collections::BTreeMap;

pub(super) static EDGES: Key = Key::new("network.edges", Kind::Edges);
pub(super) static EDGES_FILE: Key = Key::new("network.edges_file", Kind::File).replaces(&[&EDGES]);

pub(super) fn graph(settings: &mut Settings) -> Result<Topology> {
    let is_input_queued = carries_flits(settings);
    let mut list = match (settings.get(&EDGES), settings.file(&EDGES_FILE)) {
        (Some(Value::Edges(edges)), _) => edge_file::EdgeList {
            edges: edges.clone(),
            ..Default::default()
        },
        (_, Some(path)) => edge_file::read(edge_file::open(path)?, is_input_queued)?,
        _ => {
            let title = "`network.topology: graph` needs `network.edges` or `network.edges_file`";
            return Err(Diagnostic::bad_input(title)
                .at(settings.place(&TOPOLOGY), "which nodes are linked?")
                .help("write `edges: [[0, 1], [1, 2]]`, or name a CSV file with one edge a line"));
        }
    };
    if is_input_queued {
        let uneven = edge_file::compare(&list.edges)?;
        // In `edges`, a second entry can only be meant for the other direction.
        (list.warnings).extend(uneven.filter(|_| settings.is_set(&EDGES_FILE)));
    }
    let routers = routers_of(&list.edges);
    let ends = list.edges.iter().map(|it| it.ends).collect();
    check_terminals(settings, routers, is_input_queued).map_err(|error| {
        (list.renumbering.iter()).fold(error, |error, it| error.note(it.title()))
    })?;

    // The terminals follow from the edges, and the names of the nodes from the terminals.
    settings.keep_edges(list.edges.clone(), NodeNames::new());
    let terminals = terminals(settings);
    let first_terminal = |(name, router): (_, u32)| match &terminals {
        Terminals::At(routers) => Some((name, routers.iter().position(|&it| it == router)? as u32)),
        each => Some((name, router * each.concentration()?)),
    };
    let names = list.names.into_iter().filter_map(first_terminal).collect();
    settings.keep_edges(list.edges, names);
    let renumbering = list.renumbering.map(|it| match terminals {
        Terminals::Each(1) => it,
        _ => it.help(
            "`switches`, `terminals` and routing tables use these numbers, which are the routers'; \
             traffic and reports number the terminals",
        ),
    });
    settings.warn(list.warnings.into_iter().chain(renumbering));
    imply_nodes(settings, routers)?;
    Ok(Topology::Graph { edges: ends })
}

/// The links to which a graph's edges give a latency or width. An edge does so for both directions,
/// unless the other has an edge of its own that does.
pub fn own_links(settings: &Settings) -> Vec<OwnLink> {
    let mut links = BTreeMap::new();
    for is_reversed in [true, false] {
        for edge in settings.edges().iter().filter(|it| it.has_own_link()) {
            let [a, b] = edge.ends;
            let (from, to) = if is_reversed { (b, a) } else { (a, b) };
            links.insert((from, to), OwnLink::new(from, to, edge.latency, edge.width));
        }
    }
    links.into_values().collect()
}

/// The names that an edge list gives its routers. The settings keep only those of nodes.
pub(crate) fn router_names(settings: &Settings) -> Result<NodeNames> {
    let Some(edge) = (settings.edges().first()).filter(|_| settings.is_set(&EDGES_FILE)) else {
        return Ok(NodeNames::new());
    };
    let mut file = edge.place.clone();
    file.span = 0..file.source.text.len();
    Ok(edge_file::read(file, false)?.names)
}

/// The key that has given a graph its edges, if one has.
pub fn key_of_edges(settings: &Settings) -> Option<&'static Key> {
    [&EDGES, &EDGES_FILE]
        .into_iter()
        .find(|key| settings.has_effect(key) && settings.is_set(key))
}
