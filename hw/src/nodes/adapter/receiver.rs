//! The stages from the router's port to the user's, each of which exists only where it is needed.

use super::layout::Layout;
use super::stages::{Decoder, Gatherer, LanesToWords, Slice, Splitter, WordsToLanes};
use super::whole::{EnvelopeOut, Inbox};
use crate::cells::{StreamOut, StreamReceiver, constant, repeated, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct AdapterReceiver {
    pub clock: Signal<In, ClockReset>,
    /// From the router.
    pub rx: StreamReceiver,
    /// A further word of that beat.
    pub rx_upper: Vec<Signal<In, Bits<32>>>,
    /// How many of those are in use.
    pub rx_upper_words: Signal<In, Bits<4>>,
    /// To the user.
    pub m_axis: StreamOut,
    /// A further word of that beat.
    pub upper: Vec<Signal<Out, Bits<32>>>,
    /// The bytes in use of each word.
    pub keep: Vec<Signal<Out, Bits<4>>>,
    /// A grant for another node's request, to be sent.
    pub grant_: Vec<EnvelopeOut>,
    /// The grant for this node's request arrives.
    pub is_granted_: Vec<Signal<Out, Bit>>,
    /// The slot that it grants.
    pub granted_slot_: Vec<Signal<Out, Bits<16>>>,
    /// It is offered or holds a beat.
    pub busy: Signal<Out, Bit>,
    lanes: WordsToLanes,
    /// It has one of these two.
    entry_: Vec<Slice>,
    inbox_: Vec<Inbox>,
    decoder_: Vec<Decoder>,
    splitter_: Vec<Splitter>,
    gatherer_: Vec<Gatherer>,
    words: LanesToWords,
    /// The stream between two stages. Each stage that exists takes it and gives it anew.
    valid: Signal<Local, Bit>,
    ready: Signal<Local, Bit>,
    last: Signal<Local, Bit>,
    node: Signal<Local, Bits<16>>,
    user: Signal<Local, Bits<24>>,
    lane: Vec<Signal<Local, Bits<9>>>,
    holds: Signal<Local, Bit>,
    number: Vec<Constant<Bits<4>>>,
    _layout: Layout,
    /// The lanes of a beat before it is gathered.
    _part_lanes: usize,
    origin: Origin,
}

impl AdapterReceiver {
    pub fn new(layout: &Layout) -> Self {
        let (user, network, keep) = (layout.user_lanes, layout.network_lanes, layout.keep);
        let (words, handshakes) = (layout.user_words(), usize::from(layout.has_handshakes()));
        let part = user.min(network);
        Self {
            clock: Signal::default(),
            rx: StreamReceiver::default(),
            rx_upper: signals(layout.network_words() - 1),
            rx_upper_words: Signal::default(),
            m_axis: StreamOut::default(),
            upper: signals(words - 1),
            keep: signals(if keep { words } else { 0 }),
            grant_: signals(handshakes),
            is_granted_: signals(handshakes),
            granted_slot_: signals(handshakes),
            busy: Signal::default(),
            lanes: WordsToLanes::new(network),
            entry_: repeated(1 - handshakes, || {
                Slice::new(network, layout.node_bits(), layout.received_user_bits)
            }),
            inbox_: Vec::from_iter(layout.handshakes().map(|store| Inbox::new(layout, store))),
            decoder_: repeated(layout.marks_lengths().into(), || {
                Decoder::new(layout.network_words())
            }),
            splitter_: repeated((user < network).into(), || {
                Splitter::new(network, user, keep)
            }),
            gatherer_: repeated((keep || user > network).into(), || {
                Gatherer::new(part, user, keep)
            }),
            words: LanesToWords::new(user),
            valid: Signal::default(),
            ready: Signal::default(),
            last: Signal::default(),
            node: Signal::default(),
            user: Signal::default(),
            lane: signals(4 * words),
            holds: Signal::default(),
            number: (0..layout.network_words() as u32).map(constant).collect(),
            _layout: *layout,
            _part_lanes: part,
            origin: Origin::documented::<Self>("Fits a router's port to a user's incoming stream."),
        }
    }
}

impl Logic for AdapterReceiver {
    #[hdl_gen]
    fn update(&mut self) {
        self.valid.next = self.rx.tvalid.val();
        self.last.next = self.rx.tlast.val();
        self.node.next = self.rx.tid.val();
        self.user.next = self.rx.tuser.val();
        self.lanes.last.next = true;
        self.lanes.word[0].next = self.rx.tdata.val();
        for w in 0..self.rx_upper.len() {
            self.lanes.word[w + 1].next = self.rx_upper[w].val();
        }
        for w in 0..self.number.len() {
            self.lanes.keep[w].next = 0.into();
            if self.rx_upper_words.val() >= self.number[w].val() {
                self.lanes.keep[w].next = 15.into();
            }
        }
        for l in 0..self._layout.network_lanes {
            self.lane[l].next = self.lanes.lane[l].val();
        }
        for l in self._layout.network_lanes..self.lane.len() {
            self.lane[l].next = 0.into();
        }

        self.holds.next = self.rx.tvalid.val();
        for k in 0..self.entry_.len() {
            self.entry_[k].clock.next = self.clock.val();
            self.entry_[k].from.valid.next = self.valid.val();
            self.entry_[k].from.last.next = self.last.val();
            self.entry_[k].from.node.next = self.node.val();
            self.entry_[k].from.user.next = self.user.val();
            for l in 0..self._layout.network_lanes {
                self.entry_[k].from_lane[l].next = self.lane[l].val();
            }
            self.valid.next = self.entry_[k].to.valid.val();
            self.last.next = self.entry_[k].to.last.val();
            self.node.next = self.entry_[k].to.node.val();
            self.user.next = self.entry_[k].to.user.val();
            for l in 0..self._layout.network_lanes {
                self.lane[l].next = self.entry_[k].to_lane[l].val();
            }
            self.holds.next = self.holds.val() || self.valid.val();
        }
        for k in 0..self.inbox_.len() {
            self.inbox_[k].clock.next = self.clock.val();
            self.inbox_[k].from.valid.next = self.valid.val();
            self.inbox_[k].from.last.next = self.last.val();
            self.inbox_[k].from.node.next = self.node.val();
            self.inbox_[k].from.user.next = self.user.val();
            for l in 0..self._layout.network_lanes {
                self.inbox_[k].from_lane[l].next = self.lane[l].val();
            }
            self.valid.next = self.inbox_[k].to.valid.val();
            self.last.next = self.inbox_[k].to.last.val();
            self.node.next = self.inbox_[k].to.node.val();
            self.user.next = self.inbox_[k].to.user.val();
            for l in 0..self._layout.network_lanes {
                self.lane[l].next = self.inbox_[k].to_lane[l].val();
            }
            self.holds.next = self.holds.val() || self.inbox_[k].busy.val();
            EnvelopeOut::link(&mut self.grant_[k], &mut self.inbox_[k].grant);
            self.is_granted_[k].next = self.inbox_[k].is_granted.val();
            self.granted_slot_[k].next = self.inbox_[k].granted_slot.val();
        }
        for k in 0..self.decoder_.len() {
            self.decoder_[k].clock.next = self.clock.val();
            self.decoder_[k].from.valid.next = self.valid.val();
            self.decoder_[k].from.last.next = self.last.val();
            self.decoder_[k].from.node.next = self.node.val();
            self.decoder_[k].from.user.next = self.user.val();
            for l in 0..self._layout.network_lanes {
                self.decoder_[k].from_lane[l].next = self.lane[l].val();
            }
            self.valid.next = self.decoder_[k].to.valid.val();
            self.last.next = self.decoder_[k].to.last.val();
            self.node.next = self.decoder_[k].to.node.val();
            self.user.next = self.decoder_[k].to.user.val();
            for l in 0..self._layout.network_lanes {
                self.lane[l].next = self.decoder_[k].to_lane[l].val();
            }
            self.holds.next = self.holds.val() || self.decoder_[k].busy.val();
        }
        for k in 0..self.splitter_.len() {
            self.splitter_[k].clock.next = self.clock.val();
            self.splitter_[k].from.valid.next = self.valid.val();
            self.splitter_[k].from.last.next = self.last.val();
            self.splitter_[k].from.node.next = self.node.val();
            self.splitter_[k].from.user.next = self.user.val();
            for l in 0..self._layout.network_lanes {
                self.splitter_[k].from_lane[l].next = self.lane[l].val();
            }
            self.valid.next = self.splitter_[k].to.valid.val();
            self.last.next = self.splitter_[k].to.last.val();
            self.node.next = self.splitter_[k].to.node.val();
            self.user.next = self.splitter_[k].to.user.val();
            for l in 0..self._layout.user_lanes {
                self.lane[l].next = self.splitter_[k].to_lane[l].val();
            }
        }
        for k in 0..self.gatherer_.len() {
            self.gatherer_[k].clock.next = self.clock.val();
            self.gatherer_[k].from.valid.next = self.valid.val();
            self.gatherer_[k].from.last.next = self.last.val();
            self.gatherer_[k].from.node.next = self.node.val();
            self.gatherer_[k].from.user.next = self.user.val();
            for l in 0..self._part_lanes {
                self.gatherer_[k].from_lane[l].next = self.lane[l].val();
            }
            self.valid.next = self.gatherer_[k].to.valid.val();
            self.last.next = self.gatherer_[k].to.last.val();
            self.node.next = self.gatherer_[k].to.node.val();
            self.user.next = self.gatherer_[k].to.user.val();
            for l in 0..self._layout.user_lanes {
                self.lane[l].next = self.gatherer_[k].to_lane[l].val();
            }
            self.holds.next = self.holds.val() || self.gatherer_[k].busy.val();
        }

        for l in 0..self._layout.user_lanes {
            self.words.lane[l].next = self.lane[l].val();
        }
        self.m_axis.tdata.next = self.words.word[0].val();
        for w in 0..self.upper.len() {
            self.upper[w].next = self.words.word[w + 1].val();
        }
        for w in 0..self.keep.len() {
            self.keep[w].next = self.words.keep[w].val();
        }
        self.m_axis.tvalid.next = self.valid.val();
        self.m_axis.tlast.next = self.last.val();
        self.m_axis.tid.next = self.node.val();
        self.m_axis.tuser.next = self.user.val();
        self.busy.next = self.holds.val();

        self.ready.next = self.m_axis.tready.val();
        for k in 0..self.gatherer_.len() {
            self.gatherer_[k].to.ready.next = self.ready.val();
            self.ready.next = self.gatherer_[k].from.ready.val();
        }
        for k in 0..self.splitter_.len() {
            self.splitter_[k].to.ready.next = self.ready.val();
            self.ready.next = self.splitter_[k].from.ready.val();
        }
        for k in 0..self.decoder_.len() {
            self.decoder_[k].to.ready.next = self.ready.val();
            self.ready.next = self.decoder_[k].from.ready.val();
        }
        for k in 0..self.inbox_.len() {
            self.inbox_[k].to.ready.next = self.ready.val();
            self.ready.next = self.inbox_[k].from.ready.val();
        }
        for k in 0..self.entry_.len() {
            self.entry_[k].to.ready.next = self.ready.val();
            self.ready.next = self.entry_[k].from.ready.val();
        }
        self.rx.tready.next = self.ready.val();
    }
}
