//! The names of nodes and objects.

use core::fmt;

pub type Node = u16;

/// A reference to an object: its home node (16 bits), a generation (4) and its entry at home (12).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u32);

impl Id {
    /// No object has generation 0.
    pub const NONE: Self = Self(0);
    pub(crate) const ENTRIES: usize = 1 << 12;
    pub(crate) const GENERATIONS: u32 = 15;

    /// A node's first objects take its entries in order, so that other nodes can name them.
    pub fn first(home: Node, entry: usize) -> Self {
        Self(u32::from(home) << 16 | 1 << 12 | entry as u32)
    }

    pub fn home(self) -> Node {
        (self.0 >> 16) as Node
    }

    /// Its place in its home's table.
    pub fn entry(self) -> usize {
        self.0 as usize % Self::ENTRIES
    }

    pub(crate) fn generation(self) -> u32 {
        self.0 >> 12 & Self::GENERATIONS
    }

    /// The name of the next object to use this one's entry.
    pub(crate) fn successor(self) -> Self {
        let generation = self.generation() % Self::GENERATIONS + 1;
        Self(self.0 & !(Self::GENERATIONS << 12) | generation << 12)
    }

    pub(crate) fn hashed_below(self, count: u32) -> usize {
        ((u64::from(self.0.wrapping_mul(0x9e37_79b9)) * u64::from(count)) >> 32) as usize
    }
}

/// Home, entry and generation, as in `5.12a`.
impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let generation = char::from(b'a' - 1 + self.generation() as u8);
        write!(out, "{}.{}{generation}", self.home(), self.entry())
    }
}
