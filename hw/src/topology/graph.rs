//! What every topology gives: its routers, its links, and a path between any two nodes.

use super::formula::Formula;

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
    /// A step on a path that has no dateline ahead.
    pub fn along(link: u32) -> Self {
        Self {
            link,
            before_dateline: false,
        }
    }
}

/// A topology of a given size.
///
/// Routers are numbered with the nodes first, and then the switches. Sets of links are masks.
/// Routing methods are never asked about a packet that has arrived.
pub trait Graph: Send + Sync {
    fn nodes(&self) -> u32;

    /// Routers that have links alone.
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

    /// The nodes that `router` serves: none at a switch. Only the input-queued router takes other
    /// than one at a node.
    fn terminals(&self, router: u32) -> u32 {
        (router < self.nodes()).into()
    }

    /// The cycles that data takes on a link, or the network's `link_latency` if that is more. Only
    /// the input-queued router takes other than 1.
    fn latency(&self, _router: u32, _link: u32) -> u32 {
        1
    }

    /// The data wires of a link that differs from the network's `link_width`. Only the
    /// input-queued router takes other than `None`.
    fn width(&self, _router: u32, _link: u32) -> Option<u32> {
        None
    }

    /// Where a run's page draws `router`, with both coordinates from 0 to 1.
    fn drawn_at(&self, _router: u32) -> Option<[f64; 2]> {
        None
    }

    /// Links on the shortest path between two nodes. A wrong answer is refused when the network is
    /// planned.
    fn distance(&self, from: u32, to: u32) -> u32;

    /// No distance is greater.
    fn diameter(&self) -> u32 {
        let furthest = |from| (0..self.nodes()).map(move |to| self.distance(from, to));
        (0..self.nodes()).flat_map(furthest).fold(0, u32::max)
    }

    /// How many nodes lie exactly `distance` links from `node`.
    fn count_at(&self, node: u32, distance: u32) -> u32 {
        let is_there = |&other: &u32| self.distance(node, other) == distance;
        (0..self.nodes()).filter(is_there).count() as u32
    }

    /// One of the nodes that [`Self::count_at`] counts, each for a different `rank`. At a distance
    /// of 0, the first is `node` itself.
    fn nth_at(&self, node: u32, distance: u32, rank: u32) -> u32 {
        let is_there = |&other: &u32| self.distance(node, other) == distance;
        let found = (0..self.nodes()).filter(is_there).nth(rank as usize);
        found.expect("the rank is below the count")
    }

    /// The columns and rows, if nodes have coordinates.
    fn shape(&self) -> Option<[u32; 2]> {
        None
    }

    /// The nodes along each dimension, if they have coordinates.
    fn sides(&self) -> Option<Vec<u32>> {
        self.shape().map(Vec::from)
    }

    /// The next link of the one path that `ordered` routing takes.
    fn ordered(&self, router: u32, destination: u32) -> Step;

    /// The links that lead nearer.
    fn nearer(&self, router: u32, destination: u32) -> u128 {
        1 << self.ordered(router, destination).link
    }

    /// The links that the thesis's adaptive rule may take.
    fn adaptive(&self, router: u32, destination: u32, _arrived_by: Option<u32>) -> u128 {
        self.nearer(router, destination)
    }

    /// The one of those that the rule tries first, where it ranks them.
    #[doc(hidden)]
    fn first_choice(
        &self,
        _router: u32,
        _destination: u32,
        _arrived_by: Option<u32>,
    ) -> Option<u32> {
        None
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
    #[doc(hidden)]
    fn ordered_turns(&self, _router: u32, arrived_by: u32) -> u128 {
        !(1 << arrived_by)
    }

    #[doc(hidden)]
    fn formula(&self, _router: u32) -> Option<Formula> {
        None
    }

    /// For [`Formula::Intervals`]: the first node beyond link `index`, or the end of the last
    /// range.
    #[doc(hidden)]
    fn bound(&self, _router: u32, _index: u32) -> u32 {
        0
    }

    fn routers(&self) -> u32 {
        self.nodes() + self.switches()
    }

    /// The links that `router` has room for.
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
