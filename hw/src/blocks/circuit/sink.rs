//! The end of every circuit to this node, which gathers its phits into AXI4-Stream words.
//!
//! A frame ends when its circuit is let go. So a word is shown only once the next phit, or the
//! end, has told whether it is the last.

use super::dimensions;
use super::inlet::Inlet;
use super::interfaces::CircuitIn;
use crate::Network;
use crate::blocks::interfaces::StreamOut;
use crate::blocks::{constant, counter};
use crate::packet::WORD_BITS;
use ocube_netlist::prelude::*;

#[derive(LogicBlock)]
pub struct Sink {
    pub clock: Signal<In, ClockReset>,
    pub rx: CircuitIn,
    /// In the cycle before `rx.valid`.
    pub phit_ahead: Signal<In, Bits<32>>,
    /// A circuit from `source` is given this port.
    pub taken: Signal<In, Bit>,
    pub source: Signal<In, Bits<16>>,
    pub m_axis: StreamOut,
    inlet: Inlet,
    rx_data: Register<Bits<32>>,
    /// Phits enter at the top and move down.
    word: Register<Bits<32>>,
    phit: Register<Bits<5>>,
    whole: Register<Bit>,
    tagged: Register<Bit>,
    sender: Register<Bits<16>>,
    tag: Register<Bits<16>>,
    data: Register<Bits<32>>,
    valid: Register<Bit>,
    last: Register<Bit>,
    busy: Register<Bit>,
    emits: Signal<Local, Bit>,
    width: Constant<Bits<6>>,
    top_offset: Constant<Bits<6>>,
    last_phit: Constant<Bits<5>>,
    origin: Origin,
}

impl Sink {
    pub fn new(network: &Network) -> Self {
        Self {
            clock: Signal::default(),
            rx: CircuitIn::default(),
            phit_ahead: Signal::default(),
            taken: Signal::default(),
            source: Signal::default(),
            m_axis: StreamOut::default(),
            inlet: Inlet::new(network),
            rx_data: Register::narrow(network.link_width, 0),
            word: Register::default(),
            phit: counter(network.phits_per_word() - 1),
            whole: Register::default(),
            tagged: Register::default(),
            sender: Register::narrow(dimensions(network), 0),
            tag: Register::default(),
            data: Register::default(),
            valid: Register::default(),
            last: Register::default(),
            busy: Register::default(),
            emits: Signal::default(),
            width: constant(network.link_width),
            top_offset: constant(WORD_BITS - network.link_width),
            last_phit: constant(network.phits_per_word() - 1),
            origin: Origin::of::<Self>(
                "Offers the message of each circuit that ends here on AXI4-Stream.",
            ),
        }
    }
}

impl Logic for Sink {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self, clock, rx_data, word, phit, whole, tagged, sender, tag, data, valid, last, busy
        );
        clock!(self, clock, inlet);
        self.m_axis.tdata.next = self.data.q.val();
        self.m_axis.tvalid.next = self.valid.q.val();
        self.m_axis.tlast.next = self.last.q.val();
        self.m_axis.tid.next = self.sender.q.val();
        self.m_axis.tuser.next = bit_cast::<24, 16>(self.tag.q.val());

        self.rx_data.d.next = self.phit_ahead.val();
        self.inlet.hold.next = self.rx.hold.val();
        self.inlet.valid.next = self.rx.valid.val();
        self.inlet.data.next = self.rx_data.q.val();
        self.rx.credit.next = self.inlet.credit.val();
        self.rx.busy.next = self.busy.q.val();
        self.rx.completed.next = true;
        self.rx.grown.next = false;
        self.rx.broken.next = false;
        if self.taken.val() {
            self.sender.d.next = self.source.val();
        }

        if self.m_axis.tready.val() {
            self.valid.d.next = false;
        }
        self.emits.next = self.whole.q.val()
            && self.tagged.q.val()
            && (!self.valid.q.val() || self.m_axis.tready.val())
            && (self.inlet.flow.valid.val() || !self.inlet.flow.open.val());
        if self.emits.val() {
            self.data.d.next = self.word.q.val();
            self.valid.d.next = true;
            self.last.d.next = !self.inlet.flow.open.val();
            self.tagged.d.next = self.inlet.flow.open.val();
        } else if self.whole.q.val() && !self.tagged.q.val() {
            self.tag.d.next = bit_cast::<16, 32>(self.word.q.val());
            self.tagged.d.next = true;
        }

        self.whole.d.next = self.whole.q.val() && self.tagged.q.val() && !self.emits.val();
        self.inlet.flow.pop.next = self.inlet.flow.valid.val()
            && (!self.whole.q.val() || !self.tagged.q.val() || self.emits.val());
        if self.inlet.flow.pop.val() {
            self.word.d.next = (self.word.q.val() >> self.width.val())
                | (self.inlet.flow.phit.val() << self.top_offset.val());
            self.phit.d.next = self.phit.q.val() + 1;
            self.whole.d.next = self.phit.q.val() == self.last_phit.val();
        }
        self.busy.d.next = self.inlet.flow.open.val() || self.whole.q.val() || self.valid.d.val();
    }
}
