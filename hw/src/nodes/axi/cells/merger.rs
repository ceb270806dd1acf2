//! Lets several senders take turns at one stream port, a whole message each.

use crate::cells::{Arbiter, StreamSender, constant, counter, repeated, signals};
use crate::nodes::axi::channels::MessageIn;
use crate::nodes::axi::layout::Layout;
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Merger {
    pub clock: Signal<In, ClockReset>,
    /// One sender's messages.
    pub sender: Vec<MessageIn>,
    /// The words of each sender's transfer, in turn. The last senders have none, and send zeros.
    pub words: Vec<Signal<In, Bits<32>>>,
    /// AXI4-Stream into the network.
    pub tx: StreamSender,
    /// The transfer's words after its first.
    pub upper: Vec<Signal<Out, Bits<32>>>,
    arbiter: Arbiter,
    in_message: Register<Bit>,
    valid: Register<Bit>,
    last: Register<Bit>,
    node: Register<Bits<16>>,
    tag: Register<Bits<16>>,
    word: Vec<Register<Bits<32>>>,
    offering: Signal<Local, Bits<32>>,
    chosen: Signal<Local, Bits<32>>,
    is_vacant: Signal<Local, Bit>,
    takes: Signal<Local, Bit>,
    /// Senders that this network has no use for.
    #[radix(2)]
    in_use: Constant<Bits<32>>,
    _lanes: usize,
    _with_words: usize,
    origin: Origin,
}

impl Merger {
    /// Of the `senders`, the first `with_words` have words. Only those in the mask are heard.
    pub fn new(layout: &Layout, [senders, with_words]: [usize; 2], in_use: u32) -> Self {
        let in_use = in_use & mask(senders as u32);
        Self {
            clock: Signal::default(),
            tx: StreamSender::default(),
            in_message: Register::default(),
            valid: Register::default(),
            last: Register::default(),
            tag: Register::default(),
            offering: Signal::default(),
            chosen: Signal::default(),
            is_vacant: Signal::default(),
            takes: Signal::default(),
            sender: signals(senders),
            words: signals(with_words * layout.lanes),
            upper: signals(layout.lanes - 1),
            arbiter: Arbiter::new(&[in_use]),
            node: counter(layout.nodes - 1),
            word: repeated(layout.lanes, Register::default),
            in_use: constant(in_use),
            _lanes: layout.lanes,
            _with_words: with_words,
            origin: Origin::documented::<Self>(
                "Gives a stream port to one sender's message at a time.",
            ),
        }
    }
}

impl Logic for Merger {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, in_message, valid, last, node, tag);
        clock!(self, clock, arbiter);
        self.tx.tvalid.next = self.valid.q.val();
        self.tx.tlast.next = self.last.q.val();
        self.tx.tdest.next = self.node.q.val();
        self.tx.tuser.next = self.tag.q.val();
        self.tx.tdata.next = self.word[0].q.val();
        for w in 0..self.upper.len() {
            self.upper[w].next = self.word[w + 1].q.val();
        }

        self.offering.next = 0.into();
        for s in 0..self.sender.len() {
            self.offering.next = self
                .offering
                .val()
                .replace_bit(s, self.sender[s].valid.val());
        }
        self.is_vacant.next = !self.valid.q.val() || self.tx.tready.val();
        self.arbiter.requests[0].next = self.offering.val();
        self.arbiter.room.next = self.is_vacant.val();
        self.arbiter.finish.next = !self.in_message.q.val();
        self.chosen.next = self.arbiter.leader[0].val() & self.in_use.val();
        if self.in_message.q.val() {
            self.chosen.next = self.arbiter.owner[0].val() & self.in_use.val();
        }
        self.takes.next = self.is_vacant.val() && (self.chosen.val() & self.offering.val()).any();
        self.valid.d.next = !self.is_vacant.val() || self.takes.val();

        for s in 0..self.sender.len() {
            self.sender[s].ready.next = self.is_vacant.val() && self.chosen.val().get_bit(s);
            if self.takes.val() && self.chosen.val().get_bit(s) {
                self.in_message.d.next = !self.sender[s].last.val();
                self.last.d.next = self.sender[s].last.val();
                if !self.in_message.q.val() {
                    self.node.d.next = self.sender[s].node.val();
                    self.tag.d.next = self.sender[s].tag.val();
                }
            }
        }
        for lanes in self._lanes..(self._lanes + 1) {
            for w in 0..self._lanes {
                self.word[w].clock.next = self.clock.val();
                self.word[w].d.next = self.word[w].q.val();
                if self.takes.val() {
                    self.word[w].d.next = 0.into();
                    for s in 0..self._with_words {
                        if self.chosen.val().get_bit(s) {
                            self.word[w].d.next = self.words[s * lanes + w].val();
                        }
                    }
                }
            }
        }
    }
}
