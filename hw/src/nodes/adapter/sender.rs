//! The stages from the user's port to the router's, each of which exists only where it is needed.

use super::layout::Layout;
use super::stages::{Encoder, Gatherer, LanesToWords, Slice, Splitter, WordsToLanes};
use super::whole::{EnvelopeIn, EnvelopeOut, Outbox, Requester};
use crate::cells::{StreamIn, StreamSender, constant, repeated, signals};
use crate::packet::{ADDRESS_BITS, TAG_BITS};
use ocube_netlist::ir::width_of;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct AdapterSender {
    pub clock: Signal<In, ClockReset>,
    /// From the user.
    pub s_axis: StreamIn,
    /// A further word of that beat.
    pub upper: Vec<Signal<In, Bits<32>>>,
    /// The bytes in use of each word.
    pub keep: Vec<Signal<In, Bits<4>>>,
    /// To the router.
    pub tx: StreamSender,
    /// A further word of that beat.
    pub tx_upper: Vec<Signal<Out, Bits<32>>>,
    /// How many of those are in use.
    pub tx_upper_words: Signal<Out, Bits<4>>,
    /// The router has dropped a message.
    pub tx_dropped: Signal<In, Bit>,
    /// A grant for another node's request, to be sent.
    pub grant_: Vec<EnvelopeIn>,
    /// The grant for this node's request arrives.
    pub is_granted_: Vec<Signal<In, Bit>>,
    /// The slot that it grants.
    pub granted_slot_: Vec<Signal<In, Bits<16>>>,
    /// In this cycle a `tdest` is found to be no node.
    pub bad_dest: Signal<Out, Bit>,
    /// In this cycle a message is found to be too long.
    pub too_long: Signal<Out, Bit>,
    /// The beat that is taken leaves out a byte before its message's last.
    pub bad_keep: Signal<Out, Bit>,
    /// It takes or holds a beat.
    pub busy: Signal<Out, Bit>,
    lanes: WordsToLanes,
    entry_: Vec<Slice>,
    splitter_: Vec<Splitter>,
    gatherer_: Vec<Gatherer>,
    outbox_: Vec<Outbox>,
    requester_: Vec<Requester>,
    encoder_: Vec<Encoder>,
    exit_: Vec<Slice>,
    words: LanesToWords,
    dropped: Register<Bit>,
    /// The stream between two stages. Each stage that exists takes it and gives it anew.
    valid: Signal<Local, Bit>,
    ready: Signal<Local, Bit>,
    last: Signal<Local, Bit>,
    node: Signal<Local, Bits<16>>,
    user: Signal<Local, Bits<24>>,
    lane: Vec<Signal<Local, Bits<9>>>,
    holds: Signal<Local, Bit>,
    marks_lengths: Constant<Bit>,
    all_upper_words: Constant<Bits<4>>,
    _layout: Layout,
    origin: Origin,
}

impl AdapterSender {
    pub fn new(layout: &Layout) -> Self {
        let (user, network, keep) = (layout.user_lanes, layout.network_lanes, layout.keep);
        let (words, handshakes) = (layout.user_words(), layout.has_handshakes().into());
        let is_plain = user == network && !keep && layout.store.is_none();
        let upper_words = layout.network_words() as u32 - 1;
        Self {
            clock: Signal::default(),
            s_axis: StreamIn::default(),
            upper: signals(words - 1),
            keep: signals(if keep { words } else { 0 }),
            tx: StreamSender::default(),
            tx_upper: signals(layout.network_words() - 1),
            tx_upper_words: Signal::default(),
            tx_dropped: Signal::default(),
            grant_: signals(handshakes),
            is_granted_: signals(handshakes),
            granted_slot_: signals(handshakes),
            bad_dest: Signal::default(),
            too_long: Signal::default(),
            bad_keep: Signal::default(),
            busy: Signal::default(),
            lanes: WordsToLanes::new(user),
            entry_: vec![Slice::new(user, ADDRESS_BITS, TAG_BITS)],
            splitter_: repeated((user > network).into(), || {
                Splitter::new(user, network, keep)
            }),
            gatherer_: repeated((user < network).into(), || {
                Gatherer::new(user, network, keep)
            }),
            outbox_: Vec::from_iter(layout.store.map(|store| Outbox::new(layout, store))),
            requester_: repeated(handshakes, || Requester::new(network)),
            encoder_: repeated(layout.marks_lengths().into(), || {
                Encoder::new(layout.network_words())
            }),
            exit_: repeated((!is_plain).into(), || {
                Slice::new(network, ADDRESS_BITS, TAG_BITS + width_of(upper_words))
            }),
            words: LanesToWords::new(network),
            dropped: Register::default(),
            valid: Signal::default(),
            ready: Signal::default(),
            last: Signal::default(),
            node: Signal::default(),
            user: Signal::default(),
            lane: signals(4 * words),
            holds: Signal::default(),
            marks_lengths: Constant::new(layout.marks_lengths()),
            all_upper_words: constant(upper_words),
            _layout: *layout,
            origin: Origin::documented::<Self>("Fits a user's outgoing stream to a router's port."),
        }
    }
}

impl Logic for AdapterSender {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, dropped);
        self.valid.next = self.s_axis.tvalid.val();
        self.last.next = self.s_axis.tlast.val();
        self.node.next = self.s_axis.tdest.val();
        self.user.next = bit_cast::<24, 16>(self.s_axis.tuser.val());
        self.lanes.last.next = self.s_axis.tlast.val();
        self.lanes.word[0].next = self.s_axis.tdata.val();
        for w in 0..self.upper.len() {
            self.lanes.word[w + 1].next = self.upper[w].val();
        }
        for w in 0..self.keep.len() {
            self.lanes.keep[w].next = self.keep[w].val();
        }
        for w in self.keep.len()..self.lanes.keep.len() {
            self.lanes.keep[w].next = 15.into();
        }
        for l in 0..self._layout.user_lanes {
            self.lane[l].next = self.lanes.lane[l].val();
        }
        for l in self._layout.user_lanes..self.lane.len() {
            self.lane[l].next = 0.into();
        }
        self.holds.next = self.s_axis.tvalid.val() && self.entry_[0].from.ready.val();
        self.bad_keep.next = self.holds.val() && self.lanes.has_hole.val();

        self.dropped.d.next = self.tx_dropped.val();
        self.bad_dest.next = self.tx_dropped.val();
        self.too_long.next = false;
        for k in 0..self.entry_.len() {
            self.entry_[k].clock.next = self.clock.val();
            self.entry_[k].from.valid.next = self.valid.val();
            self.entry_[k].from.last.next = self.last.val();
            self.entry_[k].from.node.next = self.node.val();
            self.entry_[k].from.user.next = self.user.val();
            for l in 0..self._layout.user_lanes {
                self.entry_[k].from_lane[l].next = self.lane[l].val();
            }
            self.valid.next = self.entry_[k].to.valid.val();
            self.last.next = self.entry_[k].to.last.val();
            self.node.next = self.entry_[k].to.node.val();
            self.user.next = self.entry_[k].to.user.val();
            for l in 0..self._layout.user_lanes {
                self.lane[l].next = self.entry_[k].to_lane[l].val();
            }
            self.holds.next = self.holds.val() || self.valid.val();
        }
        for k in 0..self.splitter_.len() {
            self.splitter_[k].clock.next = self.clock.val();
            self.splitter_[k].from.valid.next = self.valid.val();
            self.splitter_[k].from.last.next = self.last.val();
            self.splitter_[k].from.node.next = self.node.val();
            self.splitter_[k].from.user.next = self.user.val();
            for l in 0..self._layout.user_lanes {
                self.splitter_[k].from_lane[l].next = self.lane[l].val();
            }
            self.valid.next = self.splitter_[k].to.valid.val();
            self.last.next = self.splitter_[k].to.last.val();
            self.node.next = self.splitter_[k].to.node.val();
            self.user.next = self.splitter_[k].to.user.val();
            for l in 0..self._layout.network_lanes {
                self.lane[l].next = self.splitter_[k].to_lane[l].val();
            }
        }
        for k in 0..self.gatherer_.len() {
            self.gatherer_[k].clock.next = self.clock.val();
            self.gatherer_[k].from.valid.next = self.valid.val();
            self.gatherer_[k].from.last.next = self.last.val();
            self.gatherer_[k].from.node.next = self.node.val();
            self.gatherer_[k].from.user.next = self.user.val();
            for l in 0..self._layout.user_lanes {
                self.gatherer_[k].from_lane[l].next = self.lane[l].val();
            }
            self.valid.next = self.gatherer_[k].to.valid.val();
            self.last.next = self.gatherer_[k].to.last.val();
            self.node.next = self.gatherer_[k].to.node.val();
            self.user.next = self.gatherer_[k].to.user.val();
            for l in 0..self._layout.network_lanes {
                self.lane[l].next = self.gatherer_[k].to_lane[l].val();
            }
            self.holds.next = self.holds.val() || self.gatherer_[k].busy.val();
        }
        for k in 0..self.outbox_.len() {
            self.outbox_[k].clock.next = self.clock.val();
            self.outbox_[k].from.valid.next = self.valid.val();
            self.outbox_[k].from.last.next = self.last.val();
            self.outbox_[k].from.node.next = self.node.val();
            self.outbox_[k].from.user.next = self.user.val();
            for l in 0..self._layout.network_lanes {
                self.outbox_[k].from_lane[l].next = self.lane[l].val();
            }
            self.valid.next = self.outbox_[k].to.valid.val();
            self.last.next = self.outbox_[k].to.last.val();
            self.node.next = self.outbox_[k].to.node.val();
            self.user.next = self.outbox_[k].to.user.val();
            for l in 0..self._layout.network_lanes {
                self.lane[l].next = self.outbox_[k].to_lane[l].val();
            }
            self.holds.next = self.holds.val() || self.outbox_[k].busy.val();
            self.dropped.d.next = self.outbox_[k].discards.val();
            self.bad_dest.next = self.outbox_[k].is_misaddressed.val();
            self.too_long.next = self.outbox_[k].overflows.val();
        }
        for k in self.requester_.len()..self.outbox_.len() {
            self.outbox_[k].cleared.valid.next = self.outbox_[k].stored.valid.val();
            self.outbox_[k].cleared.node.next = self.outbox_[k].stored.node.val();
            self.outbox_[k].cleared.tag.next = self.outbox_[k].stored.tag.val();
            self.outbox_[k].cleared.length.next = self.outbox_[k].stored.length.val();
            self.outbox_[k].stored.ready.next = self.outbox_[k].cleared.ready.val();
        }
        for k in 0..self.requester_.len() {
            self.requester_[k].clock.next = self.clock.val();
            self.requester_[k].from.valid.next = self.valid.val();
            self.requester_[k].from.last.next = self.last.val();
            self.requester_[k].from.node.next = self.node.val();
            self.requester_[k].from.user.next = self.user.val();
            for l in 0..self._layout.network_lanes {
                self.requester_[k].from_lane[l].next = self.lane[l].val();
            }
            self.valid.next = self.requester_[k].to.valid.val();
            self.last.next = self.requester_[k].to.last.val();
            self.node.next = self.requester_[k].to.node.val();
            self.user.next = self.requester_[k].to.user.val();
            for l in 0..self._layout.network_lanes {
                self.lane[l].next = self.requester_[k].to_lane[l].val();
            }
            EnvelopeOut::join(&mut self.outbox_[k].stored, &mut self.requester_[k].stored);
            EnvelopeOut::join(
                &mut self.requester_[k].cleared,
                &mut self.outbox_[k].cleared,
            );
            EnvelopeIn::link(&mut self.grant_[k], &mut self.requester_[k].grant);
            self.requester_[k].is_granted.next = self.is_granted_[k].val();
            self.requester_[k].granted_slot.next = self.granted_slot_[k].val();
        }
        for k in 0..self.encoder_.len() {
            self.encoder_[k].clock.next = self.clock.val();
            self.encoder_[k].from.valid.next = self.valid.val();
            self.encoder_[k].from.last.next = self.last.val();
            self.encoder_[k].from.node.next = self.node.val();
            self.encoder_[k].from.user.next = self.user.val();
            for l in 0..self._layout.network_lanes {
                self.encoder_[k].from_lane[l].next = self.lane[l].val();
            }
            self.valid.next = self.encoder_[k].to.valid.val();
            self.last.next = self.encoder_[k].to.last.val();
            self.node.next = self.encoder_[k].to.node.val();
            self.user.next = self.encoder_[k].to.user.val();
            for l in 0..self._layout.network_lanes {
                self.lane[l].next = self.encoder_[k].to_lane[l].val();
            }
        }
        for k in 0..self.exit_.len() {
            self.exit_[k].clock.next = self.clock.val();
            self.exit_[k].from.valid.next = self.valid.val();
            self.exit_[k].from.last.next = self.last.val();
            self.exit_[k].from.node.next = self.node.val();
            self.exit_[k].from.user.next = self.user.val();
            for l in 0..self._layout.network_lanes {
                self.exit_[k].from_lane[l].next = self.lane[l].val();
            }
            self.valid.next = self.exit_[k].to.valid.val();
            self.last.next = self.exit_[k].to.last.val();
            self.node.next = self.exit_[k].to.node.val();
            self.user.next = self.exit_[k].to.user.val();
            for l in 0..self._layout.network_lanes {
                self.lane[l].next = self.exit_[k].to_lane[l].val();
            }
            self.holds.next = self.holds.val() || self.valid.val();
        }

        for l in 0..self._layout.network_lanes {
            self.words.lane[l].next = self.lane[l].val();
        }
        self.tx.tdata.next = self.words.word[0].val();
        self.tx_upper_words.next = self.all_upper_words.val();
        for w in 0..self.tx_upper.len() {
            self.tx_upper[w].next = self.words.word[w + 1].val();
        }
        if self.marks_lengths.val() {
            self.tx_upper_words.next = self.user.val().get_bits::<4>(16);
        }
        self.tx.tvalid.next = self.valid.val();
        self.tx.tlast.next = self.last.val();
        self.tx.tdest.next = self.node.val();
        self.tx.tuser.next = self.user.val().get_bits::<16>(0);
        self.s_axis.dropped.next = self.dropped.q.val();
        self.busy.next = self.holds.val();

        self.ready.next = self.tx.tready.val();
        for k in 0..self.exit_.len() {
            self.exit_[k].to.ready.next = self.ready.val();
            self.ready.next = self.exit_[k].from.ready.val();
        }
        for k in 0..self.encoder_.len() {
            self.encoder_[k].to.ready.next = self.ready.val();
            self.ready.next = self.encoder_[k].from.ready.val();
        }
        for k in 0..self.requester_.len() {
            self.requester_[k].to.ready.next = self.ready.val();
            self.ready.next = self.requester_[k].from.ready.val();
        }
        for k in 0..self.outbox_.len() {
            self.outbox_[k].to.ready.next = self.ready.val();
            self.ready.next = self.outbox_[k].from.ready.val();
        }
        for k in 0..self.gatherer_.len() {
            self.gatherer_[k].to.ready.next = self.ready.val();
            self.ready.next = self.gatherer_[k].from.ready.val();
        }
        for k in 0..self.splitter_.len() {
            self.splitter_[k].to.ready.next = self.ready.val();
            self.ready.next = self.splitter_[k].from.ready.val();
        }
        for k in 0..self.entry_.len() {
            self.entry_[k].to.ready.next = self.ready.val();
            self.ready.next = self.entry_[k].from.ready.val();
        }
        self.s_axis.tready.next = self.ready.val();
    }
}
