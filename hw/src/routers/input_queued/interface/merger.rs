//! Puts the classes' flits on the link to the router, one in each cycle.
//!
//! If two come at once, one waits for a cycle. Its class gives no other meanwhile.

use crate::cells::{constant, signals};
use crate::routers::input_queued::layout::Layout;
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Merger {
    pub clock: Signal<In, ClockReset>,
    /// For each class, the channel of the flit that it gives, if it gives one.
    pub sent: Vec<Signal<In, Bits<32>>>,
    /// For each, whether that is a tail.
    pub tails: Vec<Signal<In, Bit>>,
    /// The words of each one's flit.
    pub flits: Vec<Signal<In, Bits<32>>>,
    /// For each, its flit must wait.
    pub is_held_up: Vec<Signal<Out, Bit>>,
    /// The channel of the flit on the link, if there is one.
    pub tx_valid: Signal<Out, Bits<32>>,
    /// That flit is a tail.
    pub tx_tail: Signal<Out, Bit>,
    /// Its words.
    pub tx_flit: Vec<Signal<Out, Bits<32>>>,
    valid: Register<Bits<32>>,
    tail: Register<Bit>,
    word: Vec<Register<Bits<32>>>,
    waiting: Register<Bits<32>>,
    waiting_tail: Register<Bit>,
    waiting_word: Vec<Register<Bits<32>>>,
    gives: Signal<Local, Bit>,
    is_taken: Signal<Local, Bit>,
    #[radix(2)]
    class_mask: Constant<Bits<32>>,
    first_of_class: Vec<Constant<Bits<5>>>,
    origin: Origin,
}

impl Merger {
    pub fn new(layout: &Layout) -> Self {
        let (classes, channels, widths) = (
            layout.classes(),
            layout.channels() as u32,
            layout.flit_widths(),
        );
        let words = || {
            widths
                .iter()
                .map(|&width| Register::narrow(width, 0))
                .collect()
        };
        Self {
            clock: Signal::default(),
            tx_valid: Signal::default(),
            tx_tail: Signal::default(),
            tail: Register::default(),
            waiting_tail: Register::default(),
            gives: Signal::default(),
            is_taken: Signal::default(),
            sent: signals(classes),
            tails: signals(classes),
            flits: signals(classes * widths.len()),
            is_held_up: signals(classes),
            tx_flit: signals(widths.len()),
            valid: Register::narrow(channels, 0),
            word: words(),
            waiting: Register::narrow(if classes > 1 { channels } else { 0 }, 0),
            waiting_word: words(),
            class_mask: constant(mask(layout.virtual_channels() as u32)),
            first_of_class: (0..channels)
                .step_by(layout.virtual_channels())
                .map(constant)
                .collect(),
            origin: Origin::documented::<Self>(
                "The registers of the link into the network, which the classes share.",
            ),
        }
    }
}

impl Logic for Merger {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, valid, tail, waiting, waiting_tail);
        self.tx_valid.next = self.valid.q.val();
        self.tx_tail.next = self.tail.q.val();
        self.is_taken.next = self.waiting.q.val().any();
        self.valid.d.next = self.waiting.q.val();
        self.waiting.d.next = 0.into();
        if self.is_taken.val() {
            self.tail.d.next = self.waiting_tail.q.val();
        }
        for w in 0..self.word.len() {
            self.tx_flit[w].next = self.word[w].q.val();
            self.word[w].clock.next = self.clock.val();
            self.word[w].d.next = self.word[w].q.val();
            self.waiting_word[w].clock.next = self.clock.val();
            self.waiting_word[w].d.next = self.waiting_word[w].q.val();
            if self.is_taken.val() {
                self.word[w].d.next = self.waiting_word[w].q.val();
            }
        }
        for words in self.word.len()..(self.word.len() + 1) {
            for k in 0..self.sent.len() {
                self.gives.next = (self.sent[k].val() & self.class_mask.val()).any();
                self.is_held_up[k].next = self.is_taken.val() && self.gives.val();
                if self.is_held_up[k].val() {
                    self.waiting.d.next = self.sent[k].val() << self.first_of_class[k].val();
                    self.waiting_tail.d.next = self.tails[k].val();
                    for w in 0..self.word.len() {
                        self.waiting_word[w].d.next = self.flits[k * words + w].val();
                    }
                } else if self.gives.val() {
                    self.valid.d.next = self.sent[k].val() << self.first_of_class[k].val();
                    self.tail.d.next = self.tails[k].val();
                    for w in 0..self.word.len() {
                        self.word[w].d.next = self.flits[k * words + w].val();
                    }
                }
                self.is_taken.next = self.is_taken.val() || self.gives.val();
            }
        }
    }
}
