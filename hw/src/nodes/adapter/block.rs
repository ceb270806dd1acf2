//! The adapter of one class. Every output comes from a register, and a beat can pass in every cycle.

use super::layout::Layout;
use super::receiver::AdapterReceiver;
use super::sender::AdapterSender;
use super::whole::EnvelopeOut;
use crate::cells::{StreamIn, StreamOut, StreamReceiver, StreamSender, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct StreamAdapter {
    pub clock: Signal<In, ClockReset>,
    /// The user's AXI4-Stream into the network.
    pub s_axis: StreamIn,
    /// A further word of the beat in `s_axis`.
    pub s_axis_upper: Vec<Signal<In, Bits<32>>>,
    /// `tkeep` of one word of that beat.
    pub s_axis_keep: Vec<Signal<In, Bits<4>>>,
    /// The user's AXI4-Stream out of the network.
    pub m_axis: StreamOut,
    /// A further word of the beat in `m_axis`.
    pub m_axis_upper: Vec<Signal<Out, Bits<32>>>,
    /// `tkeep` of one word of that beat.
    pub m_axis_keep: Vec<Signal<Out, Bits<4>>>,
    /// Since reset, a message was discarded because its `tdest` is not a node.
    pub bad_dest: Signal<Out, Bit>,
    /// Since reset, a message was discarded because it is too long.
    pub too_long: Signal<Out, Bit>,
    /// Since reset, `tkeep` has left out a byte before a message's last. That byte was sent.
    pub bad_keep: Signal<Out, Bit>,
    /// In the last cycle it took or held a beat.
    pub busy: Signal<Out, Bit>,
    /// To the router.
    pub tx: StreamSender,
    /// A further word of the beat in `tx`.
    pub tx_upper: Vec<Signal<Out, Bits<32>>>,
    /// How many of those are in use.
    pub tx_upper_words_: Vec<Signal<Out, Bits<4>>>,
    /// The router has dropped a message.
    pub tx_dropped: Signal<In, Bit>,
    /// From the router.
    pub rx: StreamReceiver,
    /// A further word of the beat in `rx`.
    pub rx_upper: Vec<Signal<In, Bits<32>>>,
    /// How many of those are in use.
    pub rx_upper_words_: Vec<Signal<In, Bits<4>>>,
    sender: AdapterSender,
    receiver: AdapterReceiver,
    had_bad_dest: Register<Bit>,
    had_too_long: Register<Bit>,
    had_bad_keep: Register<Bit>,
    was_busy: Register<Bit>,
    origin: Origin,
}

inputs!(
    StreamAdapter: clock, s_axis, s_axis_upper, s_axis_keep, m_axis, tx, tx_dropped, rx, rx_upper,
    rx_upper_words_
);

impl StreamAdapter {
    pub fn new(layout: &Layout) -> Self {
        let (words, upper) = (layout.user_words(), layout.network_words() - 1);
        let keeps = if layout.keep { words } else { 0 };
        Self {
            clock: Signal::default(),
            s_axis: StreamIn::default(),
            s_axis_upper: signals(words - 1),
            s_axis_keep: signals(keeps),
            m_axis: StreamOut::default(),
            m_axis_upper: signals(words - 1),
            m_axis_keep: signals(keeps),
            bad_dest: Signal::default(),
            too_long: Signal::default(),
            bad_keep: Signal::default(),
            busy: Signal::default(),
            tx: StreamSender::default(),
            tx_upper: signals(upper),
            tx_upper_words_: signals(upper.min(1)),
            tx_dropped: Signal::default(),
            rx: StreamReceiver::default(),
            rx_upper: signals(upper),
            rx_upper_words_: signals(upper.min(1)),
            sender: AdapterSender::new(layout),
            receiver: AdapterReceiver::new(layout),
            had_bad_dest: Register::default(),
            had_too_long: Register::default(),
            had_bad_keep: Register::default(),
            was_busy: Register::default(),
            origin: Origin::documented::<Self>(
                "Fits a user's AXI4-Stream ports to those of a router, for one class.",
            ),
        }
    }
}

impl Logic for StreamAdapter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            had_bad_dest,
            had_too_long,
            had_bad_keep,
            was_busy
        );
        clock!(self, clock, sender, receiver);
        StreamIn::link(&mut self.s_axis, &mut self.sender.s_axis);
        StreamOut::link(&mut self.m_axis, &mut self.receiver.m_axis);
        for w in 0..self.s_axis_upper.len() {
            self.sender.upper[w].next = self.s_axis_upper[w].val();
            self.m_axis_upper[w].next = self.receiver.upper[w].val();
        }
        for w in 0..self.s_axis_keep.len() {
            self.sender.keep[w].next = self.s_axis_keep[w].val();
            self.m_axis_keep[w].next = self.receiver.keep[w].val();
        }

        StreamSender::link(&mut self.tx, &mut self.sender.tx);
        StreamReceiver::link(&mut self.rx, &mut self.receiver.rx);
        self.sender.tx_dropped.next = self.tx_dropped.val();
        self.receiver.rx_upper_words.next = 0.into();
        for w in 0..self.tx_upper.len() {
            self.tx_upper[w].next = self.sender.tx_upper[w].val();
            self.tx_upper_words_[0].next = self.sender.tx_upper_words.val();
            self.receiver.rx_upper[w].next = self.rx_upper[w].val();
            self.receiver.rx_upper_words.next = self.rx_upper_words_[0].val();
        }
        for k in 0..self.sender.grant_.len() {
            EnvelopeOut::join(&mut self.receiver.grant_[k], &mut self.sender.grant_[k]);
            self.sender.is_granted_[k].next = self.receiver.is_granted_[k].val();
            self.sender.granted_slot_[k].next = self.receiver.granted_slot_[k].val();
        }

        self.had_bad_dest.d.next = self.had_bad_dest.q.val() || self.sender.bad_dest.val();
        self.had_too_long.d.next = self.had_too_long.q.val() || self.sender.too_long.val();
        self.had_bad_keep.d.next = self.had_bad_keep.q.val() || self.sender.bad_keep.val();
        self.was_busy.d.next = self.sender.busy.val() || self.receiver.busy.val();
        self.bad_dest.next = self.had_bad_dest.q.val();
        self.too_long.next = self.had_too_long.q.val();
        self.bad_keep.next = self.had_bad_keep.q.val();
        self.busy.next = self.was_busy.q.val();
    }
}
