//! Offers something wide as several transfers, the lowest words first.

use crate::cells::{constant, counter, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Scatter {
    pub clock: Signal<In, ClockReset>,
    /// All the words. They must stay until the last part is taken.
    pub whole: Vec<Signal<In, Bits<32>>>,
    /// Those of the present transfer.
    pub part: Vec<Signal<Out, Bits<32>>>,
    /// It is the last of the whole.
    pub is_last: Signal<Out, Bit>,
    /// It is taken at this edge.
    pub advance: Signal<In, Bit>,
    position: Register<Bits<4>>,
    last_position: Constant<Bits<4>>,
    _parts: usize,
    _words: usize,
    origin: Origin,
}

impl Scatter {
    pub fn new(parts: u32, words: usize) -> Self {
        Self {
            clock: Signal::default(),
            is_last: Signal::default(),
            advance: Signal::default(),
            whole: signals(parts as usize * words),
            part: signals(words),
            position: counter(parts - 1),
            last_position: constant(parts - 1),
            _parts: parts as usize,
            _words: words,
            origin: Origin::documented::<Self>("Offers something wide as several transfers."),
        }
    }
}

impl Logic for Scatter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, position);
        self.is_last.next = self.position.q.val() == self.last_position.val();
        if self.advance.val() {
            self.position.d.next = self.position.q.val() + 1;
            if self.is_last.val() {
                self.position.d.next = 0.into();
            }
        }
        for words in self._words..(self._words + 1) {
            for w in 0..self._words {
                self.part[w].next = self.whole[w].val();
                for p in 1..self._parts {
                    if self.position.q.val().index() == p {
                        self.part[w].next = self.whole[p * words + w].val();
                    }
                }
            }
        }
    }
}
