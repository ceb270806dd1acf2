//! The Boolean N-cube, complete or not: nodes are linked if their addresses differ in one bit.

use crate::Routing;
use ocube_netlist::ir::{mask, width_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cube {
    nodes: u32,
}

impl Cube {
    pub(crate) fn new(nodes: u32) -> Self {
        Self { nodes }
    }

    pub fn nodes(self) -> u32 {
        self.nodes
    }

    pub fn dimensions(self) -> u32 {
        width_of(self.nodes - 1)
    }

    pub fn neighbour(self, node: u32, dimension: u32) -> Option<u32> {
        Some(node ^ 1 << dimension).filter(|&other| other < self.nodes)
    }

    /// The dimensions in which `node` has a link, as a mask.
    pub fn links(self, node: u32) -> u32 {
        (0..self.dimensions())
            .filter(|&d| self.neighbour(node, d).is_some())
            .map(|d| 1 << d)
            .sum()
    }

    /// Links on the shortest path. Clearing bits first keeps such a path inside an incomplete cube.
    pub fn distance(self, from: u32, to: u32) -> u32 {
        (from ^ to).count_ones()
    }

    /// How many nodes lie exactly `distance` links from `node`.
    pub fn count_at(self, node: u32, distance: u32) -> u32 {
        self.subcubes(node, distance)
            .map(|(_, free, flips)| choose(free, flips))
            .sum()
    }

    /// One of the nodes that [`Self::count_at`] counts, each for a different `rank`.
    pub fn nth_at(self, node: u32, distance: u32, mut rank: u32) -> u32 {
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

    /// The dimensions from which a packet can arrive and then leave in dimension `leaving`.
    pub(crate) fn turns_into(self, leaving: u32, routing: Routing) -> u32 {
        let others = mask(self.dimensions()) & !(1 << leaving);
        match routing {
            // Where a link is missing, a packet skips that dimension and comes back to it.
            Routing::Ordered if self.nodes.is_power_of_two() => others & !mask(leaving),
            _ => others,
        }
    }
}

fn choose(n: u32, k: u32) -> u32 {
    if k > n {
        0
    } else {
        (0..k).fold(1, |product, taken| product * (n - taken) / (taken + 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_list_exactly_the_nodes_at_each_distance() {
        for cube in (1..=70).map(Cube::new) {
            for (node, distance) in
                (0..cube.nodes).flat_map(|node| (0..=8).map(move |distance| (node, distance)))
            {
                let mut ranked: Vec<_> = (0..cube.count_at(node, distance))
                    .map(|rank| cube.nth_at(node, distance, rank))
                    .collect();
                ranked.sort_unstable();
                let expected: Vec<_> = (0..cube.nodes)
                    .filter(|&other| cube.distance(node, other) == distance)
                    .collect();
                assert_eq!(
                    ranked, expected,
                    "{cube:?}, node {node}, distance {distance}"
                );
            }
        }
    }

    #[test]
    fn the_largest_cube_counts_without_overflow() {
        let cube = Cube::new(65_536);
        assert_eq!(cube.count_at(12_345, 8), 12_870);
        assert_eq!(cube.nth_at(12_345, 16, 0), 12_345 ^ 0xffff);
    }
}
