//! One class's streams between a user's module and its router.

use super::checker::{Rule, StreamChecker};
use super::user::HandshakesMet;
use crate::adapter::{Layout, StreamAdapter};
use crate::cells::{constant, signals};
use crate::nodes::processor::StreamWires;
use ocube_netlist::prelude::*;

/// The lists on the module's side have the lengths of the wider class.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub nodes: u32,
    pub data_words: usize,
    pub keep_words: usize,
    /// The words after the first that cross the router's port at once.
    pub upper_words: usize,
}

#[derive(LogicBlock, Documented)]
pub struct TileStream {
    pub clock: Signal<In, ClockReset>,
    /// The module's streams.
    pub user: HandshakesMet,
    /// A word of the beat that the module offers.
    pub m_tdata: Vec<Signal<In, Bits<32>>>,
    /// Which bytes of that beat are in use.
    pub m_tkeep: Vec<Signal<In, Bits<32>>>,
    /// A word of the beat that the module is offered.
    pub s_tdata: Vec<Signal<Out, Bits<32>>>,
    /// Which bytes of that beat are in use.
    pub s_tkeep: Vec<Signal<Out, Bits<32>>>,
    /// The router's stream ports.
    pub router: StreamWires,
    /// A further word of the beat for the router.
    pub out_upper: Vec<Signal<Out, Bits<32>>>,
    /// How many of those are in use.
    pub out_upper_words: Signal<Out, Bits<4>>,
    /// A further word of the beat from the router.
    pub in_upper: Vec<Signal<In, Bits<32>>>,
    /// How many of those are in use.
    pub in_upper_words: Signal<In, Bits<4>>,
    /// The rule that the module breaks.
    pub broken: Signal<Out, Rule>,
    /// The `tdest` that it last offered.
    pub destination: Signal<Out, Bits<32>>,
    /// It has begun a message and not ended it.
    pub is_in_message: Signal<Out, Bit>,
    /// A beat is here, or is on offer at either side.
    pub is_busy: Signal<Out, Bit>,
    adapter: StreamAdapter,
    checker: StreamChecker,
    nibble: Signal<Local, Bits<4>>,
    kept: Vec<Signal<Local, Bits<32>>>,
    /// Where each word's four bits lie in a word of `tkeep`.
    shift: Vec<Constant<Bits<5>>>,
    origin: Origin,
}

impl TileStream {
    pub fn new(layout: &Layout, sizes: Sizes) -> Self {
        let (words, keeps) = (sizes.data_words, sizes.keep_words);
        Self {
            clock: Signal::default(),
            user: HandshakesMet::default(),
            m_tdata: signals(words),
            m_tkeep: signals(keeps),
            s_tdata: signals(words),
            s_tkeep: signals(keeps),
            router: StreamWires::default(),
            out_upper: signals(sizes.upper_words),
            out_upper_words: Signal::default(),
            in_upper: signals(sizes.upper_words),
            in_upper_words: Signal::default(),
            broken: Signal::default(),
            destination: Signal::default(),
            is_in_message: Signal::default(),
            is_busy: Signal::default(),
            adapter: StreamAdapter::new(layout),
            checker: StreamChecker::new(sizes.nodes, words, keeps),
            nibble: Signal::default(),
            kept: signals(keeps),
            shift: (0..words as u32)
                .map(|word| constant(word % 8 * 4))
                .collect(),
            origin: Origin::documented::<Self>(
                "Checks one class's streams of a module, and fits them to its router's ports.",
            ),
        }
    }
}

impl Logic for TileStream {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, adapter, checker);
        self.adapter.s_axis.tdata.next = self.m_tdata[0].val();
        self.adapter.s_axis.tvalid.next = self.user.m_tvalid.val();
        self.adapter.s_axis.tlast.next = self.user.m_tlast.val();
        self.adapter.s_axis.tdest.next = self.user.m_tdest.val().get_bits::<16>(0);
        self.adapter.s_axis.tuser.next = self.user.m_tuser.val();
        self.user.m_tready.next = self.adapter.s_axis.tready.val();
        self.user.s_tvalid.next = self.adapter.m_axis.tvalid.val();
        self.user.s_tlast.next = self.adapter.m_axis.tlast.val();
        self.user.s_tid.next = self.adapter.m_axis.tid.val();
        self.user.s_tuser.next = self.adapter.m_axis.tuser.val();
        self.adapter.m_axis.tready.next = self.user.s_tready.val();
        for w in 0..self.s_tdata.len() {
            self.s_tdata[w].next = 0.into();
            self.checker.tdata[w].next = self.m_tdata[w].val();
        }
        self.s_tdata[0].next = self.adapter.m_axis.tdata.val();
        for w in 0..self.adapter.s_axis_upper.len() {
            self.adapter.s_axis_upper[w].next = self.m_tdata[w + 1].val();
            self.s_tdata[w + 1].next = self.adapter.m_axis_upper[w].val();
        }
        self.nibble.next = 0.into();
        for k in 0..self.kept.len() {
            self.kept[k].next = 0.into();
            self.checker.tkeep[k].next = self.m_tkeep[k].val();
        }
        for w in 0..self.adapter.s_axis_keep.len() {
            self.adapter.s_axis_keep[w].next =
                (self.m_tkeep[w / 8].val() >> self.shift[w].val()).get_bits::<4>(0);
            self.nibble.next = self.adapter.m_axis_keep[w].val();
            self.kept[w / 8].next = self.kept[w / 8].val()
                | (bit_cast::<32, 4>(self.nibble.val()) << self.shift[w].val());
        }
        for k in 0..self.kept.len() {
            self.s_tkeep[k].next = self.kept[k].val();
        }

        self.router.out_tdata.next = self.adapter.tx.tdata.val();
        self.router.out_tvalid.next = self.adapter.tx.tvalid.val();
        self.router.out_tlast.next = self.adapter.tx.tlast.val();
        self.router.out_tdest.next = self.adapter.tx.tdest.val();
        self.router.out_tuser.next = self.adapter.tx.tuser.val();
        self.adapter.tx.tready.next = self.router.out_tready.val();
        self.adapter.tx_dropped.next = false;
        self.adapter.rx.tdata.next = self.router.in_tdata.val();
        self.adapter.rx.tvalid.next = self.router.in_tvalid.val();
        self.adapter.rx.tlast.next = self.router.in_tlast.val();
        self.adapter.rx.tid.next = self.router.in_tid.val();
        self.adapter.rx.tuser.next = self.router.in_tuser.val();
        self.router.in_tready.next = self.adapter.rx.tready.val();
        self.out_upper_words.next = 0.into();
        for w in 0..self.out_upper.len() {
            self.out_upper[w].next = self.adapter.tx_upper[w].val();
            self.out_upper_words.next = self.adapter.tx_upper_words_[0].val();
            self.adapter.rx_upper[w].next = self.in_upper[w].val();
            self.adapter.rx_upper_words_[0].next = self.in_upper_words.val();
        }

        self.checker.tvalid.next = self.user.m_tvalid.val();
        self.checker.tready.next = self.adapter.s_axis.tready.val();
        self.checker.tlast.next = self.user.m_tlast.val();
        self.checker.tdest.next = self.user.m_tdest.val();
        self.checker.tuser.next = self.user.m_tuser.val();
        self.destination.next = self.checker.last_destination.val();
        self.is_in_message.next = self.checker.is_in_message.val();
        self.broken.next = self.checker.broken.val();
        if self.adapter.bad_keep.val() {
            self.broken.next = Rule::BadKeep;
        } else if self.adapter.too_long.val() {
            self.broken.next = Rule::TooLong;
        }
        self.is_busy.next = self.adapter.busy.val()
            || self.user.m_tvalid.val()
            || self.router.in_tvalid.val()
            || self.checker.is_in_message.val();
    }
}
