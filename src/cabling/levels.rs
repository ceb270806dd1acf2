//! The wires between boards that belong to no link: the signal tree's, the tallies', and readiness.
//!
//! Each cell carries a sample of them. All from one board to another take the same cables and the
//! same cells, so they keep equal delays, as the tree's handshake needs.

use ocube_netlist::{Design, KindId, Terminal};
use std::collections::{BTreeMap, VecDeque};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Output(Terminal),
    /// All the cables of this board are up.
    Ready(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Level {
    pub source: Source,
    pub bits: u32,
}

/// By cable and sending board, from the lowest bit.
#[derive(Default)]
pub struct Levels(BTreeMap<(usize, usize), Vec<Level>>);

impl Levels {
    /// `cables` has the boards that each joins.
    pub fn new(
        design: &Design,
        board_of: impl Fn(KindId, u32) -> Option<usize>,
        cables: &[[usize; 2]],
        boards: usize,
    ) -> Self {
        let between = |wire: [Terminal; 2]| {
            let [from, to] = wire.map(|it| board_of(it.kind, it.instance));
            let bits = design.kind(wire[0].kind).flat.output_width(wire[0].port);
            Some((
                from?,
                to?,
                Level {
                    source: Source::Output(wire[0]),
                    bits,
                },
            ))
        };
        let pairs = (0..boards).flat_map(|from| (0..boards).map(move |to| (from, to)));
        let readiness = pairs.map(|(from, to)| {
            (
                from,
                to,
                Level {
                    source: Source::Ready(from),
                    bits: 1,
                },
            )
        });
        let mut levels = Self::default();
        let ways = Vec::from_iter((0..boards).map(|from| ways_back(from, cables, boards)));
        for (from, mut board, level) in
            readiness.chain(design.wires().into_iter().filter_map(between))
        {
            while let Some((cable, before)) = ways[from][board] {
                let carried = levels.0.entry((cable, before)).or_default();
                carried.extend((!carried.contains(&level)).then_some(level));
                board = before;
            }
        }
        levels
    }

    pub fn on(&self, cable: usize, from: usize) -> &[Level] {
        self.0.get(&(cable, from)).map_or(&[], Vec::as_slice)
    }

    /// The words that the fullest cable needs.
    pub fn words(&self) -> u32 {
        let bits = self
            .0
            .values()
            .map(|levels| levels.iter().map(|it| it.bits).sum());
        bits.fold(0, u32::max).div_ceil(u32::BITS)
    }
}

/// For each other board, the cable by which a shortest way from `first` reaches it, and the board before.
fn ways_back(first: usize, cables: &[[usize; 2]], boards: usize) -> Vec<Option<(usize, usize)>> {
    let (mut ways, mut frontier) = (vec![None; boards], VecDeque::from([first]));
    while let Some(board) = frontier.pop_front() {
        for (cable, &[a, b]) in cables
            .iter()
            .enumerate()
            .filter(|(_, it)| it.contains(&board))
        {
            let other = a + b - board;
            if other != first && ways[other].is_none() {
                ways[other] = Some((cable, board));
                frontier.push_back(other);
            }
        }
    }
    ways
}
