//! The crossbar that moves words from input FIFOs to outputs, with an arbiter for each output.
//!
//! Every output has its own path, so packets for different outputs move at the same time, each
//! at one word a cycle. An input rests for one cycle between packets.

use super::interfaces::{Feed, HeadReader};
use super::{Arbiter, constant, repeated};
use ocube_netlist::prelude::*;

#[derive(LogicBlock)]
pub struct Switch {
    pub clock: Signal<In, ClockReset>,
    pub head: Vec<HeadReader>,
    /// The output, as one bit, that each input's head would take if it starts a packet.
    pub choice: Vec<Signal<In, Bits<32>>>,
    pub feed: Vec<Feed>,
    arbiter: Vec<Arbiter>,
    /// Masks of inputs: those that own an output, those whose output takes a word, and those
    /// with a packet that has no output yet.
    connected: Signal<Local, Bits<32>>,
    flowing: Signal<Local, Bits<32>>,
    waiting: Signal<Local, Bits<32>>,
    chosen_by: Vec<Signal<Local, Bits<32>>>,
    reaches: Vec<Constant<Bits<32>>>,
    _ports: usize,
    origin: Origin,
}

impl Switch {
    /// `reaches` gives, for each output, the mask of inputs that can ask for it.
    pub fn new(reaches: &[u32]) -> Self {
        let ports = reaches.len();
        Self {
            clock: Signal::default(),
            head: repeated(ports, HeadReader::default),
            choice: repeated(ports, Signal::default),
            feed: repeated(ports, Feed::default),
            arbiter: reaches.iter().copied().map(Arbiter::new).collect(),
            connected: Signal::default(),
            flowing: Signal::default(),
            waiting: Signal::default(),
            chosen_by: repeated(ports, Signal::default),
            reaches: reaches.iter().copied().map(constant).collect(),
            _ports: ports,
            origin: Origin::of::<Self>(
                "Crossbar with one arbiter for each output. Port 0 is the processor's, and port
                 d + 1 is the link in dimension d.",
            ),
        }
    }
}

impl Logic for Switch {
    #[hdl_gen]
    fn update(&mut self) {
        self.connected.next = 0.into();
        self.flowing.next = 0.into();
        for o in 0..self._ports {
            self.connected.next = self.connected.val() | self.arbiter[o].owner.val();
            if self.feed[o].ready.val() {
                self.flowing.next = self.flowing.val() | self.arbiter[o].owner.val();
            }
        }

        self.waiting.next = 0.into();
        for i in 0..self._ports {
            self.head[i].pop.next = self.head[i].valid.val() && self.flowing.val().get_bit(i);
            self.waiting.next = self.waiting.val().replace_bit(
                i,
                self.head[i].valid.val()
                    && self.head[i].first.val()
                    && !self.connected.val().get_bit(i),
            );
        }

        for o in 0..self._ports {
            self.chosen_by[o].next = 0.into();
            self.feed[o].write.next = false;
            self.feed[o].word.next = self.head[0].word.val();
            self.feed[o].last.next = self.head[0].last.val();
            for i in 0..self._ports {
                if self.reaches[o].val().get_bit(i) {
                    self.chosen_by[o].next = self.chosen_by[o].val().replace_bit(
                        i,
                        self.waiting.val().get_bit(i) && self.choice[i].val().get_bit(o),
                    );
                    if self.arbiter[o].owner.val().get_bit(i) {
                        self.feed[o].write.next = self.head[i].valid.val();
                        self.feed[o].word.next = self.head[i].word.val();
                        self.feed[o].last.next = self.head[i].last.val();
                    }
                }
            }
            self.feed[o].write.next = self.feed[o].write.val() && self.feed[o].ready.val();

            self.arbiter[o].clock.next = self.clock.val();
            self.arbiter[o].requests.next = self.chosen_by[o].val();
            self.arbiter[o].room.next = self.feed[o].room.val();
            self.arbiter[o].finish.next = self.feed[o].write.val() && self.feed[o].last.val();
            self.feed[o].reserve.next = self.arbiter[o].grant.val();
        }
    }
}
