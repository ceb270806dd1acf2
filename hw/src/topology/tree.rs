//! A tree with the nodes at its leaves. Level 0 is the nodes, and the last level is the root.

use super::{End, Formula, Graph, Step};
use std::ops::Range;

pub(super) struct Tree {
    branching: u32,
    /// The routers of each level.
    levels: Vec<Range<u32>>,
}

impl Tree {
    pub fn new(nodes: u32, branching: u32) -> Self {
        let above = |below: &Range<u32>| {
            let count = below.len() as u32;
            (count > 1).then(|| below.end..below.end + count.div_ceil(branching))
        };
        Self {
            branching: branching.min(nodes),
            levels: std::iter::successors(Some(0..nodes), above).collect(),
        }
    }

    /// A router's level, and its place there.
    fn locate(&self, router: u32) -> (u32, u32) {
        let level = self.levels.partition_point(|level| level.end <= router);
        (level as u32, router - self.levels[level].start)
    }

    fn router(&self, level: u32, place: u32) -> Option<u32> {
        self.levels.get(level as usize)?.clone().nth(place as usize)
    }

    /// The nodes beneath the ancestor of `node` at `level`.
    fn family(&self, node: u32, level: u32) -> Range<u32> {
        let size = self.branching.saturating_pow(level);
        let first = node - node % size;
        first..self.nodes().min(first + size)
    }

    fn parent_link(&self, level: u32) -> u32 {
        if level == 0 { 0 } else { self.branching }
    }
}

impl Graph for Tree {
    fn nodes(&self) -> u32 {
        self.levels[0].end
    }

    fn switches(&self) -> u32 {
        self.levels[self.levels.len() - 1].end - self.nodes()
    }

    fn node_links(&self) -> u32 {
        1
    }

    fn switch_links(&self) -> u32 {
        self.branching + 1
    }

    fn far_end(&self, router: u32, link: u32) -> Option<End> {
        let (level, place) = self.locate(router);
        Some(match link == self.parent_link(level) {
            true => End {
                router: self.router(level + 1, place / self.branching)?,
                link: place % self.branching,
            },
            false => End {
                router: self.router(level - 1, place * self.branching + link)?,
                link: self.parent_link(level - 1),
            },
        })
    }

    fn distance(&self, from: u32, to: u32) -> u32 {
        2 * (0..)
            .take_while(|&level| !self.family(from, level).contains(&to))
            .count() as u32
    }

    fn diameter(&self) -> u32 {
        2 * (self.levels.len() as u32 - 1)
    }

    fn count_at(&self, node: u32, distance: u32) -> u32 {
        match distance {
            0 => 1,
            _ if distance % 2 == 1 => 0,
            _ => {
                (self.family(node, distance / 2).len() - self.family(node, distance / 2 - 1).len())
                    as u32
            }
        }
    }

    fn nth_at(&self, node: u32, distance: u32, rank: u32) -> u32 {
        let Some(below) = (distance / 2).checked_sub(1) else {
            return node;
        };
        let (found, nearer) = (
            self.family(node, below + 1).start + rank,
            self.family(node, below),
        );
        if found < nearer.start {
            found
        } else {
            found + nearer.len() as u32
        }
    }

    fn ordered(&self, router: u32, destination: u32) -> Step {
        let (level, place) = self.locate(router);
        let child = level
            .checked_sub(1)
            .map(|below| destination / self.branching.pow(below));
        match child.filter(|child| child / self.branching == place) {
            Some(child) => Step::along(child % self.branching),
            None => Step::along(self.parent_link(level)),
        }
    }

    fn has_single_paths(&self) -> bool {
        true
    }

    fn formula(&self, router: u32) -> Option<Formula> {
        Some(Formula::Intervals {
            ranges: self.links(router) - 1,
        })
    }

    fn bound(&self, router: u32, index: u32) -> u32 {
        let (level, place) = self.locate(router);
        let first = (place * self.branching + index) * self.branching.pow(level.saturating_sub(1));
        first.min(self.nodes())
    }
}
