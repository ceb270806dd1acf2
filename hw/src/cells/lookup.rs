//! Reads the channels that a destination is allowed from one row of a table. It has no state.

use super::{constant, constants, signals};
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Lookup {
    /// The node to reach.
    pub destination: Signal<In, Bits<16>>,
    /// A column for each channel, with a bit for each destination.
    pub row: Vec<Signal<In, Bits<32>>>,
    /// A mask of the channels that the packet may take.
    pub allowed: Vec<Signal<Out, Bits<32>>>,
    selector: Signal<Local, Bits<32>>,
    word_index: Signal<Local, Bits<11>>,
    entries: Signal<Local, Bits<32>>,
    /// The channels that this input ever takes. No other column is read.
    turn_mask: Vec<Constant<Bits<32>>>,
    index_mask: Constant<Bits<11>>,
    _channels: usize,
    _words: usize,
    origin: Origin,
}

impl Lookup {
    /// A column has `words`, and only those in the mask `turns` are read.
    pub fn new(channels: usize, words: usize, turns: &[u32]) -> Self {
        Self {
            destination: Signal::default(),
            row: signals(channels * words),
            allowed: signals(turns.len()),
            selector: Signal::default(),
            word_index: Signal::default(),
            entries: Signal::default(),
            turn_mask: constants(turns),
            index_mask: constant(mask(width_of(words as u32 - 1))),
            _channels: channels,
            _words: words,
            origin: Origin::documented::<Self>(
                "Routing table: for each output channel, one bit for each destination.",
            ),
        }
    }
}

impl Logic for Lookup {
    #[hdl_gen]
    fn update(&mut self) {
        self.selector.next = bits::<32>(1) << self.destination.val().get_bits::<5>(0);
        self.word_index.next = self.destination.val().get_bits::<11>(5) & self.index_mask.val();
        self.entries.next = 0.into();
        for w in 0..self.allowed.len() {
            self.allowed[w].next = 0.into();
        }
        for words in self._words..(self._words + 1) {
            for c in 0..self._channels {
                if self.turn_mask[c / 32].val().get_bit(c & 31) {
                    self.entries.next = self.row[c * words].val();
                    for w in 1..self._words {
                        if self.word_index.val().index() == w {
                            self.entries.next = self.row[c * words + w].val();
                        }
                    }
                    self.allowed[c / 32].next = self.allowed[c / 32]
                        .val()
                        .replace_bit(c & 31, (self.entries.val() & self.selector.val()).any());
                }
            }
        }
    }
}
