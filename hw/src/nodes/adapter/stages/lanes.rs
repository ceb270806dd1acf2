//! Between the words and `tkeep` of a port and the lanes of a beat. Neither block has state.

use crate::adapter::beat::{LanesIn, LanesOut};
use crate::cells::signals;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct WordsToLanes {
    /// A word of the beat.
    pub word: Vec<Signal<In, Bits<32>>>,
    /// Its bytes in use.
    pub keep: Vec<Signal<In, Bits<4>>>,
    /// The beat ends its message.
    pub last: Signal<In, Bit>,
    /// A byte, and above it whether it comes no later than the message's last.
    pub lane: LanesOut,
    /// `keep` leaves out such a byte.
    pub has_hole: Signal<Out, Bit>,
    as_given: Vec<Signal<Local, Bits<9>>>,
    rest: Signal<Local, Bits<32>>,
    is_inside: Signal<Local, Bit>,
    origin: Origin,
}

impl WordsToLanes {
    pub fn new(lanes: usize) -> Self {
        let words = lanes.div_ceil(4);
        Self {
            word: signals(words),
            keep: signals(words),
            last: Signal::default(),
            lane: signals(lanes),
            has_hole: Signal::default(),
            as_given: signals(4 * words),
            rest: Signal::default(),
            is_inside: Signal::default(),
            origin: Origin::documented::<Self>("Cuts a beat's words into bytes."),
        }
    }
}

impl Logic for WordsToLanes {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        for w in 0..self.word.len() {
            self.rest.next = self.word[w].val();
            for b in 0..4 {
                self.as_given[4 * w + b].next = bit_cast::<9, 32>(self.rest.val() & 0xff)
                    .replace_bit(8, self.keep[w].val().get_bit(b));
                self.rest.next = self.rest.val() >> 8;
            }
        }
        self.has_hole.next = false;
        self.is_inside.next = !self.last.val();
        for top in (self.lane.len() - 1)..self.lane.len() {
            for l in 0..self.lane.len() {
                if self.as_given[top - l].val().get_bit(8) {
                    self.is_inside.next = true;
                } else if self.is_inside.val() {
                    self.has_hole.next = true;
                }
                self.lane[top - l].next =
                    (self.as_given[top - l].val()).replace_bit(8, self.is_inside.val());
            }
        }
    }
}

#[derive(LogicBlock, Documented)]
pub struct LanesToWords {
    /// A byte, and above it whether it is kept.
    pub lane: LanesIn,
    /// A word of the beat.
    pub word: Vec<Signal<Out, Bits<32>>>,
    /// Its bytes in use.
    pub keep: Vec<Signal<Out, Bits<4>>>,
    padded: Vec<Signal<Local, Bits<9>>>,
    /// The lane at hand, and the word and `keep` into which it is shifted.
    byte: Signal<Local, Bits<9>>,
    bytes: Signal<Local, Bits<32>>,
    kept: Signal<Local, Bits<4>>,
    origin: Origin,
}

impl LanesToWords {
    pub fn new(lanes: usize) -> Self {
        let words = lanes.div_ceil(4);
        Self {
            lane: signals(lanes),
            word: signals(words),
            keep: signals(words),
            padded: signals(4 * words),
            byte: Signal::default(),
            bytes: Signal::default(),
            kept: Signal::default(),
            origin: Origin::documented::<Self>("Joins a beat's bytes into words."),
        }
    }
}

impl Logic for LanesToWords {
    #[hdl_gen]
    fn update(&mut self) {
        for l in 0..self.lane.len() {
            self.padded[l].next = self.lane[l].val();
        }
        for l in self.lane.len()..self.padded.len() {
            self.padded[l].next = 0.into();
        }
        for w in 0..self.word.len() {
            self.bytes.next = 0.into();
            self.kept.next = 0.into();
            for b in 0..4 {
                self.byte.next = self.padded[4 * w + b].val();
                self.bytes.next = (self.bytes.val() >> 8)
                    | (bit_cast::<32, 8>(self.byte.val().get_bits::<8>(0)) << 24);
                self.kept.next = self.kept.val().replace_bit(b, self.byte.val().get_bit(8));
            }
            self.word[w].next = self.bytes.val();
            self.keep[w].next = self.kept.val();
        }
    }
}
