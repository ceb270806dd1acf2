//! A mesh or torus of any dimension. Link `2 * d` leads up dimension `d`, and the next one down it.

use super::{End, Graph, Line, Sides, Step};

#[derive(Clone, Debug)]
pub(crate) struct Lattice {
    pub sides: Sides,
    pub wraps: bool,
}

impl Lattice {
    pub fn line(&self, dimension: usize) -> Line {
        Line {
            size: self.sides.0[dimension],
            wraps: self.wraps,
        }
    }

    /// The routers at `distance` that differ from `router` only from `dimension` on.
    fn at(&self, router: u32, dimension: usize, distance: u32, found: &mut Vec<u32>) {
        if distance == 0 {
            return found.push(router);
        }
        let Some(&size) = self.sides.0.get(dimension) else {
            return;
        };
        let here = self.sides.coordinate(router, dimension);
        for steps in 0..=distance.min(size - 1) {
            for there in self.line(dimension).at(here, steps) {
                let moved = self.sides.moved(router, dimension, there);
                self.at(moved, dimension + 1, distance - steps, found);
            }
        }
    }

    fn all_at(&self, router: u32, distance: u32) -> Vec<u32> {
        let mut found = Vec::new();
        self.at(router, 0, distance, &mut found);
        found
    }
}

impl Graph for Lattice {
    fn nodes(&self) -> u32 {
        self.sides.routers()
    }

    fn node_links(&self) -> u32 {
        2 * self.sides.0.len() as u32
    }

    fn far_end(&self, router: u32, link: u32) -> Option<End> {
        let dimension = link as usize / 2;
        let line = Some(self.line(dimension)).filter(|line| line.size > 1)?;
        let here = self.sides.coordinate(router, dimension);
        let there = line.moved(here, 1, link.is_multiple_of(2))?;
        Some(End {
            router: self.sides.moved(router, dimension, there),
            link: link ^ 1,
        })
    }

    fn distance(&self, from: u32, to: u32) -> u32 {
        let differences = self.sides.differences(from, to);
        differences
            .map(|(dimension, a, b)| self.line(dimension).distance(a, b))
            .sum()
    }

    fn diameter(&self) -> u32 {
        let longest = |side: &u32| if self.wraps { side / 2 } else { side - 1 };
        self.sides.0.iter().map(longest).sum()
    }

    fn count_at(&self, node: u32, distance: u32) -> u32 {
        self.all_at(node, distance).len() as u32
    }

    fn nth_at(&self, node: u32, distance: u32, rank: u32) -> u32 {
        self.all_at(node, distance)[rank as usize]
    }

    fn sides(&self) -> Option<Vec<u32>> {
        Some(self.sides.0.clone())
    }

    /// The lowest dimension first. Halfway round a ring, half the destinations go each way.
    fn ordered(&self, router: u32, destination: u32) -> Step {
        let first = self.sides.differences(router, destination).next();
        let (dimension, here, there) = first.expect("it has not arrived");
        let is_even = self
            .sides
            .coordinates(destination)
            .sum::<u32>()
            .is_multiple_of(2);
        let step = self.line(dimension).step(here, there, is_even);
        Step {
            link: 2 * dimension as u32 + step.link,
            ..step
        }
    }

    fn nearer(&self, router: u32, destination: u32) -> u128 {
        let differences = self.sides.differences(router, destination);
        differences
            .map(|(it, here, there)| self.line(it).nearer(here, there) << (2 * it))
            .sum()
    }

    fn has_datelines(&self) -> bool {
        self.wraps && self.sides.0.iter().any(|&side| side > 3)
    }

    fn ordered_turns(&self, _router: u32, arrived_by: u32) -> u128 {
        1 << (arrived_by ^ 1) | u128::MAX << ((arrived_by | 1) + 1)
    }
}
