//! One end of a narrow link: a flit's registers, whose data shifts down by a phit at a time.
//!
//! The sending end loads a flit and shifts it out. The receiving end shifts phits in from the top.

use crate::cells::{constant, signals};
use crate::packet::WORD_BITS;
use crate::routers::input_queued::header::HEADER_WORDS;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Gearbox {
    pub clock: Signal<In, ClockReset>,
    /// Take the header from `given`.
    pub load_header: Signal<In, Bit>,
    /// Take the data from `given`.
    pub load_data: Signal<In, Bit>,
    /// A flit's words.
    pub given: Vec<Signal<In, Bits<32>>>,
    /// Shift, unless loading.
    pub shift: Signal<In, Bit>,
    /// The phit that comes in at the top.
    pub phit: Vec<Signal<In, Bits<32>>>,
    /// The words that it holds.
    pub flit: Vec<Signal<Out, Bits<32>>>,
    word: Vec<Register<Bits<32>>>,
    /// The data words, and above them the phit.
    joined: Vec<Signal<Local, Bits<32>>>,
    /// A phit is less than a word: this many bits, and this many fewer than a word.
    is_part: Constant<Bit>,
    down: Constant<Bits<5>>,
    up: Constant<Bits<5>>,
    _data_words: usize,
    origin: Origin,
}

impl Gearbox {
    pub fn new(widths: &[u32], wires: u32) -> Self {
        let (data_words, phit_words) = (
            widths.len() - HEADER_WORDS,
            wires.div_ceil(WORD_BITS) as usize,
        );
        Self {
            clock: Signal::default(),
            load_header: Signal::default(),
            load_data: Signal::default(),
            shift: Signal::default(),
            given: signals(widths.len()),
            phit: signals(phit_words),
            flit: signals(widths.len()),
            word: widths
                .iter()
                .map(|&width| Register::narrow(width, 0))
                .collect(),
            joined: signals(data_words + phit_words),
            is_part: Constant::new(wires < WORD_BITS),
            down: constant(wires % WORD_BITS),
            up: constant(wires.wrapping_neg() % WORD_BITS),
            _data_words: data_words,
            origin: Origin::documented::<Self>(
                "A shift register between flits and the phits of a narrow link.",
            ),
        }
    }
}

impl Logic for Gearbox {
    #[hdl_gen]
    fn update(&mut self) {
        for w in 0..self.word.len() {
            self.word[w].clock.next = self.clock.val();
            self.word[w].d.next = self.word[w].q.val();
            self.flit[w].next = self.word[w].q.val();
        }
        if self.load_header.val() {
            for w in 0..3 {
                self.word[w].d.next = self.given[w].val();
            }
        }
        for words in self._data_words..(self._data_words + 1) {
            for w in 0..self._data_words {
                self.joined[w].next = self.word[w + 3].q.val();
            }
            for w in 0..self.phit.len() {
                self.joined[words + w].next = self.phit[w].val();
            }
        }
        for step in self.phit.len()..(self.phit.len() + 1) {
            for w in 0..self._data_words {
                if self.load_data.val() {
                    self.word[w + 3].d.next = self.given[w + 3].val();
                } else if self.shift.val() {
                    self.word[w + 3].d.next = self.joined[w + step].val();
                    if self.is_part.val() {
                        self.word[w + 3].d.next = (self.joined[w].val() >> self.down.val())
                            | (self.joined[w + 1].val() << self.up.val());
                    }
                }
            }
        }
    }
}
