//! Keeps the part of a set that passes the last filter which any of it passes. It has no state.

use crate::cells::{constants, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Narrow {
    /// A mask of candidate channels.
    #[radix(16)]
    pub pool: Vec<Signal<In, Bits<32>>>,
    /// Masks as long as `pool`, one after another.
    #[radix(16)]
    pub filter: Vec<Signal<In, Bits<32>>>,
    /// The part of `pool` that is left.
    pub kept: Vec<Signal<Out, Bits<32>>>,
    /// `pool`, cut to the bits that can be set.
    channels: Vec<Signal<Local, Bits<32>>>,
    passes: Vec<Signal<Local, Bit>>,
    channel_mask: Vec<Constant<Bits<32>>>,
    _words: usize,
    origin: Origin,
}

impl Narrow {
    pub fn new(channel_mask: &[u32], filter_words: usize) -> Self {
        let words = channel_mask.len();
        Self {
            pool: signals(words),
            filter: signals(filter_words),
            kept: signals(words),
            channels: signals(words),
            passes: signals(filter_words / words),
            channel_mask: constants(channel_mask),
            _words: words,
            origin: Origin::documented::<Self>(
                "Keeps the part of the pool that passes the last filter which any of it
                 passes.",
            ),
        }
    }
}

impl Logic for Narrow {
    #[hdl_gen]
    fn update(&mut self) {
        for w in 0..self._words {
            self.channels[w].next = self.pool[w].val() & self.channel_mask[w].val();
            self.kept[w].next = self.channels[w].val();
        }
        for words in self._words..(self._words + 1) {
            for f in 0..self.passes.len() {
                self.passes[f].next = false;
                for w in 0..self._words {
                    self.passes[f].next = self.passes[f].val()
                        || (self.channels[w].val() & self.filter[f * words + w].val()).any();
                }
                for w in 0..self._words {
                    if self.passes[f].val() {
                        self.kept[w].next =
                            self.channels[w].val() & self.filter[f * words + w].val();
                    }
                }
            }
        }
    }
}
