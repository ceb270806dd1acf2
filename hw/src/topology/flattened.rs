//! The flattened butterfly: a router is linked to every other that differs in one coordinate.
//!
//! Links are numbered by dimension, and within one by the coordinate that they lead to.

use super::{End, Graph, Sides, Step};

#[derive(Clone, Debug)]
pub(crate) struct Flattened {
    pub sides: Sides,
    /// The cycles that a link takes for each step in its coordinate.
    pub span_latency: u32,
}

/// Among `here`'s links to all the others of its row, the one to `there`.
pub(super) fn link_among_all(here: u32, there: u32) -> u32 {
    there - u32::from(there > here)
}

/// The inverse of [`link_among_all`].
pub(super) fn end_among_all(here: u32, link: u32) -> u32 {
    link + u32::from(link >= here)
}

impl Flattened {
    pub fn first_link(&self, dimension: usize) -> u32 {
        self.sides.0[..dimension].iter().map(|side| side - 1).sum()
    }

    pub fn link(&self, (dimension, here, there): (usize, u32, u32)) -> u32 {
        self.first_link(dimension) + link_among_all(here, there)
    }

    /// A link's dimension, and the coordinates of its ends.
    fn ends(&self, router: u32, link: u32) -> (usize, u32, u32) {
        let later = (1..).find(|&it| self.first_link(it) > link);
        let dimension = later.expect("the link exists") - 1;
        let here = self.sides.coordinate(router, dimension);
        (
            dimension,
            here,
            end_among_all(here, link - self.first_link(dimension)),
        )
    }
}

impl Graph for Flattened {
    fn nodes(&self) -> u32 {
        self.sides.routers()
    }

    fn node_links(&self) -> u32 {
        self.first_link(self.sides.0.len())
    }

    fn far_end(&self, router: u32, link: u32) -> Option<End> {
        let (dimension, here, there) = self.ends(router, link);
        Some(End {
            router: self.sides.moved(router, dimension, there),
            link: self.link((dimension, there, here)),
        })
    }

    fn latency(&self, router: u32, link: u32) -> u32 {
        let (_, here, there) = self.ends(router, link);
        self.span_latency
            .saturating_mul(here.abs_diff(there))
            .max(1)
    }

    fn distance(&self, from: u32, to: u32) -> u32 {
        self.sides.differences(from, to).count() as u32
    }

    fn diameter(&self) -> u32 {
        self.sides.0.iter().filter(|&&side| side > 1).count() as u32
    }

    fn sides(&self) -> Option<Vec<u32>> {
        Some(self.sides.0.clone())
    }

    fn ordered(&self, router: u32, destination: u32) -> Step {
        let first = self.sides.differences(router, destination).next();
        Step::along(self.link(first.expect("it has not arrived")))
    }

    fn nearer(&self, router: u32, destination: u32) -> u128 {
        let differences = self.sides.differences(router, destination);
        differences
            .map(|difference| 1 << self.link(difference))
            .sum()
    }

    fn ordered_turns(&self, router: u32, arrived_by: u32) -> u128 {
        u128::MAX.unbounded_shl(self.first_link(self.ends(router, arrived_by).0 + 1))
    }
}
