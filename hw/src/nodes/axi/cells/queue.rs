//! A FIFO in registers, whose entries move toward its head.
//!
//! `has_room`, `valid` and `head` come straight from registers. With one entry it passes a value in
//! every other cycle, and with more in every cycle.

use crate::cells::{constant, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Queue {
    pub clock: Signal<In, ClockReset>,
    /// Add `entry`, if there is room.
    pub offer: Signal<In, Bit>,
    /// It is not full.
    pub has_room: Signal<Out, Bit>,
    /// The words to add.
    pub entry: Vec<Signal<In, Bits<32>>>,
    /// It is not empty.
    pub valid: Signal<Out, Bit>,
    /// Remove the head, if there is one.
    pub pop: Signal<In, Bit>,
    /// The oldest entry.
    pub head: Vec<Signal<Out, Bits<32>>>,
    /// The entry after the head is known: it is stored, or on offer.
    pub has_second: Signal<Out, Bit>,
    /// That entry.
    pub second: Vec<Signal<Out, Bits<32>>>,
    stored: Vec<Register<Bits<32>>>,
    /// A bit for each entry in use.
    filled: Register<Bits<32>>,
    room: Register<Bit>,
    /// Those that are in use after a pop.
    kept: Signal<Local, Bits<32>>,
    pushes: Signal<Local, Bit>,
    #[radix(2)]
    deepest: Constant<Bits<32>>,
    _depth: usize,
    _words: usize,
    origin: Origin,
}

impl Queue {
    /// `widths` has the bits of each word of an entry.
    pub fn new(depth: u32, widths: &[u32]) -> Self {
        let register = |width| Register::narrow(width, 0);
        Self {
            clock: Signal::default(),
            offer: Signal::default(),
            has_room: Signal::default(),
            valid: Signal::default(),
            pop: Signal::default(),
            has_second: Signal::default(),
            kept: Signal::default(),
            pushes: Signal::default(),
            entry: signals(widths.len()),
            head: signals(widths.len()),
            second: signals(widths.len()),
            stored: widths
                .repeat(depth as usize)
                .into_iter()
                .map(register)
                .collect(),
            filled: register(depth),
            room: Register::new(true),
            deepest: constant(1 << (depth - 1)),
            _depth: depth as usize,
            _words: widths.len(),
            origin: Origin::documented::<Self>(
                "FIFO in registers. The oldest entry is always the first.",
            ),
        }
    }
}

impl Logic for Queue {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, filled, room);
        self.has_room.next = self.room.q.val();
        self.valid.next = self.filled.q.val().get_bit(0);
        self.has_second.next = self.filled.q.val().get_bit(1) || self.offer.val();
        self.pushes.next = self.offer.val() && self.room.q.val();
        self.kept.next = self.filled.q.val();
        if self.pop.val() {
            self.kept.next = self.filled.q.val() >> 1;
        }
        self.filled.d.next = self.kept.val();
        if self.pushes.val() {
            self.filled.d.next = (self.kept.val() << 1) | 1;
        }
        self.room.d.next = !(self.filled.d.val() & self.deepest.val()).any();

        for words in self._words..(self._words + 1) {
            for w in 0..self._words {
                self.head[w].next = self.stored[w].q.val();
                self.second[w].next = self.entry[w].val();
                for e in 0..self._depth {
                    self.stored[e * words + w].clock.next = self.clock.val();
                    self.stored[e * words + w].d.next = self.stored[e * words + w].q.val();
                    if self.pushes.val() && !self.kept.val().get_bit(e) {
                        self.stored[e * words + w].d.next = self.entry[w].val();
                    }
                }
                for e in 1..self._depth {
                    if self.filled.q.val().get_bit(e) && self.pop.val() {
                        self.stored[(e - 1) * words + w].d.next =
                            self.stored[e * words + w].q.val();
                    }
                    if e == 1 && self.filled.q.val().get_bit(e) {
                        self.second[w].next = self.stored[e * words + w].q.val();
                    }
                }
            }
        }
    }
}
