//! Turns the processor's message into a circuit: its tag and then its words, phit by phit.
//!
//! Two words wait here while the circuit is built. After the last word, `tready` stays low until
//! all of the message has left. A sender that stalls in mid-message keeps its circuit.

use super::interfaces::Flow;
use super::register_queue::RegisterQueue;
use super::sizes::Sizes;
use crate::cells::StreamIn;
use crate::cells::{constant, counter};
use crate::packet::WORD_BITS;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Source {
    pub clock: Signal<In, ClockReset>,
    /// AXI4-Stream into the network.
    pub s_axis: StreamIn,
    /// The tag and then the words, as phits.
    pub flow: Flow,
    /// The last circuit has not finished with this input.
    pub busy: Signal<In, Bit>,
    /// The node that the message is for.
    pub destination: Signal<Out, Bits<16>>,
    words: RegisterQueue,
    ready: Register<Bit>,
    /// A message has begun and not ended.
    in_message: Register<Bit>,
    was_discarding: Register<Bit>,
    dropped: Register<Bit>,
    open: Register<Bit>,
    target: Register<Bits<16>>,
    tag: Register<Bits<16>>,
    tagging: Register<Bit>,
    phit: Register<Bits<5>>,
    accepts: Signal<Local, Bit>,
    discarding: Signal<Local, Bit>,
    word: Signal<Local, Bits<32>>,
    word_ends: Signal<Local, Bit>,
    #[radix(10)]
    last_node: Constant<Bits<16>>,
    last_phit: Constant<Bits<5>>,
    log_width: Constant<Bits<3>>,
    origin: Origin,
}

impl Source {
    pub fn new(sizes: &Sizes) -> Self {
        Self {
            clock: Signal::default(),
            s_axis: StreamIn::default(),
            flow: Flow::default(),
            busy: Signal::default(),
            destination: Signal::default(),
            words: RegisterQueue::new(2, WORD_BITS),
            ready: Register::default(),
            in_message: Register::default(),
            was_discarding: Register::default(),
            dropped: Register::default(),
            open: Register::default(),
            target: Register::narrow(sizes.dimensions(), 0),
            tag: Register::default(),
            tagging: Register::default(),
            phit: counter(sizes.phits_per_word() - 1),
            accepts: Signal::default(),
            discarding: Signal::default(),
            word: Signal::default(),
            word_ends: Signal::default(),
            last_node: constant(sizes.nodes - 1),
            last_phit: constant(sizes.phits_per_word() - 1),
            log_width: constant(sizes.link_width.ilog2()),
            origin: Origin::documented::<Self>(
                "Sends each AXI4-Stream message down a circuit of its own, after its tag.",
            ),
        }
    }
}

impl Logic for Source {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            ready,
            in_message,
            was_discarding,
            dropped,
            open,
            target,
            tag,
            tagging,
            phit
        );
        clock!(self, clock, words);
        self.s_axis.tready.next = self.ready.q.val();
        self.s_axis.dropped.next = self.dropped.q.val();
        self.destination.next = self.target.q.val();

        self.word.next = self.words.head.val();
        if self.tagging.q.val() {
            self.word.next = bit_cast::<32, 16>(self.tag.q.val());
        }
        self.flow.open.next = self.open.q.val();
        self.flow.valid.next = self.tagging.q.val() || self.words.valid.val();
        self.flow.phit.next = self.word.val() >> (self.phit.q.val() << self.log_width.val());
        self.word_ends.next = self.flow.pop.val() && self.phit.q.val() == self.last_phit.val();
        self.words.pop.next = self.word_ends.val() && !self.tagging.q.val();
        if self.flow.pop.val() {
            self.phit.d.next = self.phit.q.val() + 1;
        }
        if self.word_ends.val() {
            self.tagging.d.next = false;
        }
        if !self.in_message.q.val() && !self.words.valid.val() {
            self.open.d.next = false;
        }

        self.accepts.next = self.ready.q.val() && self.s_axis.tvalid.val();
        self.discarding.next = self.s_axis.tdest.val() > self.last_node.val();
        if self.in_message.q.val() {
            self.discarding.next = self.was_discarding.q.val();
        } else if self.accepts.val() {
            self.was_discarding.d.next = self.discarding.val();
            self.open.d.next = !self.discarding.val();
            self.tagging.d.next = !self.discarding.val();
            self.target.d.next = self.s_axis.tdest.val();
            self.tag.d.next = self.s_axis.tuser.val();
        }
        if self.accepts.val() {
            self.in_message.d.next = !self.s_axis.tlast.val();
        }
        self.words.push.next = self.accepts.val() && !self.discarding.val();
        self.words.data.next = self.s_axis.tdata.val();
        self.dropped.d.next =
            self.accepts.val() && self.discarding.val() && self.s_axis.tlast.val();

        self.ready.d.next = !self.open.d.val() && !self.busy.val();
        if self.in_message.d.val() {
            self.ready.d.next = !self.words.fills.val();
        }
    }
}
