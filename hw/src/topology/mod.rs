//! The shapes of network: who is linked to whom, how far apart they are, and which way leads on.

pub(crate) mod built_in;
mod butterfly;
mod cube;
mod custom;
mod dragonfly;
mod edge_file;
mod fat_tree;
mod flattened;
mod formula;
mod geometry;
mod graph;
mod grid;
mod irregular;
mod lattice;
mod own_link;
mod part;
mod ring;
mod sides;
mod terminals;
mod tree;
mod up_down;

pub use grid::{EAST, NORTH, SOUTH, WEST};

pub(crate) use formula::{Formula, Grid, Line, Ring};
pub use graph::{End, Graph, Step};
pub use own_link::OwnLink;
pub use part::TopologyPart;
pub use terminals::Terminals;
pub(crate) use up_down::{Ties, up_then_down};
pub(crate) use {dragonfly::Dragonfly, fat_tree::FatTree, flattened::Flattened};
pub(crate) use {geometry::Geometry, lattice::Lattice, sides::Sides, terminals::Attached};

use crate::error::{require, within};
use crate::{Error, Shared};

use std::sync::Arc;

/// The channels of one class that a router can have.
pub(crate) const MAX_CHANNELS: u32 = u128::BITS;

/// Every router holds an entry for every node, so tables stop here.
pub const MAX_TABLE_NODES: u32 = 4096;

/// A shape of network. The numbers of a router's links matter to a
/// [`RoutingRelation`](crate::RoutingRelation).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topology {
    /// Link `d` joins nodes whose addresses differ in bit `d`.
    Cube,
    /// Nodes are the leaves. A switch's last link goes to its parent.
    Tree { branching: u32 },
    /// Links 0 to 3 lead 1 ahead, 1 back, `chord` ahead and `chord` back. `None` is the square root
    /// of the number of nodes, and 0 a plain ring.
    Ring { chord: Option<u32> },
    /// `shape` is columns and rows, and `None` a square. Node `x + y * columns` has the links
    /// [`EAST`], [`WEST`], [`NORTH`] and [`SOUTH`].
    Torus { shape: Option<[u32; 2]> },
    /// A torus without the links that wrap round.
    Mesh { shape: Option<[u32; 2]> },
    /// Stages of switches with `radix` inputs and outputs, which data crosses in one direction.
    Butterfly { radix: u32 },
    /// A butterfly whose size is a power of `radix`, with consecutive nodes on each first switch.
    Fly { radix: u32 },
    /// A mesh of any dimension, or a torus if it `wraps`. Link `2 * d` leads up dimension `d`, and
    /// the next one down it.
    Lattice { sides: Vec<u32>, wraps: bool },
    /// Every router is linked to all that differ in one coordinate, in the order of the dimensions
    /// and then of the coordinates. A link takes at least `span_latency` cycles for each step.
    FlattenedButterfly { sides: Vec<u32>, span_latency: u32 },
    /// Groups of routers that are all linked. Each has `global_links` to other groups, after its
    /// local ones.
    Dragonfly {
        group_size: u32,
        global_links: u32,
        global_latency: u32,
    },
    /// A switch's first `branching` links lead down, and as many more lead up.
    FatTree { branching: u32 },
    /// A node's links are in the order of the neighbours' addresses.
    Graph { edges: Vec<[u32; 2]> },
    /// A graph of your own, with a routing table in each router.
    Custom(Shared<dyn Graph>),
}

impl Topology {
    pub fn custom(graph: impl Graph + 'static) -> Self {
        Self::Custom(Shared(Arc::new(graph)))
    }

    /// The parameter that gives a router its number of links.
    pub(crate) fn size_key(&self) -> &'static str {
        match self {
            Self::Tree { .. } | Self::FatTree { .. } => "branching",
            Self::Dragonfly { .. } => "group_size",
            Self::Graph { .. } | Self::Custom(_) => "topology",
            _ => "nodes",
        }
    }

    /// The graph of the routers that serve `nodes`.
    pub(crate) fn core(&self, nodes: u32, terminals: &Terminals) -> Result<Arc<dyn Graph>, Error> {
        let Some(each) = terminals.concentration() else {
            let Self::Graph { edges } = self else {
                let (value, expected) = (
                    "a list".into(),
                    "left out unless the topology is `graph`".into(),
                );
                return Err(Error::Parameter {
                    name: terminals.name(),
                    value,
                    expected,
                });
            };
            return self.graph(
                edges
                    .iter()
                    .flatten()
                    .fold(0, |a, &b| u32::max(a, b))
                    .saturating_add(1),
            );
        };
        let most = format!("from 1 to {MAX_CHANNELS} terminals on a router");
        require(
            (1..=MAX_CHANNELS).contains(&each),
            terminals.name(),
            each,
            most,
        )?;
        let multiple = format!("a multiple of the {each} terminals on a router");
        require(nodes.is_multiple_of(each), "nodes", nodes, multiple)?;
        self.graph(nodes / each).map_err(|error| match error {
            Error::Parameter {
                name: name @ "nodes",
                expected,
                ..
            } if each > 1 => Error::Parameter {
                name,
                value: nodes.to_string(),
                expected: format!("{each} times the number of routers, which must be {expected}"),
            },
            Error::Parameter {
                name: name @ "shape",
                value,
                expected,
            } if each > 1 => Error::Parameter {
                name,
                value,
                expected: expected.replace(" nodes", " routers"),
            },
            other => other,
        })
    }

    fn graph(&self, nodes: u32) -> Result<Arc<dyn Graph>, Error> {
        Ok(match *self {
            Self::Cube => Arc::new(cube::Cube::new(nodes)),
            Self::Tree { branching } => {
                within(2..=MAX_CHANNELS - 1, "branching", branching)?;
                Arc::new(tree::Tree::new(nodes, branching))
            }
            Self::Ring { chord } => Arc::new(Ring::new(nodes, chord)?.measured()),
            Self::Torus { shape } => Arc::new(Grid::new(nodes, shape, true)?),
            Self::Mesh { shape } => Arc::new(Grid::new(nodes, shape, false)?),
            Self::Butterfly { radix } => {
                within(2..=16, "radix", radix)?;
                Arc::new(butterfly::Butterfly::new(nodes, radix))
            }
            Self::Fly { radix } => {
                within(2..=16, "radix", radix)?;
                Arc::new(butterfly::Butterfly::fly(nodes, radix)?)
            }
            Self::Lattice { ref sides, wraps } => Arc::new(Lattice {
                sides: Sides::new(sides, nodes)?,
                wraps,
            }),
            Self::FlattenedButterfly {
                ref sides,
                span_latency,
            } => Arc::new(Flattened {
                sides: Sides::new(sides, nodes)?,
                span_latency,
            }),
            Self::Dragonfly {
                group_size,
                global_links,
                global_latency,
            } => Arc::new(Dragonfly::new(
                nodes,
                [group_size, global_links, global_latency],
            )?),
            Self::FatTree { branching } => Arc::new(FatTree::new(nodes, branching)?),
            Self::Custom(ref graph) => {
                custom::validate(&**graph, nodes)?;
                graph.0.clone()
            }
            Self::Graph { ref edges } => Arc::new(irregular::Irregular::new(nodes, edges)?),
        })
    }
}

#[cfg(test)]
mod tests;
