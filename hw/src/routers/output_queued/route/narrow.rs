//! Keeps the part of a set that passes the last filter which any of it passes. It has no state.

use crate::cells::signals;
use ocube_netlist::prelude::*;

#[derive(LogicBlock)]
pub struct Narrow {
    pub pool: Vec<Signal<In, Bits<32>>>,
    /// Masks as long as `pool`, one after another.
    pub filter: Vec<Signal<In, Bits<32>>>,
    pub kept: Vec<Signal<Out, Bits<32>>>,
    passes: Vec<Signal<Local, Bit>>,
    _words: usize,
    origin: Origin,
}

impl Narrow {
    pub fn new(words: usize, filter_words: usize) -> Self {
        Self {
            pool: signals(words),
            filter: signals(filter_words),
            kept: signals(words),
            passes: signals(filter_words / words),
            _words: words,
            origin: Origin::of::<Self>(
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
            self.kept[w].next = self.pool[w].val();
        }
        for words in self._words..(self._words + 1) {
            for f in 0..self.passes.len() {
                self.passes[f].next = false;
                for w in 0..self._words {
                    self.passes[f].next = self.passes[f].val()
                        || (self.pool[w].val() & self.filter[f * words + w].val()).any();
                }
                for w in 0..self._words {
                    if self.passes[f].val() {
                        self.kept[w].next = self.pool[w].val() & self.filter[f * words + w].val();
                    }
                }
            }
        }
    }
}
