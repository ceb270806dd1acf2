//! The topologies on which a path can be worked out from coordinates.

use super::{Dragonfly, FatTree, Flattened, Formula, Graph, Lattice, Sides, Topology};

#[derive(Clone, Debug)]
pub(crate) enum Geometry {
    Lattice(Lattice),
    Flattened(Flattened),
    /// A complete cube is a flattened butterfly with sides of 2, whose last dimension comes first.
    Cube(Flattened),
    Dragonfly(Dragonfly),
    FatTree(FatTree),
    /// Each of a switch's first links leads to a range of nodes, and any further one to the rest.
    Ranges(u32),
}

impl Geometry {
    /// `graph` has been made from `topology`.
    pub fn of(topology: &Topology, graph: &dyn Graph) -> Option<Self> {
        let (routers, sides) = (graph.nodes(), || graph.sides().map(Sides));
        let flattened = |sides| Flattened {
            sides,
            span_latency: 0,
        };
        Some(match *topology {
            Topology::Mesh { .. } => Self::Lattice(Lattice {
                sides: sides()?,
                wraps: false,
            }),
            Topology::Torus { .. } => Self::Lattice(Lattice {
                sides: sides()?,
                wraps: true,
            }),
            Topology::Lattice { wraps, .. } => Self::Lattice(Lattice {
                sides: sides()?,
                wraps,
            }),
            Topology::FlattenedButterfly { .. } => Self::Flattened(flattened(sides()?)),
            Topology::Cube if routers.is_power_of_two() => {
                Self::Cube(flattened(Sides(vec![2; routers.ilog2() as usize])))
            }
            Topology::Dragonfly {
                group_size,
                global_links,
                ..
            } => Self::Dragonfly(Dragonfly::new(routers, [group_size, global_links, 1]).ok()?),
            Topology::FatTree { branching } => {
                Self::FatTree(FatTree::new(routers, branching).ok()?)
            }
            _ => match (graph.switches() > 0).then(|| graph.formula(routers))?? {
                Formula::Intervals { ranges } => Self::Ranges(ranges),
                _ => return None,
            },
        })
    }

    /// The values that each coordinate of a router takes, if routers have coordinates.
    pub fn sides(&self) -> Option<Sides> {
        match self {
            Self::Lattice(it) => Some(it.sides.clone()),
            Self::Flattened(it) | Self::Cube(it) => Some(it.sides.clone()),
            Self::Dragonfly(it) => Some(Sides(vec![it.group_size, it.groups])),
            Self::FatTree(_) | Self::Ranges(_) => None,
        }
    }
}
