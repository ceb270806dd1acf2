//! The shapes of network: who is linked to whom, how far apart they are, and which way leads on.

mod butterfly;
mod cube;
mod grid;
mod irregular;
mod ring;
mod tree;

pub use grid::{EAST, NORTH, SOUTH, WEST};
pub(crate) use grid::{Grid, Line};
pub(crate) use ring::Ring;

use crate::Error;
use crate::error::within;
use crate::routing::MAX_CHANNELS;
use std::sync::Arc;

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
}

impl Topology {
    pub(crate) fn graph(&self, nodes: u32) -> Result<Arc<dyn Graph>, Error> {
        Ok(match *self {
            Self::Cube => Arc::new(cube::Cube::new(nodes)),
            Self::Tree { branching } => {
                within(2..=MAX_CHANNELS - 1, "branching", branching)?;
                Arc::new(tree::Tree::new(nodes, branching))
            }
            Self::Ring { chord } => Arc::new(ring::Ring::new(nodes, chord)?.measured()),
            Self::Torus { shape } => Arc::new(Grid::new(nodes, shape, true)?),
            Self::Mesh { shape } => Arc::new(Grid::new(nodes, shape, false)?),
            Self::Butterfly { radix } => {
                within(2..=16, "radix", radix)?;
                Arc::new(butterfly::Butterfly::new(nodes, radix))
            }
            Self::Graph { ref edges } => Arc::new(irregular::Irregular::new(nodes, edges)?),
        })
    }
}

/// One end of a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct End {
    pub router: u32,
    pub link: u32,
}

/// The next link of an ordered path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub link: u32,
    /// The path has yet to cross the dateline of the ring that it is on.
    pub before_dateline: bool,
}

impl Step {
    fn along(link: u32) -> Self {
        Self {
            link,
            before_dateline: false,
        }
    }
}

/// A way to route with logic alone.
#[derive(Clone, Copy, Debug)]
pub enum Formula {
    Cube {
        dimensions: u32,
    },
    Grid(Grid),
    Ring(Ring),
    /// Each of the first links leads to a range of nodes, and a further one, if any, to the rest.
    Intervals {
        ranges: u32,
    },
}

/// Routers are numbered with the nodes first, and then the switches. Sets of links are masks.
/// Routing methods are never asked about a packet that has arrived.
pub trait Graph: Send + Sync {
    fn nodes(&self) -> u32;

    fn switches(&self) -> u32 {
        0
    }

    /// The links that each node has room for.
    fn node_links(&self) -> u32;

    fn switch_links(&self) -> u32 {
        0
    }

    /// Where data sent on `link` arrives, if the link exists.
    fn far_end(&self, router: u32, link: u32) -> Option<End>;

    /// Links on the shortest path between two nodes.
    fn distance(&self, from: u32, to: u32) -> u32;

    /// No distance is greater.
    fn diameter(&self) -> u32;

    /// How many nodes lie exactly `distance` links from `node`.
    fn count_at(&self, node: u32, distance: u32) -> u32;

    /// One of the nodes that [`Self::count_at`] counts, each for a different `rank`.
    fn nth_at(&self, node: u32, distance: u32, rank: u32) -> u32;

    /// The columns and rows, if nodes have coordinates.
    fn shape(&self) -> Option<[u32; 2]> {
        None
    }

    fn ordered(&self, router: u32, destination: u32) -> Step;

    /// The links that lead nearer.
    fn nearer(&self, router: u32, destination: u32) -> u128 {
        1 << self.ordered(router, destination).link
    }

    /// The links that the thesis's adaptive rule may take.
    fn adaptive(&self, router: u32, destination: u32, _arrived_by: Option<u32>) -> u128 {
        self.nearer(router, destination)
    }

    /// Whether there is only one path between two nodes.
    fn has_single_paths(&self) -> bool {
        false
    }

    /// Whether ordered paths run round rings, which need two virtual channels.
    fn has_datelines(&self) -> bool {
        false
    }

    /// At least the links by which an ordered path goes on from `arrived_by`, in any router of the
    /// same kind as this one.
    fn ordered_turns(&self, _router: u32, arrived_by: u32) -> u128 {
        !(1 << arrived_by)
    }

    fn formula(&self, router: u32) -> Option<Formula>;

    /// For [`Formula::Intervals`]: the first node beyond link `index`, or the end of the last
    /// range.
    fn bound(&self, _router: u32, _index: u32) -> u32 {
        0
    }

    fn routers(&self) -> u32 {
        self.nodes() + self.switches()
    }

    fn links(&self, router: u32) -> u32 {
        if router < self.nodes() {
            self.node_links()
        } else {
            self.switch_links()
        }
    }

    fn existing_links(&self, router: u32) -> u128 {
        let exists = |&link: &u32| self.far_end(router, link).is_some();
        (0..self.links(router))
            .filter(exists)
            .map(|link| 1 << link)
            .sum()
    }

    /// The instance's name in waves and Verilog.
    fn name(&self, router: u32) -> String {
        match router.checked_sub(self.nodes()) {
            None => format!("node_{router}"),
            Some(switch) => format!("switch_{switch}"),
        }
    }
}

#[cfg(test)]
mod tests;
