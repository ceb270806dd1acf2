//! The fat tree that is built of equal switches: a k-ary n-tree, or folded Clos network.
//!
//! Every level has as many switches, numbered from the leaves up. A switch's first `branching`
//! links lead down and the others up. Going between levels `l` and `l + 1` changes digit `l` of its
//! place in the level.

use super::{End, Graph, MAX_CHANNELS, Step};
use crate::Error;
use crate::error::{require, within};

#[derive(Clone, Copy, Debug)]
pub(crate) struct FatTree {
    pub branching: u32,
    pub levels: u32,
}

impl FatTree {
    pub(super) fn new(nodes: u32, branching: u32) -> Result<Self, Error> {
        within(2..=MAX_CHANNELS / 2, "branching", branching)?;
        let levels = nodes.ilog(branching).max(1);
        let [lower, higher] = [levels, levels + 1].map(|power| branching.pow(power));
        let expected = format!("a power of the branching {branching}, such as {lower} or {higher}");
        require(nodes == lower, "nodes", nodes, expected)?;
        Ok(Self { branching, levels })
    }

    fn weight(&self, digit: u32) -> u32 {
        self.branching.pow(digit)
    }

    /// A switch's level, and its place there.
    fn locate(&self, router: u32) -> (u32, u32) {
        let (switch, each) = (router - self.nodes(), self.weight(self.levels - 1));
        (switch / each, switch % each)
    }

    fn switch(&self, level: u32, place: u32) -> u32 {
        self.nodes() + level * self.weight(self.levels - 1) + place
    }

    /// The link by which `router` leads down to `destination`, if it is above it.
    fn down(&self, router: u32, destination: u32) -> Option<u32> {
        let (level, place) = self.locate(router);
        let branch = destination / self.weight(level);
        (branch / self.branching == place / self.weight(level)).then_some(branch % self.branching)
    }
}

impl Graph for FatTree {
    fn nodes(&self) -> u32 {
        self.weight(self.levels)
    }

    fn switches(&self) -> u32 {
        self.levels * self.weight(self.levels - 1)
    }

    fn node_links(&self) -> u32 {
        1
    }

    fn switch_links(&self) -> u32 {
        self.branching * self.levels.min(2)
    }

    fn far_end(&self, router: u32, link: u32) -> Option<End> {
        let branching = self.branching;
        if router < self.nodes() {
            return Some(End {
                router: self.switch(0, router / branching),
                link: router % branching,
            });
        }
        let (level, place) = self.locate(router);
        let (other, first_link) = match link < branching {
            true if level == 0 => {
                return Some(End {
                    router: place * branching + link,
                    link: 0,
                });
            }
            true => (level - 1, branching),
            false => (Some(level + 1).filter(|&it| it < self.levels)?, 0),
        };
        let weight = self.weight(level.min(other));
        let digit = place / weight % branching;
        let place = place - digit * weight + link % branching * weight;
        Some(End {
            router: self.switch(other, place),
            link: first_link + digit,
        })
    }

    fn distance(&self, from: u32, to: u32) -> u32 {
        let are_apart = |&level: &u32| from / self.weight(level) != to / self.weight(level);
        2 * (0..self.levels).take_while(are_apart).count() as u32
    }

    fn diameter(&self) -> u32 {
        2 * self.levels
    }

    fn count_at(&self, _node: u32, distance: u32) -> u32 {
        match distance {
            0 => 1,
            _ if distance % 2 == 1 || distance > self.diameter() => 0,
            _ => self.weight(distance / 2) - self.weight(distance / 2 - 1),
        }
    }

    fn nth_at(&self, node: u32, distance: u32, rank: u32) -> u32 {
        let family = self.weight(distance / 2);
        let nearer = (family / self.branching).max(1);
        node - node % family + (node - node % nearer + nearer + rank) % family
    }

    /// Up by the destination's digits, lowest first, which gives each node a root of its own.
    fn ordered(&self, router: u32, destination: u32) -> Step {
        if router < self.nodes() {
            return Step::along(0);
        }
        let digit = destination / self.weight(self.locate(router).0) % self.branching;
        Step::along(
            self.down(router, destination)
                .unwrap_or(self.branching + digit),
        )
    }

    fn nearer(&self, router: u32, destination: u32) -> u128 {
        match self.ordered(router, destination).link {
            link if link < self.branching => 1 << link,
            _ => ((1 << self.branching) - 1) << self.branching,
        }
    }

    fn bound(&self, router: u32, index: u32) -> u32 {
        let (level, place) = self.locate(router);
        (place / self.weight(level) * self.branching + index) * self.weight(level)
    }
}
