//! The chordal ring. Routing looks only at the span: how far apart two nodes are round the ring.

use super::{End, Formula, Graph, Line, Ring, Step};
use crate::Error;
use crate::error::require;

impl Ring {
    pub(super) fn new(nodes: u32, chord: Option<u32>) -> Result<Self, Error> {
        // Any other chord would repeat a link.
        let lengths = 2..nodes.div_ceil(2);
        let root = f64::from(nodes).sqrt().round() as u32;
        let chord = chord.unwrap_or(if lengths.contains(&root) { root } else { 0 });
        let expected = match lengths.clone().last() {
            Some(longest) => format!("0 for none, or from 2 to {longest}"),
            None => "0, since so small a ring has no room for chords".into(),
        };
        require(
            chord == 0 || lengths.contains(&chord),
            "chord",
            chord,
            expected,
        )?;
        Ok(Self { nodes, chord })
    }

    pub fn line(self) -> Line {
        Line {
            size: self.nodes,
            wraps: true,
        }
    }

    /// Beyond this span, a chord leads nearer than a step does.
    pub fn longest_walk(self) -> u32 {
        if self.chord == 0 {
            self.nodes
        } else {
            self.chord.div_ceil(2)
        }
    }

    pub fn links(self) -> u32 {
        if self.chord == 0 { 2 } else { 4 }
    }

    fn neighbour(self, node: u32, link: u32) -> u32 {
        (node + [1, self.nodes - 1, self.chord, self.nodes - self.chord][link as usize])
            % self.nodes
    }

    fn span(self, from: u32, to: u32) -> u32 {
        let [ahead, behind] = self.line().steps(from, to);
        ahead.min(behind)
    }

    /// The least is a chord that is needed. Then come a step that is needed, a link of a sort that
    /// is not, and last the opposite of a needed link, which only a turn back would mend.
    fn cost(self, span: u32, link: u32, is_toward: bool) -> u32 {
        let rest = span.checked_rem(self.chord).unwrap_or(span);
        match link >= 2 {
            true if span <= self.longest_walk() => 2,
            true if is_toward => 0,
            false if rest == 0 => 2,
            false if is_toward == (rest <= self.longest_walk()) => 1,
            _ => 3,
        }
    }

    /// The ring looks the same from every node, so one search gives every distance.
    pub(super) fn measured(self) -> MeasuredRing {
        let mut distances = vec![u32::MAX; self.nodes as usize];
        let (mut offsets, mut frontier) = (Vec::new(), vec![0]);
        distances[0] = 0;
        while !frontier.is_empty() {
            let mut next = Vec::new();
            for offset in frontier
                .iter()
                .flat_map(|&offset| (0..self.links()).map(move |link| self.neighbour(offset, link)))
            {
                if distances[offset as usize] == u32::MAX {
                    distances[offset as usize] = offsets.len() as u32 + 1;
                    next.push(offset);
                }
            }
            offsets.push(std::mem::replace(&mut frontier, next));
        }
        MeasuredRing {
            ring: self,
            distances,
            offsets,
        }
    }
}

pub(super) struct MeasuredRing {
    ring: Ring,
    /// From node 0 to each node.
    distances: Vec<u32>,
    /// The nodes at each distance from node 0.
    offsets: Vec<Vec<u32>>,
}

impl MeasuredRing {
    /// The links by the way that they leave, without the one that the packet came by.
    fn ranked(
        &self,
        router: u32,
        destination: u32,
        arrived_by: Option<u32>,
    ) -> impl Iterator<Item = u32> {
        let (span, toward) = (
            self.ring.span(router, destination),
            self.ordered(router, destination).link % 2,
        );
        let (mut links, count) = ([0, 1, 2, 3], self.ring.links() as usize);
        links[..count].sort_by_key(|&link| self.ring.cost(span, link, link % 2 == toward));
        links
            .into_iter()
            .take(count)
            .filter(move |&link| Some(link) != arrived_by)
    }
}

impl Graph for MeasuredRing {
    fn nodes(&self) -> u32 {
        self.ring.nodes
    }

    fn node_links(&self) -> u32 {
        self.ring.links()
    }

    fn far_end(&self, router: u32, link: u32) -> Option<End> {
        (self.nodes() > 1).then(|| End {
            router: self.ring.neighbour(router, link),
            link: link ^ 1,
        })
    }

    fn distance(&self, from: u32, to: u32) -> u32 {
        self.distances[self.ring.line().steps(from, to)[0] as usize]
    }

    fn diameter(&self) -> u32 {
        self.offsets.len() as u32 - 1
    }

    fn count_at(&self, _node: u32, distance: u32) -> u32 {
        self.offsets.get(distance as usize).map_or(0, Vec::len) as u32
    }

    fn nth_at(&self, node: u32, distance: u32, rank: u32) -> u32 {
        (node + self.offsets[distance as usize][rank as usize]) % self.nodes()
    }

    /// Chords first, of which the last may overshoot, and then steps.
    fn ordered(&self, router: u32, destination: u32) -> Step {
        let step = self.ring.line().step(router, destination, true);
        let by_chord = self.ring.span(router, destination) > self.ring.longest_walk();
        Step {
            link: step.link + 2 * u32::from(by_chord),
            ..step
        }
    }

    fn nearer(&self, router: u32, destination: u32) -> u128 {
        let link = self.ordered(router, destination).link;
        1 << link | 1 << (link % 2)
    }

    /// The two links that leave the shortest way, other than the one that the packet came by.
    fn adaptive(&self, router: u32, destination: u32, arrived_by: Option<u32>) -> u128 {
        self.ranked(router, destination, arrived_by)
            .take(2)
            .map(|link| 1 << link)
            .sum()
    }

    fn first_choice(&self, router: u32, destination: u32, arrived_by: Option<u32>) -> Option<u32> {
        self.ranked(router, destination, arrived_by).next()
    }

    /// Only a path that takes two links of one sort in a row can help to close a cycle.
    fn has_datelines(&self) -> bool {
        let (farthest, walk) = (self.nodes() / 2, self.ring.longest_walk());
        farthest.min(walk) >= 2 || farthest > self.ring.chord + walk
    }

    fn ordered_turns(&self, _router: u32, arrived_by: u32) -> u128 {
        1 << (arrived_by ^ 1) | if arrived_by >= 2 { 3 } else { 0 }
    }

    fn formula(&self, _router: u32) -> Option<Formula> {
        Some(Formula::Ring(self.ring))
    }
}
