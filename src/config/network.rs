//! Turns the `network` keys into a plan, or points at the value to blame.

use super::edges::{self, Edge};
use super::keys::{self, Key};
use super::names::NodeNames;
use super::settings::Settings;
use super::value::Value;
use super::{clock, node, paths};
use crate::diagnostic::{Diagnostic, Result};
use ocube_hw::packet::ADDRESS_BITS;
use ocube_hw::{Collector, Error, Network, NodeKind, Plan, Priority, Routing, Switching, Topology};

const MAX_NODES: u32 = 1 << ADDRESS_BITS;

/// The messages that a processor of the thesis's S-cube can queue.
const CIRCUIT_SOURCE_QUEUE: u32 = 4;

/// Also settles the defaults that follow from other keys.
pub fn plan(settings: &mut Settings) -> Result<(Plan, NodeNames)> {
    let mut warnings = Vec::new();
    let (edges, names) = edges(settings, &mut warnings)?.unzip();
    let names = names.unwrap_or_default();
    settings.warn(warnings);
    if let Some(nodes) = implied_nodes(settings, edges.as_deref())? {
        settings.imply(&keys::NODES, nodes)?;
    }
    if settings.word(&keys::SWITCHING) == "circuit" {
        settings.imply(&keys::SOURCE_QUEUE, CIRCUIT_SOURCE_QUEUE)?;
    }
    let edges = edges.unwrap_or_default();
    let plan = |network: &Network| (network.plan()).map_err(|error| blame(error, settings, &edges));
    let mut network = network(settings, &edges);
    let without_collector = plan(&network)?;
    if !settings.flag(&keys::COLLECTOR) {
        return Ok((without_collector, names));
    }
    // The pause needs the clock, which follows only from a network that is known to be valid.
    let clock_hz = clock::hz(settings, &network)?;
    let pause = clock::register_cycles(settings, &keys::PAUSE, 0, clock_hz)?;
    network.collector = Some(Collector::new(pause.round() as u32));
    Ok((plan(&network)?, names))
}

/// For networks that can be built, but are probably not what was meant.
pub fn warnings(settings: &Settings, plan: &Plan) -> Vec<Diagnostic> {
    let (routing, topology) = (
        settings.word(&keys::ROUTING),
        settings.word(&keys::TOPOLOGY),
    );
    let (count, needed) = (plan.virtual_channels(), plan.needed_channels());
    let mut warnings = Vec::new();
    if count < needed {
        let consequence = match plan.is_safe_by_design() {
            true => "with none to spare for adapting, packets keep to the ordered path",
            false => "with fewer, the network can deadlock",
        };
        let title =
            format!("`{routing}` routing on this {topology} needs {needed} virtual channels");
        warnings.push(
            Diagnostic::bad_input(title)
                .at(settings.place(&keys::VIRTUAL_CHANNELS), consequence)
                .help(format!(
                    "set `network.virtual_channels` to `auto` or {needed}"
                )),
        );
    }
    if matches!(topology, "tree" | "butterfly")
        && routing != "ordered"
        && settings.is_users(&keys::ROUTING)
    {
        let title = format!("`network.routing` has no effect with `network.topology: {topology}`");
        let label = "there is only one path between two nodes";
        warnings.push(Diagnostic::bad_input(title).at(settings.place(&keys::ROUTING), label));
    }
    warnings
}

/// `None` unless the topology is a graph.
fn edges(
    settings: &Settings,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Option<(Vec<Edge>, NodeNames)>> {
    match (settings.get(&keys::EDGES), settings.file(&keys::EDGES_FILE)) {
        _ if !settings.has_effect(&keys::EDGES) => Ok(None),
        (Some(Value::Edges(edges)), _) => Ok(Some((edges.clone(), NodeNames::new()))),
        (_, Some(path)) => edges::file::read(path, warnings).map(Some),
        _ => Err(Diagnostic::bad_input(
            "`network.topology: graph` needs `network.edges` or `network.edges_file`",
        )
        .at(settings.place(&keys::TOPOLOGY), "which nodes are linked?")
        .help("write `edges: [[0, 1], [1, 2]]`, or name a CSV file with one edge a line")),
    }
}

fn implied_nodes(settings: &Settings, edges: Option<&[Edge]>) -> Result<Option<u32>> {
    if let Some(edges) = edges {
        let highest = edges.iter().map(Edge::highest_node).max().unwrap_or(0);
        // So that the limit which the error names is the graph's own, lower one.
        return Ok(Some(highest.saturating_add(1).min(MAX_NODES)));
    }
    match shape(settings).map(|[columns, rows]| columns.saturating_mul(rows)) {
        nodes @ (None | Some(1..=MAX_NODES)) => Ok(nodes),
        _ => {
            let expected = format!("columns and rows whose product is from 1 to {MAX_NODES}");
            Err(settings.refuse(&keys::SHAPE, &expected))
        }
    }
}

fn shape(settings: &Settings) -> Option<[u32; 2]> {
    let sides = settings
        .counts(&keys::SHAPE)
        .filter(|_| settings.has_effect(&keys::SHAPE));
    sides?.try_into().ok()
}

fn network(settings: &Settings, edges: &[Edge]) -> Network {
    let unless_auto =
        |key| matches!(settings.get(key), Some(Value::Whole(_))).then(|| settings.count(key));
    let unknown =
        |key: &Key| -> ! { unreachable!("`{}: {}` has no meaning", key.path, settings.word(key)) };
    let mut network = Network::default();
    network.topology = match settings.word(&keys::TOPOLOGY) {
        "cube" => Topology::Cube,
        "tree" => Topology::Tree {
            branching: settings.count(&keys::BRANCHING),
        },
        "ring" => Topology::Ring {
            chord: unless_auto(&keys::CHORD),
        },
        "torus" => Topology::Torus {
            shape: shape(settings),
        },
        "mesh" => Topology::Mesh {
            shape: shape(settings),
        },
        "butterfly" => Topology::Butterfly {
            radix: settings.count(&keys::RADIX),
        },
        "graph" => Topology::Graph {
            edges: edges.iter().map(|edge| edge.ends).collect(),
        },
        _ => unknown(&keys::TOPOLOGY),
    };
    network.routing = match settings.word(&keys::ROUTING) {
        "ordered" => Routing::Ordered,
        "adaptive" => Routing::Adaptive,
        "escape" => Routing::Escape,
        _ => unknown(&keys::ROUTING),
    };
    network.switching = match settings.word(&keys::SWITCHING) {
        "store-forward" => Switching::StoreForward,
        "cut-through" => Switching::CutThrough,
        "wormhole" => Switching::Wormhole,
        "circuit" => Switching::Circuit,
        _ => unknown(&keys::SWITCHING),
    };
    network.priority = match settings.word(&keys::PRIORITY) {
        "length" => Priority::Length,
        "age" => Priority::Age,
        _ => unknown(&keys::PRIORITY),
    };
    if let Some(generator) = node::generator(settings) {
        network.node = NodeKind::Generator(generator);
    }
    network.virtual_channels = unless_auto(&keys::VIRTUAL_CHANNELS);
    for (field, key) in [
        (&mut network.nodes, &keys::NODES),
        (&mut network.link_width, &keys::LINK_WIDTH),
        (&mut network.packet_bits, &keys::PACKET_BITS),
        (&mut network.queue, &keys::QUEUE),
        (&mut network.input_buffer, &keys::INPUT_BUFFER),
        (&mut network.queue_words, &keys::QUEUE_WORDS),
        (&mut network.ram_width, &keys::RAM_WIDTH),
        (&mut network.source_queue, &keys::SOURCE_QUEUE),
        (&mut network.classes, &keys::CLASSES),
    ] {
        // `show` leaves out a key without effect, and must still give the same machine.
        if settings.has_effect(key) {
            *field = settings.count(key);
        }
    }
    network
}

/// `edges` are those that an error of the graph refers to.
pub fn blame(error: Error, settings: &Settings, edges: &[Edge]) -> Diagnostic {
    let highest = edges.iter().max_by_key(|edge| edge.highest_node());
    match (&error, highest) {
        (
            Error::Parameter {
                name: "nodes",
                expected,
                ..
            },
            Some(edge),
        ) if !settings.is_users(&keys::NODES) => {
            Diagnostic::bad_input(format!("there can be no node {}", edge.highest_node())).at(
                &edge.place,
                format!("the number of nodes must be {expected}"),
            )
        }
        (Error::Parameter { name, expected, .. }, _) => {
            let key = paths::key(name).or(paths::key(&format!("network.{name}")));
            match key.filter(|key| settings.get(key).is_some()) {
                Some(key) => settings.refuse(key, expected),
                None => Diagnostic::bad_input(error),
            }
        }
        (
            Error::Edges {
                edge: Some(index), ..
            },
            _,
        ) => Diagnostic::bad_input(&error).at(&edges[*index].place, "this edge"),
        (Error::Edges { .. }, _) => {
            let key = settings
                .get(&keys::EDGES)
                .map_or(&keys::EDGES_FILE, |_| &keys::EDGES);
            let last = settings.count(&keys::NODES) - 1;
            Diagnostic::bad_input(error)
                .at(settings.place(key), "these edges")
                .help(format!(
                    "nodes are numbered from 0, so the edges must join all of 0 to {last}"
                ))
        }
        _ => Diagnostic::bad_input(error),
    }
}
