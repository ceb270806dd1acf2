//! What the blocks of one S-cube router are built for.

use crate::packet::WORD_BITS;
use ocube_netlist::ir::width_of;

/// A credit comes back four cycles after it is spent, so this many keep a link busy.
pub(super) const INLET_PHITS: u32 = 4;

/// Which of two unfinished circuits gets a link that both want. The higher origin wins a tie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Priority {
    /// The one with more links, as in the thesis. It can starve a sender.
    Length,
    /// The one that has been trying for longer.
    Age,
}

#[derive(Clone, Copy)]
pub struct Sizes {
    pub nodes: u32,
    pub classes: u32,
    pub link_width: u32,
    pub priority: Priority,
    /// A circuit may take any link that leads nearer.
    pub adapts: bool,
}

impl Sizes {
    pub fn dimensions(&self) -> u32 {
        width_of(self.nodes - 1)
    }

    pub fn phits_per_word(&self) -> u32 {
        WORD_BITS / self.link_width
    }
}
