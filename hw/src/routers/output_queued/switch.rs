//! The crossbar that moves words from input FIFOs to outputs, with an arbiter for each output.
//!
//! Every output has its own path, so packets for different outputs move at the same time, each
//! at one word a cycle. A packet crosses from the cycle after its grant, and the injector asks a
//! cycle ahead to hide that. Behind a narrow link a channel has the cycle to spare. Behind one
//! that brings a word in every cycle it has not, so there a first word crosses with its grant.

use super::interfaces::{Feed, RequestReader};
use super::layout::Layout;
use crate::cells::HeadReader;
use crate::cells::{Arbiter, constants, mask_of, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Switch {
    pub clock: Signal<In, ClockReset>,
    /// The oldest word at one input.
    pub head: Vec<HeadReader>,
    /// For each input, a mask of the one output that its head would take if it starts a packet.
    pub choice: Vec<Signal<In, Bits<32>>>,
    /// The injector asks for an output a cycle ahead.
    pub request_: Vec<RequestReader>,
    /// One output.
    pub feed: Vec<Feed>,
    arbiter: Vec<Arbiter>,
    /// Masks of inputs: those that own an output, those whose output takes a word, and those whose
    /// first word crosses with its grant.
    connected: Vec<Signal<Local, Bits<32>>>,
    flowing: Vec<Signal<Local, Bits<32>>>,
    starting: Vec<Signal<Local, Bits<32>>>,
    /// Those that have a word, and those whose word ends a packet.
    offering: Vec<Signal<Local, Bits<32>>>,
    ending: Vec<Signal<Local, Bits<32>>>,
    /// The input gives a word to the output that it owns.
    advances: Vec<Signal<Local, Bit>>,
    /// The input has a packet that has no output yet.
    waiting: Vec<Signal<Local, Bit>>,
    /// For each output, masks of the inputs that ask for it and of those that ever can.
    chosen_by: Vec<Signal<Local, Bits<32>>>,
    reaches: Vec<Constant<Bits<32>>>,
    /// No input before this one reaches the output.
    first: Signal<Local, Bit>,
    /// The output shows this input's word.
    selected: Signal<Local, Bit>,
    owner: Signal<Local, Bits<32>>,
    /// The output's part of `starting`.
    starter: Signal<Local, Bits<32>>,
    /// The mask of the inputs that may be `starting`.
    prompt: Vec<Constant<Bits<32>>>,
    _channels: usize,
    _words: usize,
    origin: Origin,
}

impl Switch {
    pub fn new(layout: &Layout) -> Self {
        let (ports, words) = (layout.ports(), layout.port_words());
        let channels = layout.channels().count() as usize;
        let has_prompt = layout.sizes.has_word_links();
        let reaches: Vec<_> = (0..ports)
            .map(|output| mask_of(ports, |input| layout.joins(input, output)))
            .collect();
        Self {
            clock: Signal::default(),
            head: signals(ports),
            choice: signals(ports * words),
            request_: signals(ports - channels),
            feed: signals(ports),
            arbiter: reaches.iter().map(|inputs| Arbiter::new(inputs)).collect(),
            connected: signals(words),
            flowing: signals(words),
            starting: signals(words),
            offering: signals(words),
            ending: signals(words),
            advances: signals(ports),
            waiting: signals(ports),
            chosen_by: signals(ports * words),
            reaches: constants(&reaches.concat()),
            first: Signal::default(),
            selected: Signal::default(),
            owner: Signal::default(),
            starter: Signal::default(),
            prompt: constants(&mask_of(ports, |input| has_prompt && input < channels)),
            _channels: channels,
            _words: words,
            origin: Origin::documented::<Self>(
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
            self.starting[w].next = 0.into();
            self.offering[w].next = 0.into();
            self.ending[w].next = 0.into();
            for o in 0..self.feed.len() {
                self.connected[w].next = self.connected[w].val() | self.arbiter[o].owner[w].val();
                if self.feed[o].ready.val() {
                    self.flowing[w].next = self.flowing[w].val() | self.arbiter[o].owner[w].val();
                }
            }
        }
        for i in 0..self.head.len() {
            self.offering[i / 32].next = self.offering[i / 32]
                .val()
                .replace_bit(i & 31, self.head[i].valid.val());
            self.ending[i / 32].next = self.ending[i / 32]
                .val()
                .replace_bit(i & 31, self.head[i].valid.val() && self.head[i].last.val());
            self.advances[i].next =
                self.head[i].valid.val() && self.flowing[i / 32].val().get_bit(i & 31);
            self.waiting[i].next = self.head[i].valid.val()
                && self.head[i].first.val()
                && !self.connected[i / 32].val().get_bit(i & 31);
        }
        for i in self._channels..self.head.len() {
            self.waiting[i].next = self.request_[0].valid.val()
                && (!self.connected[i / 32].val().get_bit(i & 31)
                    || (self.advances[i].val() && self.head[i].last.val()));
            self.request_[0].granted.next = false;
        }

        for words in self._words..(self._words + 1) {
            for o in 0..self.feed.len() {
                for w in 0..self._words {
                    self.chosen_by[o * words + w].next = 0.into();
                }
                self.feed[o].word.next = 0.into();
                self.first.next = true;
                for i in 0..self.head.len() {
                    if self.reaches[o * words + i / 32].val().get_bit(i & 31) {
                        self.chosen_by[o * words + i / 32].next =
                            self.chosen_by[o * words + i / 32].val().replace_bit(
                                i & 31,
                                self.waiting[i].val()
                                    && self.choice[i * words + o / 32].val().get_bit(o & 31),
                            );
                        self.selected.next = self.arbiter[o].owner[i / 32].val().get_bit(i & 31);
                        if self.prompt[i / 32].val().get_bit(i & 31) && self.arbiter[o].idle.val() {
                            self.selected.next =
                                self.arbiter[o].leader[i / 32].val().get_bit(i & 31);
                        }
                        if self.first.val() || self.selected.val() {
                            self.feed[o].word.next = self.head[i].word.val();
                        }
                        self.first.next = false;
                    }
                }

                self.feed[o].write.next = false;
                self.feed[o].last.next = false;
                for w in 0..self._words {
                    self.owner.next =
                        self.arbiter[o].owner[w].val() & self.reaches[o * words + w].val();
                    self.feed[o].write.next = self.feed[o].write.val()
                        || (self.owner.val() & self.offering[w].val()).any();
                    self.feed[o].last.next =
                        self.feed[o].last.val() || (self.owner.val() & self.ending[w].val()).any();
                }
                self.feed[o].write.next = self.feed[o].write.val() && self.feed[o].ready.val();

                self.arbiter[o].clock.next = self.clock.val();
                self.arbiter[o].room.next = self.feed[o].room.val();
                self.arbiter[o].finish.next = self.feed[o].last.val() && self.feed[o].ready.val();
                self.feed[o].reserve.next = self.arbiter[o].grant.val();
                for w in 0..self._words {
                    self.arbiter[o].requests[w].next = self.chosen_by[o * words + w].val();
                    self.starter.next = 0.into();
                    if self.arbiter[o].idle.val()
                        && self.feed[o].room.val()
                        && self.feed[o].ready.val()
                    {
                        self.starter.next = self.arbiter[o].leader[w].val()
                            & self.prompt[w].val()
                            & self.reaches[o * words + w].val();
                    }
                    self.starting[w].next = self.starting[w].val() | self.starter.val();
                    self.feed[o].write.next = self.feed[o].write.val() || self.starter.val().any();
                }
                for i in self._channels..self.head.len() {
                    if self.arbiter[o].grant.val()
                        && self.arbiter[o].leader[i / 32].val().get_bit(i & 31)
                    {
                        self.request_[0].granted.next = true;
                    }
                }
            }
        }
        for i in 0..self.head.len() {
            self.head[i].pop.next =
                self.advances[i].val() || self.starting[i / 32].val().get_bit(i & 31);
        }
    }
}
