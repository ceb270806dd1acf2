//! The shapes of network: who is linked to whom, how far apart they are, and which way leads on.

pub(crate) mod built_in;
mod butterfly;
mod cube;
mod custom;
mod edge_file;
mod formula;
mod graph;
mod grid;
mod irregular;
mod part;
mod ring;
mod tree;

pub use grid::{EAST, NORTH, SOUTH, WEST};

pub(crate) use formula::{Formula, Grid, Line, Ring};
pub use graph::{End, Graph, Step};
pub use part::TopologyPart;

use crate::error::within;
use crate::{Error, Shared};

use std::sync::Arc;

/// The channels of one class that a router can have.
pub(crate) const MAX_CHANNELS: u32 = u128::BITS;

/// Every router holds an entry for every node, so tables stop here.
pub(crate) const MAX_TABLE_NODES: u32 = 4096;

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
    /// A node's links are in the order of the neighbours' addresses.
    Graph { edges: Vec<[u32; 2]> },
    /// A graph of your own, with a routing table in each router.
    Custom(Shared<dyn Graph>),
}

impl Topology {
    pub fn custom(graph: impl Graph + 'static) -> Self {
        Self::Custom(Shared(Arc::new(graph)))
    }

    pub(crate) fn graph(&self, nodes: u32) -> Result<Arc<dyn Graph>, Error> {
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
