//! The sizes of a cluster's caches and memory. Addresses are in words.

use ocube_hw::cells::{constant, counter};
use ocube_netlist::prelude::*;

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub cores: u32,
    pub ways: u32,
    /// These four are powers of two.
    pub columns: u32,
    pub block_words: u32,
    pub instruction_words: u32,
    pub memory_words: u32,
    /// The wait states before memory gives a block.
    pub memory_latency: u32,
}

impl Shape {
    /// The bits of an address that choose a word of its block.
    pub fn offset_mask(self) -> Constant<Bits<32>> {
        constant(self.block_words - 1)
    }

    pub fn offset_bits(self) -> Constant<Bits<5>> {
        constant(self.block_words.ilog2())
    }

    pub fn offset_register(self) -> Register<Bits<32>> {
        counter((self.block_words - 1).max(1))
    }

    pub fn address_register(self) -> Register<Bits<32>> {
        counter(self.memory_words - 1)
    }

    /// Those of one way of a data cache.
    pub fn way_words(self) -> u32 {
        self.columns * self.block_words
    }

    /// Of one core's caches, with a word for each tag.
    pub fn cache_bytes(self) -> u64 {
        let data = self.ways * (self.way_words() + 2 * self.columns) + self.columns;
        let instructions = self.instruction_words + self.instruction_words / self.block_words;
        4 * u64::from(data + instructions)
    }
}
