//! The keys of the topologies that are built in, and what a report calls each.

use super::{Graph, Topology, TopologyPart, edge_file};
use crate::keys::{NODES, SHAPE, TOPOLOGY};
use crate::packet::ADDRESS_BITS;
use ocube_config::names::NodeNames;
use ocube_config::text::Grouped;
use ocube_config::{Diagnostic, Edge, Key, Kind, Result, Settings, Value};

const MAX_NODES: u32 = 1 << ADDRESS_BITS;

/// The link of a ring's node that leads a chord ahead.
const CHORD_LINK: u32 = 2;

static BRANCHING: Key = Key::new("network.branching", Kind::Whole).or("4");
static CHORD: Key = Key::new("network.chord", Kind::WholeOrAuto).or("auto");
static RADIX: Key = Key::new("network.radix", Kind::Whole).or("2");
static EDGES: Key = Key::new("network.edges", Kind::Edges);
static EDGES_FILE: Key = Key::new("network.edges_file", Kind::File).replaces(&[&EDGES]);

pub static CUBE: TopologyPart = TopologyPart::new("cube", &[], |_| Ok(Topology::Cube));

pub static TREE: TopologyPart = TopologyPart {
    describe,
    ignores_routing: true,
    ..TopologyPart::new("tree", &[&BRANCHING], |settings| {
        let branching = settings.count(&BRANCHING);
        Ok(Topology::Tree { branching })
    })
};

pub static RING: TopologyPart = TopologyPart {
    describe,
    ..TopologyPart::new("ring", &[&CHORD], |settings| {
        let chord = settings.count_unless_auto(&CHORD);
        Ok(Topology::Ring { chord })
    })
};

pub static TORUS: TopologyPart = TopologyPart::new("torus", &[&SHAPE], |settings| {
    shape(settings).map(|shape| Topology::Torus { shape })
});

pub static MESH: TopologyPart = TopologyPart::new("mesh", &[&SHAPE], |settings| {
    shape(settings).map(|shape| Topology::Mesh { shape })
});

pub static BUTTERFLY: TopologyPart = TopologyPart {
    describe,
    ignores_routing: true,
    ..TopologyPart::new("butterfly", &[&RADIX], |settings| {
        let radix = settings.count(&RADIX);
        Ok(Topology::Butterfly { radix })
    })
};

pub static GRAPH: TopologyPart = TopologyPart {
    describe,
    ..TopologyPart::new("graph", &[&EDGES, &EDGES_FILE], graph)
};

fn shape(settings: &mut Settings) -> Result<Option<[u32; 2]>> {
    let Some(&[columns, rows]) = settings.counts(&SHAPE).as_deref() else {
        return Ok(None);
    };
    let nodes @ 1..=MAX_NODES = columns.saturating_mul(rows) else {
        let expected = format!("columns and rows whose product is from 1 to {MAX_NODES}");
        return Err(settings.refuse(&SHAPE, &expected));
    };
    settings.imply(&NODES, nodes)?;
    Ok(Some([columns, rows]))
}

fn graph(settings: &mut Settings) -> Result<Topology> {
    let mut warnings = Vec::new();
    let (edges, names) = match (settings.get(&EDGES), settings.file(&EDGES_FILE)) {
        (Some(Value::Edges(edges)), _) => (edges.clone(), NodeNames::new()),
        (_, Some(path)) => edge_file::read(path, &mut warnings)?,
        _ => {
            let title = "`network.topology: graph` needs `network.edges` or `network.edges_file`";
            return Err(Diagnostic::bad_input(title)
                .at(settings.place(&TOPOLOGY), "which nodes are linked?")
                .help("write `edges: [[0, 1], [1, 2]]`, or name a CSV file with one edge a line"));
        }
    };
    settings.warn(warnings);
    let highest = edges.iter().map(Edge::highest_node).max().unwrap_or(0);
    // So that the limit which the error names is the graph's own, lower one.
    settings.imply(&NODES, highest.saturating_add(1).min(MAX_NODES))?;
    let ends = edges.iter().map(|edge| edge.ends).collect();
    settings.keep_edges(edges, names);
    Ok(Topology::Graph { edges: ends })
}

/// The key that has given a graph its edges, if one has.
pub fn key_of_edges(settings: &Settings) -> Option<&'static Key> {
    [&EDGES, &EDGES_FILE]
        .into_iter()
        .find(|key| settings.has_effect(key) && settings.is_set(key))
}

fn describe(topology: &Topology, graph: &dyn Graph) -> Option<String> {
    Some(match topology {
        Topology::Tree { branching } => format!("{branching}-ary tree"),
        Topology::Butterfly { radix } => format!("radix-{radix} butterfly"),
        Topology::Ring { .. } if graph.node_links() > CHORD_LINK => {
            let chord = graph.far_end(0, CHORD_LINK).map_or(0, |end| end.router);
            format!("ring with chords of {chord}")
        }
        Topology::Graph { .. } => {
            let ends = (0..graph.nodes()).map(|node| graph.existing_links(node).count_ones());
            format!("graph of {} links", Grouped((ends.sum::<u32>() / 2).into()))
        }
        _ => return None,
    })
}
