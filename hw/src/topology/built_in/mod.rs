//! The keys of the topologies that are built in, and what a report calls each.

mod edges;
mod terminals;

pub(crate) use edges::router_names;
pub use edges::{key_of_edges, own_links};
pub use terminals::{TERMINAL_KEYS, terminals};

use super::{Graph, Topology, TopologyPart};
use crate::keys::{NODES, SHAPE, carries_flits, latency};
use crate::packet::ADDRESS_BITS;
use edges::{EDGES, EDGES_FILE, graph};
use ocube_config::text::Grouped;
use ocube_config::{Key, Kind, Result, Settings};
use terminals::{CONCENTRATION, SWITCHES, TERMINALS, TILE, imply_nodes};

const MAX_NODES: u32 = 1 << ADDRESS_BITS;
/// The link of a ring's node that leads a chord ahead.
const CHORD_LINK: u32 = 2;
/// The terminals on a router of the dragonfly that is built if no key gives its size.
const SMALL_DRAGONFLY: u32 = 2;

static BRANCHING: Key = Key::new("network.branching", Kind::Whole).or("4");
static CHORD: Key = Key::new("network.chord", Kind::WholeOrAuto).or("auto");
static RADIX: Key = Key::new("network.radix", Kind::Whole).or("2");
static SPAN_LATENCY: Key = Key::new("network.span_latency", Kind::Time);
static GROUP_SIZE: Key = Key::new("network.group_size", Kind::Whole);
static GLOBAL_LINKS: Key = Key::new("network.global_links", Kind::Whole);
static GLOBAL_LATENCY: Key = Key::new("network.global_latency", Kind::Time);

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
