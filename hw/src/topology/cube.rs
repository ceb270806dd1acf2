//! The Boolean N-cube, complete or not: nodes are linked if their addresses differ in one bit.

use super::{End, Formula, Graph, Step};
use ocube_netlist::ir::{mask, width_of};

#[derive(Clone, Copy)]
pub(super) struct Cube {
    nodes: u32,
}

impl Cube {
    pub fn new(nodes: u32) -> Self {
        Self { nodes }
    }

    fn dimensions(self) -> u32 {
        width_of(self.nodes - 1)
    }

    /// The cube is a union of complete ones, one for each set bit of its size. Yields the first
    /// node and the dimensions of each, and how many of those must differ from `node`.
    fn subcubes(self, node: u32, distance: u32) -> impl Iterator<Item = (u32, u32, u32)> {
        (0..=self.dimensions())
            .filter(move |free| self.nodes >> free & 1 == 1)
            .filter_map(move |free| {
                let base = self.nodes & !mask(free + 1);
                Some((
                    base,
                    free,
                    distance.checked_sub(((base ^ node) >> free).count_ones())?,
                ))
            })
    }
}

impl Graph for Cube {
    fn nodes(&self) -> u32 {
        self.nodes
    }

    fn node_links(&self) -> u32 {
        self.dimensions()
    }

    fn far_end(&self, router: u32, link: u32) -> Option<End> {
        let router = router ^ 1 << link;
        (router < self.nodes).then_some(End { router, link })
    }

    /// Clearing bits first keeps a shortest path inside an incomplete cube.
    fn distance(&self, from: u32, to: u32) -> u32 {
        (from ^ to).count_ones()
    }

    fn diameter(&self) -> u32 {
        self.dimensions()
    }

    fn count_at(&self, node: u32, distance: u32) -> u32 {
        self.subcubes(node, distance)
            .map(|(_, free, flips)| choose(free, flips))
            .sum()
    }

    fn nth_at(&self, node: u32, distance: u32, mut rank: u32) -> u32 {
        for (base, free, mut flips) in self.subcubes(node, distance) {
            if rank >= choose(free, flips) {
                rank -= choose(free, flips);
                continue;
            }
            let mut found = base | node & mask(free);
            for bit in (0..free).rev() {
                if rank >= choose(bit, flips) {
                    rank -= choose(bit, flips);
                    flips -= 1;
                    found ^= 1 << bit;
                }
            }
            return found;
        }
        panic!("too few nodes lie {distance} links from node {node}")
    }

    /// The highest differing bit whose link exists, which is Katseff's rule.
    fn ordered(&self, router: u32, destination: u32) -> Step {
        Step::along(self.nearer(router, destination).ilog2())
    }

    fn nearer(&self, router: u32, destination: u32) -> u128 {
        // Any bit can be cleared, and one can be set if that leaves the address in range.
        let settable = mask(width_of(self.nodes - 1 - router));
        ((router ^ destination) & (router | settable)).into()
    }

    fn ordered_turns(&self, _router: u32, arrived_by: u32) -> u128 {
        // Where a link is missing, a packet skips that dimension and comes back to it.
        if self.nodes.is_power_of_two() {
            mask(arrived_by).into()
        } else {
            !(1 << arrived_by)
        }
    }

    fn formula(&self, _router: u32) -> Option<Formula> {
        Some(Formula::Cube {
            dimensions: self.dimensions(),
        })
    }
}

fn choose(n: u32, k: u32) -> u32 {
    if k > n {
        0
    } else {
        (0..k).fold(1, |product, taken| product * (n - taken) / (taken + 1))
    }
}
