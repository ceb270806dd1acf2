//! The keys of the topologies that are built in, and what a report calls each.

use super::{Graph, OwnLink, Terminals, Topology, TopologyPart, edge_file};
use crate::keys::{NODES, SHAPE, TOPOLOGY, carries_flits, latency};
use crate::packet::ADDRESS_BITS;
use ocube_config::names::NodeNames;
use ocube_config::text::Grouped;
use ocube_config::{Diagnostic, Edge, Key, Kind, Result, Settings, Value};

use std::collections::BTreeMap;

const MAX_NODES: u32 = 1 << ADDRESS_BITS;
/// The link of a ring's node that leads a chord ahead.
const CHORD_LINK: u32 = 2;
/// The terminals on a router of the dragonfly that is built if no key gives its size.
const SMALL_DRAGONFLY: u32 = 2;

static BRANCHING: Key = Key::new("network.branching", Kind::Whole).or("4");
static CHORD: Key = Key::new("network.chord", Kind::WholeOrAuto).or("auto");
static RADIX: Key = Key::new("network.radix", Kind::Whole).or("2");
static EDGES: Key = Key::new("network.edges", Kind::Edges);
static EDGES_FILE: Key = Key::new("network.edges_file", Kind::File).replaces(&[&EDGES]);
static CONCENTRATION: Key = Key::new("network.concentration", Kind::Whole);
static TILE: Key = Key::new("network.tile", Kind::Shape).replaces(&[&CONCENTRATION]);
static SWITCHES: Key = Key::new("network.switches", Kind::Nodes);
static TERMINALS: Key =
    Key::new("network.terminals", Kind::Nodes).replaces(&[&CONCENTRATION, &SWITCHES]);
static SPAN_LATENCY: Key = Key::new("network.span_latency", Kind::Time);
static GROUP_SIZE: Key = Key::new("network.group_size", Kind::Whole);
static GLOBAL_LINKS: Key = Key::new("network.global_links", Kind::Whole);
static GLOBAL_LATENCY: Key = Key::new("network.global_latency", Kind::Time);

/// The keys that give a router other than one terminal.
pub static TERMINAL_KEYS: [&Key; 4] = [&CONCENTRATION, &TILE, &SWITCHES, &TERMINALS];

pub static CUBE: TopologyPart =
    TopologyPart::new("cube", &[&CONCENTRATION], |_| Ok(Topology::Cube));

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
    ..TopologyPart::new("ring", &[&CHORD, &CONCENTRATION], |settings| {
        let chord = settings.count_unless_auto(&CHORD);
        Ok(Topology::Ring { chord })
    })
};

pub static TORUS: TopologyPart =
    TopologyPart::new("torus", &[&SHAPE, &CONCENTRATION, &TILE], |settings| {
        grid(settings, true)
    });

pub static MESH: TopologyPart =
    TopologyPart::new("mesh", &[&SHAPE, &CONCENTRATION, &TILE], |settings| {
        grid(settings, false)
    });

pub static BUTTERFLY: TopologyPart = TopologyPart {
    describe,
    ignores_routing: true,
    ..TopologyPart::new("butterfly", &[&RADIX], |settings| {
        let radix = settings.count(&RADIX);
        Ok(Topology::Butterfly { radix })
    })
};

pub static FLY: TopologyPart = TopologyPart {
    name: "fly",
    make: |settings| {
        Ok(Topology::Fly {
            radix: settings.count(&RADIX),
        })
    },
    ..BUTTERFLY
};

pub static GRAPH: TopologyPart = TopologyPart {
    describe,
    ..TopologyPart::new(
        "graph",
        &[&EDGES, &EDGES_FILE, &CONCENTRATION, &SWITCHES, &TERMINALS],
        graph,
    )
};

pub static FAT_TREE: TopologyPart = TopologyPart {
    describe,
    ..TopologyPart::new("fat-tree", &[&BRANCHING], |settings| {
        let branching = settings.count(&BRANCHING);
        Ok(Topology::FatTree { branching })
    })
};

pub static FLATTENED_BUTTERFLY: TopologyPart = TopologyPart::new(
    "flattened-butterfly",
    &[&SHAPE, &CONCENTRATION, &TILE, &SPAN_LATENCY],
    flattened_butterfly,
);

pub static DRAGONFLY: TopologyPart = TopologyPart {
    describe,
    ..TopologyPart::new(
        "dragonfly",
        &[&CONCENTRATION, &GROUP_SIZE, &GLOBAL_LINKS, &GLOBAL_LATENCY],
        dragonfly,
    )
};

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

/// The links to which a graph's edges give a latency or width. An edge does so for both directions,
/// unless the other has an edge of its own that does.
pub fn own_links(settings: &Settings) -> Vec<OwnLink> {
    let mut links = BTreeMap::new();
    for is_reversed in [true, false] {
        for &Edge {
            ends: [a, b],
            latency,
            width,
            ..
        } in settings.edges()
        {
            let (from, to) = if is_reversed { (b, a) } else { (a, b) };
            if latency.or(width).is_some() {
                links.insert((from, to), OwnLink::new(from, to, latency, width));
            }
        }
    }
    links.into_values().collect()
}

fn routers_of(edges: &[Edge]) -> u32 {
    let highest = edges.iter().map(Edge::highest_node).max().unwrap_or(0);
    // So that the limit which the error names is the graph's own, lower one.
    highest.saturating_add(1).min(MAX_NODES)
}

fn imply_nodes(settings: &mut Settings, routers: u32) -> Result<()> {
    let nodes = match terminals(settings) {
        Terminals::At(routers) => routers.len() as u32,
        terminals => match terminals.concentration() {
            Some(each @ 1..) => routers.saturating_mul(each),
            _ => routers,
        },
    };
    settings.imply(&NODES, nodes)
}

fn shape(settings: &mut Settings) -> Result<Option<Vec<u32>>> {
    let Some(sides) = settings.counts(&SHAPE) else {
        return Ok(None);
    };
    let routers @ 1..=MAX_NODES = (sides.iter()).fold(1, |all, &it| u32::saturating_mul(all, it))
    else {
        let expected = format!("sides whose product is from 1 to {MAX_NODES}");
        return Err(settings.refuse(&SHAPE, &expected));
    };
    imply_nodes(settings, routers).map(|()| Some(sides))
}

fn grid(settings: &mut Settings, wraps: bool) -> Result<Topology> {
    let shape = match shape(settings)?.as_deref() {
        None => None,
        Some(&[columns, rows]) => Some([columns, rows]),
        Some(sides) => {
            return Ok(Topology::Lattice {
                sides: sides.into(),
                wraps,
            });
        }
    };
    Ok(if wraps {
        Topology::Torus { shape }
    } else {
        Topology::Mesh { shape }
    })
}

fn flattened_butterfly(settings: &mut Settings) -> Result<Topology> {
    let sides = match shape(settings)? {
        Some(sides) => sides,
        None => {
            let each = terminals(settings).concentration().unwrap_or(1).max(1);
            let routers = settings.count(&NODES) / each;
            if routers.isqrt().pow(2) != routers {
                let expected =
                    "a square number of routers' terminals, unless `shape` gives the sides";
                return Err(settings.refuse(&NODES, expected));
            }
            vec![routers.isqrt(); 2]
        }
    };
    let span_latency = latency(settings, &SPAN_LATENCY)?.unwrap_or(0);
    Ok(Topology::FlattenedButterfly {
        sides,
        span_latency,
    })
}

/// What is not given is that of the balanced dragonfly, whose routers have as many global links as
/// terminals, and whose groups have twice as many routers.
fn dragonfly(settings: &mut Settings) -> Result<Topology> {
    let given = |key| settings.is_set(key).then(|| settings.count(key));
    let holds_the_nodes =
        |&it: &u32| 2 * it * it * (2 * it * it + 1) >= settings.count(&NODES).min(MAX_NODES);
    let for_the_nodes = (1..)
        .find(holds_the_nodes)
        .filter(|_| settings.is_users(&NODES));
    let each = given(&CONCENTRATION)
        .or(given(&GLOBAL_LINKS))
        .or(given(&GROUP_SIZE).map(|size| size.div_ceil(2)))
        .or(for_the_nodes)
        .unwrap_or(SMALL_DRAGONFLY);
    if carries_flits(settings) {
        settings.imply(&CONCENTRATION, each.max(1))?;
    }
    settings.imply(&GROUP_SIZE, each.saturating_mul(2))?;
    settings.imply(&GLOBAL_LINKS, each)?;
    let [group_size, global_links] = [&GROUP_SIZE, &GLOBAL_LINKS].map(|it| settings.count(it));
    let groups = group_size.saturating_mul(global_links).saturating_add(1);
    imply_nodes(settings, groups.saturating_mul(group_size).max(1))?;
    let in_group = group_size.saturating_mul(terminals(settings).concentration().unwrap_or(1));
    let (nodes, most) = (settings.count(&NODES), groups.saturating_mul(in_group));
    if most > 0 && (!nodes.is_multiple_of(in_group) || nodes > most) {
        let expected = format!(
            "a multiple of the {in_group} nodes of a group, up to {most} for {groups} groups"
        );
        return Err(settings.refuse(&NODES, &expected));
    }
    let global_latency = latency(settings, &GLOBAL_LATENCY)?.unwrap_or(1);
    Ok(Topology::Dragonfly {
        group_size,
        global_links,
        global_latency,
    })
}

fn graph(settings: &mut Settings) -> Result<Topology> {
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

/// The plan sees only the terminals that these keys give, and would blame another key.
fn check_terminals(settings: &Settings, routers: u32, is_input_queued: bool) -> Result<()> {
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
        let each = settings.within(&CONCENTRATION, 1..=super::MAX_CHANNELS)?;
        let is_even = each > 1 && !settings.is_set(&SWITCHES);
        if is_even && settings.is_users(&NODES) && settings.count(&NODES) != routers * each {
            let expected = format!("{}, or {each} on each of {routers} routers", routers * each);
            return Err(settings.refuse(&NODES, &expected));
        }
    }
    Ok(())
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

fn describe(topology: &Topology, graph: &dyn Graph) -> Option<String> {
    Some(match topology {
        Topology::Tree { branching } => format!("{branching}-ary tree"),
        Topology::FatTree { branching } => format!("{branching}-ary fat tree"),
        Topology::Butterfly { radix } | Topology::Fly { radix } => {
            format!("radix-{radix} butterfly")
        }
        Topology::Dragonfly { group_size, .. } => {
            format!(
                "dragonfly of {} groups of {group_size}",
                graph.nodes() / group_size
            )
        }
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
