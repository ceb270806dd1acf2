//! Pads a message to whole words, so that its last word tells its length in bytes.
//!
//! The first word that is not full ends the message, and its top byte is a mark: [`MARK`] plus the
//! number of bytes in use. A message that fills its last beat needs no mark, unless its last byte looks
//! like one. It then gets one more beat, with a mark of no bytes.

use crate::adapter::beat::{BeatIn, BeatOut, LanesIn, LanesOut};
use crate::cells::{constant, signals};
use ocube_netlist::prelude::*;

/// The bytes from this to `0xfb` are rare in numbers, and never occur in UTF-8.
pub(super) const MARK: u32 = 0xf8;

#[derive(LogicBlock, Documented)]
pub struct Encoder {
    pub clock: Signal<In, ClockReset>,
    pub from: BeatIn,
    /// A byte of that beat, and above it whether it is kept.
    pub from_lane: LanesIn,
    /// Above its tag is the number of words in use after the first.
    pub to: BeatOut,
    /// A byte of that beat.
    pub to_lane: LanesOut,
    /// The beat has been sent, and is followed by the mark of no bytes.
    is_extra: Register<Bit>,
    needs_extra: Signal<Local, Bit>,
    /// Of the word at hand: it is sent, and the byte on top of it.
    is_sent: Signal<Local, Bit>,
    top: Signal<Local, Bits<9>>,
    upper_words: Signal<Local, Bits<24>>,
    #[radix(16)]
    mark: Vec<Constant<Bits<9>>>,
    number: Vec<Constant<Bits<24>>>,
    origin: Origin,
}

impl Encoder {
    pub fn new(words: usize) -> Self {
        Self {
            clock: Signal::default(),
            from: BeatIn::default(),
            from_lane: signals(4 * words),
            to: BeatOut::default(),
            to_lane: signals(4 * words),
            is_extra: Register::default(),
            needs_extra: Signal::default(),
            is_sent: Signal::default(),
            top: Signal::default(),
            upper_words: Signal::default(),
            mark: (0..4).map(|bytes| constant(MARK + bytes)).collect(),
            number: (0..words as u32).map(constant).collect(),
            origin: Origin::documented::<Self>(
                "Marks a message's last word with the number of its bytes in use.",
            ),
        }
    }
}

impl Logic for Encoder {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, is_extra);
        self.is_sent.next = true;
        self.top.next = 0.into();
        self.upper_words.next = 0.into();
        for w in 0..self.number.len() {
            self.top.next = self.mark[0].val();
            for b in 0..3 {
                self.to_lane[4 * w + b].next = self.from_lane[4 * w + b].val();
                if self.from_lane[4 * w + b].val().get_bit(8) && !self.is_extra.q.val() {
                    self.top.next = self.mark[b + 1].val();
                }
            }
            if self.from_lane[4 * w + 3].val().get_bit(8) && !self.is_extra.q.val() {
                self.top.next = self.from_lane[4 * w + 3].val();
            }
            self.to_lane[4 * w + 3].next = self.top.val();
            if self.is_sent.val() {
                self.upper_words.next = self.number[w].val();
            }
            self.is_sent.next = self.top.val().get_bit(8);
        }
        self.needs_extra.next = self.from.last.val()
            && self.is_sent.val()
            && (self.top.val() & 0xfc) == self.mark[0].val();
        if self.from.valid.val() && self.to.ready.val() {
            self.is_extra.d.next = self.needs_extra.val();
        }
        self.from.ready.next = self.to.ready.val() && !self.needs_extra.val();
        self.to.valid.next = self.from.valid.val();
        self.to.last.next = self.from.last.val() && !self.needs_extra.val();
        self.to.node.next = self.from.node.val();
        self.to.user.next = (self.upper_words.val() << 16) | (self.from.user.val() & 0xffff);
    }
}
