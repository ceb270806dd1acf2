//! What the blocks of one S-cube router are built for.

use crate::packet::WORD_BITS;
use ocube_netlist::ir::width_of;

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
    /// The further cycles that each wire of a link takes.
    pub link_stages: u32,
}

impl Sizes {
    pub fn dimensions(&self) -> u32 {
        width_of(self.nodes - 1)
    }

    /// The cycles after which a credit comes back, so this many keep a link busy.
    pub fn inlet_phits(&self) -> u32 {
        4 + 2 * self.link_stages
    }

    pub fn phits_per_word(&self) -> u32 {
        WORD_BITS / self.link_width
    }
}
