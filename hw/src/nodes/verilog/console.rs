//! A tile's share of the console. Tiles form a tree, so that a line or the news that all have
//! finished reaches the root in a few cycles, however many there are.

use super::line_merger::LineMerger;
use crate::cells::signals;
use crate::nodes::processor::printer::{ChainIn, ChainOut};
use ocube_netlist::prelude::*;

/// So many tiles form a chain, which gives lines of the same moment in the order of their nodes.
const LONGEST_CHAIN: u32 = 16;

/// For each tile, those on its near and far links. Tile 0 is the root.
pub fn tree(tiles: u32) -> Vec<[Option<u32>; 2]> {
    let mut links = vec![[None; 2]; tiles as usize];
    let mut pending = Vec::from_iter(Some(0..tiles));
    while let Some(subtree) = pending.pop() {
        let near = subtree.start + 1;
        let far = match subtree.end - subtree.start {
            ..=LONGEST_CHAIN => subtree.end,
            size => subtree.start + size / 2,
        };
        let branches = [near..far, far..subtree.end];
        links[subtree.start as usize] = branches.clone().map(|mut it| it.next());
        pending.extend(branches.into_iter().filter(|it| !it.is_empty()));
    }
    links
}

/// No tile is more links than this from the root.
pub fn depth(tiles: u32) -> u32 {
    tiles.min(LONGEST_CHAIN) + tiles.ilog2()
}

#[derive(LogicBlock, Documented)]
pub struct ConsoleBranch {
    pub clock: Signal<In, ClockReset>,
    /// The tree, from the near and the far tile.
    pub up: Vec<ChainIn>,
    /// That link's `ready` is for the other.
    pub passes_over: Vec<Signal<Out, Bit>>,
    /// The tree, toward its root.
    pub down: ChainOut,
    /// `down_ready` is for another tile.
    pub is_passed_over: Signal<In, Bit>,
    /// A byte from this node's module.
    pub character: Signal<In, Bits<8>>,
    /// The module offers that byte.
    pub print: Signal<In, Bit>,
    /// The byte is taken at this edge.
    pub has_room: Signal<Out, Bit>,
    /// A line that the module leaves open may be ended for it.
    pub is_resting: Signal<In, Bit>,
    /// The module is done, and the tile holds no word.
    pub is_finished: Signal<In, Bit>,
    /// The module has failed, or has broken a rule.
    pub has_failed: Signal<In, Bit>,
    lines_: Vec<LineMerger>,
    running: Register<Bit>,
    failed: Register<Bit>,
    origin: Origin,
}

impl ConsoleBranch {
    /// A module that cannot print needs no `lines`.
    pub fn new(lines: Option<LineMerger>) -> Self {
        Self {
            clock: Signal::default(),
            up: signals(2),
            passes_over: signals(2),
            down: ChainOut::default(),
            is_passed_over: Signal::default(),
            character: Signal::default(),
            print: Signal::default(),
            has_room: Signal::default(),
            is_resting: Signal::default(),
            is_finished: Signal::default(),
            has_failed: Signal::default(),
            lines_: Vec::from_iter(lines),
            running: Register::new(true),
            failed: Register::default(),
            origin: Origin::documented::<Self>(
                "Passes lines toward the console, and whether any node is running or has failed.",
            ),
        }
    }
}

impl Logic for ConsoleBranch {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, running, failed);
        self.down.running.next = self.running.q.val();
        self.down.failed.next = self.failed.q.val();
        self.running.d.next = !self.is_finished.val();
        self.failed.d.next = self.has_failed.val();
        for k in 0..self.up.len() {
            if self.up[k].running.val() {
                self.running.d.next = true;
            }
            if self.up[k].failed.val() {
                self.failed.d.next = true;
            }
            self.up[k].ready.next = false;
            self.passes_over[k].next = false;
        }
        self.down.data.next = 0.into();
        self.down.valid.next = false;
        self.has_room.next = true;

        for m in 0..self.lines_.len() {
            self.lines_[m].clock.next = self.clock.val();
            self.lines_[m].character.next = self.character.val();
            self.lines_[m].print.next = self.print.val();
            self.lines_[m].is_resting.next = self.is_resting.val();
            self.has_room.next = self.lines_[m].has_room.val();
            self.down.data.next = self.lines_[m].down_data.val();
            self.down.valid.next = self.lines_[m].down_valid.val();
            self.lines_[m].down_ready.next = self.down.ready.val() && !self.is_passed_over.val();
            if self.lines_[m].has_bytes.val() {
                self.running.d.next = true;
            }
            for k in 0..self.up.len() {
                self.lines_[m].up_data[k].next = self.up[k].data.val();
                self.lines_[m].up_valid[k].next = self.up[k].valid.val();
                self.up[k].ready.next = self.lines_[m].up_ready.val();
                self.passes_over[k].next = self.lines_[m].passes_over[k].val();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tile_hangs_once_from_the_root_and_within_the_depth() {
        for tiles in [1, 2, 16, 17, 33, 1000, 65_536] {
            let (links, mut level, mut seen) = (tree(tiles), vec![0], Vec::new());
            for _ in 0..=depth(tiles) {
                seen.extend(level.iter().copied());
                let above = level.iter().flat_map(|&tile: &u32| links[tile as usize]);
                level = above.flatten().collect();
            }
            seen.sort_unstable();
            assert!(seen.into_iter().eq(0..tiles), "{tiles}");
        }
    }
}
