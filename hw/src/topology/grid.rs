//! The mesh and the torus.

use super::{End, Formula, Graph, Grid, Line, Step};
use crate::Error;
use crate::error::require;
use crate::packet::ADDRESS_BITS;
use ocube_netlist::ir::{mask, width_of};

/// The link of a mesh or torus that leads to the next column.
pub const EAST: u32 = 0;
pub const WEST: u32 = 1;
/// The link of a mesh or torus that leads to the next row.
pub const NORTH: u32 = 2;
pub const SOUTH: u32 = 3;

impl Line {
    /// The steps forward and backward that lead from `here` to `there`, where there are any.
    pub fn steps(self, here: u32, there: u32) -> [u32; 2] {
        let around = |from: u32, to: u32| match to.checked_sub(from) {
            Some(steps) => steps,
            None if self.wraps => to + self.size - from,
            None => u32::MAX,
        };
        [around(here, there), around(there, here)]
    }

    pub(crate) fn distance(self, here: u32, there: u32) -> u32 {
        let [ahead, behind] = self.steps(here, there);
        ahead.min(behind)
    }

    /// Link 0 leads forward and link 1 back.
    pub(crate) fn nearer(self, here: u32, there: u32) -> u128 {
        let [ahead, behind] = self.steps(here, there);
        u128::from(here != there) * (u128::from(ahead <= behind) | u128::from(behind <= ahead) << 1)
    }

    /// The dateline lies between the last place and the first.
    pub fn step(self, here: u32, there: u32, ties_go_forward: bool) -> Step {
        let [ahead, behind] = self.steps(here, there);
        let forward = ahead < behind || ahead == behind && ties_go_forward;
        Step {
            link: (!forward).into(),
            before_dateline: forward == (there < here),
        }
    }

    pub(super) fn moved(self, here: u32, steps: u32, forward: bool) -> Option<u32> {
        match (self.wraps, forward) {
            (true, true) => Some((here + steps) % self.size),
            (true, false) => Some((here + self.size - steps) % self.size),
            (false, true) => Some(here + steps).filter(|&there| there < self.size),
            (false, false) => here.checked_sub(steps),
        }
    }

    /// The places exactly `distance` from `here`.
    pub(super) fn at(self, here: u32, distance: u32) -> impl Iterator<Item = u32> {
        let [ahead, behind] = [true, false].map(|forward| {
            let there = (distance < self.size).then(|| self.moved(here, distance, forward))??;
            (self.distance(here, there) == distance).then_some(there)
        });
        ahead.into_iter().chain(behind.filter(|_| behind != ahead))
    }
}

impl Grid {
    pub(super) fn new(nodes: u32, shape: Option<[u32; 2]>, wraps: bool) -> Result<Self, Error> {
        let side = nodes.isqrt();
        let [columns, rows] = shape.unwrap_or([side; 2]);
        let fits = columns.checked_mul(rows) == Some(nodes);
        let squares = format!(
            "a square, such as {} or {}, unless `shape` gives the columns and rows",
            side.pow(2),
            (side + 1).pow(2)
        );
        require(fits || shape.is_some(), "nodes", nodes, squares)?;
        let shown = format!("[{columns}, {rows}]");
        require(
            fits,
            "shape",
            &shown,
            format!("columns and rows whose product is the {nodes} nodes"),
        )?;
        require(
            width_of(columns - 1) + width_of(rows - 1) <= ADDRESS_BITS,
            "shape",
            &shown,
            format!(
                "one whose coordinates together fit in {ADDRESS_BITS} bits, such as [256, 256] \
                 or [512, 128]"
            ),
        )?;
        Ok(Self {
            lines: [columns, rows].map(|size| Line { size, wraps }),
        })
    }

    pub fn column_bits(self) -> u32 {
        width_of(self.lines[0].size - 1)
    }

    /// The row above the column.
    pub fn position(self, node: u32) -> u32 {
        let [x, y] = self.coordinates(node);
        y << self.column_bits() | x
    }

    pub fn node_at(self, position: u32) -> u32 {
        self.node([
            position & mask(self.column_bits()),
            position >> self.column_bits(),
        ])
    }

    fn coordinates(self, node: u32) -> [u32; 2] {
        [node % self.lines[0].size, node / self.lines[0].size]
    }

    fn node(self, [x, y]: [u32; 2]) -> u32 {
        x + y * self.lines[0].size
    }

    fn at(self, node: u32, distance: u32) -> impl Iterator<Item = u32> {
        let ([row, column], [x, y]) = (self.lines, self.coordinates(node));
        (distance.saturating_sub(column.size)..=distance.min(row.size)).flat_map(move |across| {
            row.at(x, across).flat_map(move |x| {
                column
                    .at(y, distance - across)
                    .map(move |y| self.node([x, y]))
            })
        })
    }
}

impl Graph for Grid {
    fn nodes(&self) -> u32 {
        self.lines[0].size * self.lines[1].size
    }

    fn node_links(&self) -> u32 {
        4
    }

    fn far_end(&self, router: u32, link: u32) -> Option<End> {
        let (axis, mut place) = (link as usize / 2, self.coordinates(router));
        let line = Some(self.lines[axis]).filter(|line| line.size > 1)?;
        place[axis] = line.moved(place[axis], 1, link.is_multiple_of(2))?;
        Some(End {
            router: self.node(place),
            link: link ^ 1,
        })
    }

    fn distance(&self, from: u32, to: u32) -> u32 {
        let (here, there) = (self.coordinates(from), self.coordinates(to));
        (0..2)
            .map(|axis| self.lines[axis].distance(here[axis], there[axis]))
            .sum()
    }

    fn diameter(&self) -> u32 {
        let longest = |line: &Line| {
            if line.wraps {
                line.size / 2
            } else {
                line.size - 1
            }
        };
        self.lines.iter().map(longest).sum()
    }

    fn count_at(&self, node: u32, distance: u32) -> u32 {
        self.at(node, distance).count() as u32
    }

    fn nth_at(&self, node: u32, distance: u32, rank: u32) -> u32 {
        self.at(node, distance)
            .nth(rank as usize)
            .expect("the rank is below the count")
    }

    fn shape(&self) -> Option<[u32; 2]> {
        Some(self.lines.map(|line| line.size))
    }

    /// Along the row first. Halfway round a ring, half the destinations go each way.
    fn ordered(&self, router: u32, destination: u32) -> Step {
        let (here, there) = (self.coordinates(router), self.coordinates(destination));
        let axis = usize::from(here[0] == there[0]);
        let step = self.lines[axis].step(here[axis], there[axis], (there[0] ^ there[1]) & 1 == 0);
        Step {
            link: 2 * axis as u32 + step.link,
            ..step
        }
    }

    fn nearer(&self, router: u32, destination: u32) -> u128 {
        let (here, there) = (self.coordinates(router), self.coordinates(destination));
        self.lines[0].nearer(here[0], there[0]) | self.lines[1].nearer(here[1], there[1]) << 2
    }

    /// The thesis's torus tries all four directions, even the one that the packet came from.
    fn adaptive(&self, router: u32, destination: u32, _arrived_by: Option<u32>) -> u128 {
        let both_ways = |line: Line| if line.size > 1 { 3 } else { 0 };
        match self.lines[0].wraps {
            true => both_ways(self.lines[0]) | both_ways(self.lines[1]) << 2,
            false => self.nearer(router, destination),
        }
    }

    fn first_choice(&self, router: u32, destination: u32, _arrived_by: Option<u32>) -> Option<u32> {
        let (here, there) = (self.coordinates(router), self.coordinates(destination));
        let steps = [0, 1].map(|axis| self.lines[axis].steps(here[axis], there[axis]));
        let links = steps.as_flattened().iter().zip(0..).filter(|it| *it.0 > 0);
        Some(links.min().filter(|_| self.lines[0].wraps)?.1)
    }

    fn has_datelines(&self) -> bool {
        self.lines.iter().any(|line| line.wraps && line.size > 3)
    }

    fn ordered_turns(&self, _router: u32, arrived_by: u32) -> u128 {
        1 << (arrived_by ^ 1)
            | if arrived_by < NORTH {
                1 << NORTH | 1 << SOUTH
            } else {
                0
            }
    }

    fn formula(&self, _router: u32) -> Option<Formula> {
        Some(Formula::Grid(*self))
    }
}
