//! The sizes of a Monsoon node, and the fields of its continuations.

use crate::memory::{Sizes, address_bits};
use crate::monsoon::code::Code;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Layout {
    pub code: Arc<Code>,
    /// A power of two.
    pub nodes: u32,
    pub classes: usize,
    pub frames: u32,
    /// In the stack, and again among the arrivals.
    pub tokens: u32,
    pub deferred: u32,
    /// Of one node's share of the heap: a power of two.
    pub heap_words: u32,
}

impl Layout {
    /// The bits of a continuation below its node, which are a token's tag.
    pub fn tag_bits(&self) -> u32 {
        self.code.destination_bits() + address_bits(self.frames)
    }

    pub fn frame_words(&self) -> u64 {
        u64::from(self.frames) * u64::from(self.code.slots)
    }

    pub fn of_endpoint(&self) -> Sizes {
        Sizes {
            nodes: self.nodes,
            classes: self.classes,
            words: self.heap_words,
            deferred: self.deferred,
            local_bits: self.tag_bits(),
        }
    }
}
