//! What stands behind one node's stream ports, and adds its tally to those of two other nodes.
//!
//! Its parts stall at random, differently in each node, so that nodes drift apart and contend.

use super::consumer::Consumer;
use super::producer::{Producer, Sending};
use super::sweep_counter::{Answering, SweepCounter};
use super::tally::{TallyIn, TallyOut};
use super::word::{Schedule, Shuffle};
use crate::cells::{StreamReceiver, constant, counter, repeated, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct GeneratorNode {
    pub clock: Signal<In, ClockReset>,
    /// This node's number.
    pub address: Signal<In, Bits<16>>,
    /// AXI4-Stream into the network, for one message class.
    pub sending: Vec<Sending>,
    /// AXI4-Stream out of the network, for one message class.
    pub receiving: Vec<StreamReceiver>,
    /// The signal tree.
    pub gc_: Vec<Answering>,
    /// The tally of a node below this one.
    pub child: Vec<TallyIn>,
    /// The sum of this node's and its children's.
    pub tally: TallyOut,
    /// The collections that this node has seen.
    pub sweeps: Signal<Out, Bits<16>>,
    producer: Vec<Producer>,
    consumer: Vec<Consumer>,
    sweep_counter_: Vec<SweepCounter>,
    noise: Register<Bits<16>>,
    /// The producers rest for long spells too, or nodes would keep in step and never meet.
    resting: Register<Bit>,
    spell_mask: Constant<Bits<16>>,
    shuffle: Shuffle,
    messages: Register<Bits<32>>,
    words: Register<Bits<32>>,
    faults: Register<Bits<3>>,
    busy: Register<Bit>,
    all_messages: Signal<Local, Bits<32>>,
    all_words: Signal<Local, Bits<32>>,
    all_faults: Signal<Local, Bits<3>>,
    any_busy: Signal<Local, Bit>,
    origin: Origin,
}
inputs!(GeneratorNode: clock, address, sending, receiving, gc_, child);

impl GeneratorNode {
    pub const CHILDREN: u32 = 2;

    pub fn new(schedule: &Schedule, keeps_order: bool, has_collector: bool) -> Self {
        let classes = schedule.classes as usize;
        Self {
            clock: Signal::default(),
            address: Signal::default(),
            sending: signals(classes),
            receiving: signals(classes),
            gc_: signals(has_collector.into()),
            child: signals(Self::CHILDREN as usize),
            tally: TallyOut::default(),
            sweeps: Signal::default(),
            producer: repeated(classes, || Producer::new(schedule)),
            consumer: repeated(classes, || Consumer::new(schedule, keeps_order)),
            sweep_counter_: signals(has_collector.into()),
            noise: Register::default(),
            resting: Register::default(),
            spell_mask: constant(schedule.spell - 1),
            shuffle: Shuffle::default(),
            messages: counter(schedule.total(schedule.messages)),
            words: counter(schedule.total(schedule.words)),
            faults: Register::default(),
            busy: Register::new(true),
            all_messages: Signal::default(),
            all_words: Signal::default(),
            all_faults: Signal::default(),
            any_busy: Signal::default(),
            origin: Origin::documented::<Self>(
                "Sends traffic into one node's ports and checks what comes out. Its tally
                 includes those of its children.",
            ),
        }
    }
}

impl Logic for GeneratorNode {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, noise, resting, messages, words, faults, busy);
        self.tally.messages.next = self.messages.q.val();
        self.tally.words.next = self.words.q.val();
        self.tally.faults.next = self.faults.q.val();
        self.tally.busy.next = self.busy.q.val();

        // What is mixed in is never zero, so the sequence leaves zero and has its full period.
        self.shuffle.value.next = self.noise.q.val();
        self.noise.d.next = self.shuffle.successor.val() ^ ((self.address.val() << 1) | 1);
        if (self.noise.q.val() & self.spell_mask.val()) == 0 {
            self.resting.d.next = !self.resting.q.val();
        }

        self.all_messages.next = 0.into();
        self.all_words.next = 0.into();
        self.all_faults.next = self.faults.q.val();
        self.any_busy.next = false;
        for c in 0..self.child.len() {
            self.all_messages.next = self.all_messages.val() + self.child[c].messages.val();
            self.all_words.next = self.all_words.val() + self.child[c].words.val();
            self.all_faults.next = self.all_faults.val() | self.child[c].faults.val();
            self.any_busy.next = self.any_busy.val() || self.child[c].busy.val();
        }

        for k in 0..self.producer.len() {
            self.producer[k].clock.next = self.clock.val();
            self.producer[k].address.next = self.address.val();
            self.producer[k].willing.next = !self.resting.q.val()
                && (self.noise.q.val().get_bit(k) || self.noise.q.val().get_bit(k + 11));
            Sending::link(&mut self.sending[k], &mut self.producer[k].port);

            self.consumer[k].clock.next = self.clock.val();
            self.consumer[k].address.next = self.address.val();
            self.consumer[k].willing.next =
                self.noise.q.val().get_bit(k + 5) || self.noise.q.val().get_bit(k + 13);
            StreamReceiver::link(&mut self.receiving[k], &mut self.consumer[k].port);

            self.all_messages.next = self.all_messages.val() + self.consumer[k].messages.val();
            self.all_words.next = self.all_words.val() + self.consumer[k].words.val();
            self.any_busy.next = self.any_busy.val() || !self.consumer[k].complete.val();
            if self.consumer[k].wrong.val() || self.sending[k].dropped.val() {
                self.all_faults.next = self.all_faults.val() | 1;
            }
            if self.consumer[k].extra.val() {
                self.all_faults.next = self.all_faults.val() | 2;
            }
        }

        self.sweeps.next = 0.into();
        for g in 0..self.gc_.len() {
            self.sweep_counter_[g].clock.next = self.clock.val();
            self.sweep_counter_[g].address.next = self.address.val();
            self.sweep_counter_[g].willing.next = self.noise.q.val().get_bit(15);
            Answering::link(&mut self.gc_[g], &mut self.sweep_counter_[g].gc);
            self.sweeps.next = self.sweep_counter_[g].sweeps.val();
            self.any_busy.next = self.any_busy.val() || self.sweep_counter_[g].sweeps.val() == 0;
            if self.sweep_counter_[g].early.val() {
                self.all_faults.next = self.all_faults.val() | 4;
            }
        }

        self.messages.d.next = self.all_messages.val();
        self.words.d.next = self.all_words.val();
        self.faults.d.next = self.all_faults.val();
        self.busy.d.next = self.any_busy.val();
    }
}
