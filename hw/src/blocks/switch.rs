//! The crossbar that moves words from input FIFOs to outputs, with an arbiter for each output.
//!
//! Every output has its own path, so packets for different outputs move at the same time, each
//! at one word a cycle. An input rests for one cycle between packets.

use super::interfaces::{Feed, HeadReader};
use super::{Arbiter, constants, mask_of, signals};
use crate::layout::Layout;
use ocube_netlist::prelude::*;

#[derive(LogicBlock)]
pub struct Switch {
    pub clock: Signal<In, ClockReset>,
    pub head: Vec<HeadReader>,
    /// For each input, a mask of the one output that its head would take if it starts a packet.
    pub choice: Vec<Signal<In, Bits<32>>>,
    pub feed: Vec<Feed>,
    arbiter: Vec<Arbiter>,
    /// Masks of inputs: those that own an output, and those whose output takes a word.
    connected: Vec<Signal<Local, Bits<32>>>,
    flowing: Vec<Signal<Local, Bits<32>>>,
    /// The input has a packet that has no output yet.
    waiting: Vec<Signal<Local, Bit>>,
    /// For each output, masks of the inputs that ask for it and of those that ever can.
    chosen_by: Vec<Signal<Local, Bits<32>>>,
    reaches: Vec<Constant<Bits<32>>>,
    /// No input before this one reaches the output.
    first: Signal<Local, Bit>,
    _words: usize,
    origin: Origin,
}

impl Switch {
    pub fn new(layout: &Layout) -> Self {
        let (ports, words) = (layout.ports(), layout.port_words());
        let reaches: Vec<_> = (0..ports)
            .map(|output| mask_of(ports, |input| layout.joins(input, output)))
            .collect();
        Self {
            clock: Signal::default(),
            head: signals(ports),
            choice: signals(ports * words),
            feed: signals(ports),
            arbiter: reaches.iter().map(|inputs| Arbiter::new(inputs)).collect(),
            connected: signals(words),
            flowing: signals(words),
            waiting: signals(ports),
            chosen_by: signals(ports * words),
            reaches: constants(&reaches.concat()),
            first: Signal::default(),
            _words: words,
            origin: Origin::of::<Self>(
                "Crossbar with one arbiter for each output. Its ports are the links' channels
                 and then, in a node, the processor's.",
            ),
        }
    }
}

impl Logic for Switch {
    #[hdl_gen]
    fn update(&mut self) {
        for w in 0..self._words {
            self.connected[w].next = 0.into();
            self.flowing[w].next = 0.into();
            for o in 0..self.feed.len() {
                self.connected[w].next = self.connected[w].val() | self.arbiter[o].owner[w].val();
                if self.feed[o].ready.val() {
                    self.flowing[w].next = self.flowing[w].val() | self.arbiter[o].owner[w].val();
                }
            }
        }
        for i in 0..self.head.len() {
            self.head[i].pop.next =
                self.head[i].valid.val() && self.flowing[i / 32].val().get_bit(i & 31);
            self.waiting[i].next = self.head[i].valid.val()
                && self.head[i].first.val()
                && !self.connected[i / 32].val().get_bit(i & 31);
        }

        for words in self._words..(self._words + 1) {
            for o in 0..self.feed.len() {
                for w in 0..self._words {
                    self.chosen_by[o * words + w].next = 0.into();
                }
                self.feed[o].write.next = false;
                self.feed[o].word.next = 0.into();
                self.feed[o].last.next = false;
                self.first.next = true;
                for i in 0..self.head.len() {
                    if self.reaches[o * words + i / 32].val().get_bit(i & 31) {
                        self.chosen_by[o * words + i / 32].next =
                            self.chosen_by[o * words + i / 32].val().replace_bit(
                                i & 31,
                                self.waiting[i].val()
                                    && self.choice[i * words + o / 32].val().get_bit(o & 31),
                            );
                        if self.arbiter[o].owner[i / 32].val().get_bit(i & 31) {
                            self.feed[o].write.next = self.head[i].valid.val();
                        }
                        if self.first.val() || self.arbiter[o].owner[i / 32].val().get_bit(i & 31) {
                            self.feed[o].word.next = self.head[i].word.val();
                            self.feed[o].last.next = self.head[i].last.val();
                        }
                        self.first.next = false;
                    }
                }
                self.feed[o].write.next = self.feed[o].write.val() && self.feed[o].ready.val();

                self.arbiter[o].clock.next = self.clock.val();
                for w in 0..self._words {
                    self.arbiter[o].requests[w].next = self.chosen_by[o * words + w].val();
                }
                self.arbiter[o].room.next = self.feed[o].room.val();
                self.arbiter[o].finish.next = self.feed[o].write.val() && self.feed[o].last.val();
                self.feed[o].reserve.next = self.arbiter[o].grant.val();
            }
        }
    }
}
