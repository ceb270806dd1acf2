//! Reads the [encoder](super::encoder)'s mark, and keeps only the bytes of the message.
//!
//! A beat whose last byte looks like a mark waits for the next, which may be only a mark of no bytes.
//! So nothing may come between the beats of a message.

use super::encoder::MARK;
use crate::adapter::beat::{BeatIn, BeatOut, LanesIn, LanesOut};
use crate::cells::{constant, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Decoder {
    pub clock: Signal<In, ClockReset>,
    pub from: BeatIn,
    /// A byte of that beat, and above it whether its word was sent.
    pub from_lane: LanesIn,
    pub to: BeatOut,
    /// A byte of that beat, and above it whether it is kept.
    pub to_lane: LanesOut,
    /// It holds a beat.
    pub busy: Signal<Out, Bit>,
    valid: Register<Bit>,
    last: Register<Bit>,
    /// Only the next beat tells whether this one is the last.
    is_in_doubt: Register<Bit>,
    node: Register<Bits<16>>,
    user: Register<Bits<24>>,
    lane: Vec<Register<Bits<9>>>,
    /// For each word, and for one more that never is: it was sent.
    is_sent: Vec<Signal<Local, Bit>>,
    /// Of the word at hand.
    looks_marked: Signal<Local, Bit>,
    decoded: Vec<Signal<Local, Bits<9>>>,
    /// The beat that comes only ends the one that is held.
    only_ends: Signal<Local, Bit>,
    takes: Signal<Local, Bit>,
    #[radix(16)]
    mark: Constant<Bits<9>>,
    position: Vec<Constant<Bits<2>>>,
    _words: usize,
    origin: Origin,
}

impl Decoder {
    pub fn new(words: usize) -> Self {
        Self {
            clock: Signal::default(),
            from: BeatIn::default(),
            from_lane: signals(4 * words),
            to: BeatOut::default(),
            to_lane: signals(4 * words),
            busy: Signal::default(),
            valid: Register::default(),
            last: Register::default(),
            is_in_doubt: Register::default(),
            node: Register::default(),
            user: Register::default(),
            lane: signals(4 * words),
            is_sent: signals(words + 1),
            looks_marked: Signal::default(),
            decoded: signals(4 * words),
            only_ends: Signal::default(),
            takes: Signal::default(),
            mark: constant(MARK),
            position: (0..4).map(constant).collect(),
            _words: words,
            origin: Origin::documented::<Self>(
                "Finds the bytes in use from the mark on a message's last word.",
            ),
        }
    }
}

impl Logic for Decoder {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, valid, last, is_in_doubt, node, user);
        for w in 0..self.is_sent.len() {
            self.is_sent[w].next = false;
        }
        for w in 0..self._words {
            self.is_sent[w].next = self.from_lane[4 * w].val().get_bit(8);
        }
        self.looks_marked.next = false;
        for w in 0..self._words {
            self.looks_marked.next = (self.from_lane[4 * w + 3].val() & 0xfc) == self.mark.val();
            for b in 0..4 {
                self.decoded[4 * w + b].next = self.from_lane[4 * w + b].val().replace_bit(
                    8,
                    self.is_sent[w].val()
                        && (!self.from.last.val()
                            || self.is_sent[w + 1].val()
                            || !self.looks_marked.val()
                            || self.from_lane[4 * w + 3].val().get_bits::<2>(0)
                                > self.position[b].val()),
                );
            }
        }

        self.only_ends.next = self.is_in_doubt.q.val() && !self.decoded[0].val().get_bit(8);
        self.from.ready.next = !self.valid.q.val() || self.to.ready.val();
        self.takes.next = self.from.valid.val() && (!self.valid.q.val() || self.to.ready.val());
        if self.takes.val() {
            self.valid.d.next = !self.only_ends.val();
            self.last.d.next = self.from.last.val();
            self.is_in_doubt.d.next = !self.from.last.val() && self.looks_marked.val();
            self.node.d.next = self.from.node.val();
            self.user.d.next = self.from.user.val();
        } else if self.to.ready.val() && !self.is_in_doubt.q.val() {
            self.valid.d.next = false;
        }
        for l in 0..self.lane.len() {
            self.lane[l].clock.next = self.clock.val();
            self.lane[l].d.next = self.lane[l].q.val();
            if self.takes.val() {
                self.lane[l].d.next = self.decoded[l].val();
            }
            self.to_lane[l].next = self.lane[l].q.val();
        }
        self.to.valid.next =
            self.valid.q.val() && (!self.is_in_doubt.q.val() || self.from.valid.val());
        self.to.last.next = self.last.q.val() || self.only_ends.val();
        self.to.node.next = self.node.q.val();
        self.to.user.next = self.user.q.val();
        self.busy.next = self.valid.q.val();
    }
}
