//! Stores each message until it is complete, so that a sender that pauses holds nothing in the network.
//!
//! It has room for two of the longest. A longer message, or one for no node, is discarded whole.

use super::envelope::{EnvelopeIn, EnvelopeOut};
use super::envelope_queue::EnvelopeQueue;
use super::message_ram::{LengthFields, MessageRam, Packing};
use crate::adapter::beat::{BeatIn, BeatOut, LanesIn, LanesOut};
use crate::adapter::layout::{Layout, Store};
use crate::cells::{constant, signals};
use ocube_netlist::prelude::*;

/// Enough for messages of one beat to follow each other in every cycle.
const ENVELOPES: u32 = 4;
/// Likewise.
const LEAST_ADDRESS_BITS: u32 = 3;

#[derive(LogicBlock, Documented)]
pub struct Outbox {
    pub clock: Signal<In, ClockReset>,
    pub from: BeatIn,
    /// A byte of that beat, and above it whether it is kept.
    pub from_lane: LanesIn,
    /// Of the oldest complete message.
    pub stored: EnvelopeOut,
    /// Each of those again, once its message may leave.
    pub cleared: EnvelopeIn,
    pub to: BeatOut,
    /// A byte of that beat, and above it whether it is kept.
    pub to_lane: LanesOut,
    /// The last beat of a message that is discarded is taken at this edge.
    pub discards: Signal<Out, Bit>,
    /// A beat is taken that makes its message too long.
    pub overflows: Signal<Out, Bit>,
    /// A beat is taken that is for no node.
    pub is_misaddressed: Signal<Out, Bit>,
    /// It holds a message, or a part of one.
    pub busy: Signal<Out, Bit>,
    ram: MessageRam,
    envelopes: EnvelopeQueue,
    /// Where the message that comes begins, and where its next beat goes.
    start: Register<Bits<32>>,
    address: Register<Bits<32>>,
    /// The beats of it that are stored. The next three are its too.
    beats: Register<Bits<16>>,
    node: Register<Bits<16>>,
    tag: Register<Bits<16>>,
    was_discarding: Register<Bit>,
    is_first: Signal<Local, Bit>,
    /// Of the beat on offer.
    bytes: Signal<Local, Bits<16>>,
    /// It adds nothing to the beats before it but `tlast`.
    only_ends: Signal<Local, Bit>,
    is_too_long: Signal<Local, Bit>,
    is_for_nobody: Signal<Local, Bit>,
    discarding: Signal<Local, Bit>,
    has_room: Signal<Local, Bit>,
    takes: Signal<Local, Bit>,
    has_keep: Constant<Bit>,
    count: Vec<Constant<Bits<16>>>,
    full_beat: Constant<Bits<16>>,
    /// The longest message has so many full beats, and so many bytes more.
    most_beats: Constant<Bits<16>>,
    odd_bytes: Constant<Bits<16>>,
    byte_bits: Constant<Bits<4>>,
    capacity: Constant<Bits<32>>,
    #[radix(10)]
    last_node: Constant<Bits<16>>,
    origin: Origin,
}

impl Outbox {
    pub fn new(layout: &Layout, store: Store) -> Self {
        let (lanes, fields) = (layout.network_lanes, LengthFields::of(layout, store));
        let address_bits = (fields.beat_bits + 1).max(LEAST_ADDRESS_BITS);
        Self {
            clock: Signal::default(),
            from: BeatIn::default(),
            from_lane: signals(lanes),
            stored: EnvelopeOut::default(),
            cleared: EnvelopeIn::default(),
            to: BeatOut::default(),
            to_lane: signals(lanes),
            discards: Signal::default(),
            overflows: Signal::default(),
            is_misaddressed: Signal::default(),
            busy: Signal::default(),
            ram: MessageRam::new(layout, fields, address_bits, Packing::Ring),
            envelopes: EnvelopeQueue::new(ENVELOPES, layout.node_bits()),
            start: Register::narrow(address_bits + 1, 0),
            address: Register::narrow(address_bits + 1, 0),
            beats: Register::narrow(fields.beat_bits + 1, 0),
            node: Register::narrow(layout.node_bits(), 0),
            tag: Register::default(),
            was_discarding: Register::default(),
            is_first: Signal::default(),
            bytes: Signal::default(),
            only_ends: Signal::default(),
            is_too_long: Signal::default(),
            is_for_nobody: Signal::default(),
            discarding: Signal::default(),
            has_room: Signal::default(),
            takes: Signal::default(),
            has_keep: Constant::new(layout.keep),
            count: (1..=lanes as u32).map(constant).collect(),
            full_beat: constant(lanes as u32),
            most_beats: constant(store.longest_bytes / lanes as u32),
            odd_bytes: constant(store.longest_bytes % lanes as u32),
            byte_bits: constant(fields.byte_bits),
            capacity: constant(1 << address_bits),
            last_node: constant(layout.nodes - 1),
            origin: Origin::documented::<Self>(
                "Holds outgoing messages until they are complete, and discards those that are too long.",
            ),
        }
    }
}

impl Logic for Outbox {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            start,
            address,
            beats,
            node,
            tag,
            was_discarding
        );
        clock!(self, clock, ram, envelopes);
        EnvelopeOut::link(&mut self.stored, &mut self.envelopes.to);
        EnvelopeIn::link(&mut self.cleared, &mut self.ram.envelope);
        BeatOut::link(&mut self.to, &mut self.ram.to);
        self.bytes.next = 0.into();
        for l in 0..self.from_lane.len() {
            self.ram.write_lane[l].next = self.from_lane[l].val();
            self.to_lane[l].next = self.ram.to_lane[l].val();
            if !self.has_keep.val() || self.from_lane[l].val().get_bit(8) {
                self.bytes.next = self.count[l].val();
            }
        }

        self.is_first.next = self.beats.q.val() == 0 && !self.was_discarding.q.val();
        self.only_ends.next = !self.is_first.val() && self.bytes.val() == 0;
        self.is_too_long.next = !self.was_discarding.q.val()
            && self.beats.q.val() == self.most_beats.val()
            && self.bytes.val() > self.odd_bytes.val();
        self.is_for_nobody.next =
            self.is_first.val() && self.from.node.val() > self.last_node.val();
        self.discarding.next =
            self.was_discarding.q.val() || self.is_too_long.val() || self.is_for_nobody.val();
        self.has_room.next = self.envelopes.from.ready.val()
            && (self.address.q.val() ^ self.ram.read_address.val()) != self.capacity.val();
        self.from.ready.next = self.has_room.val();
        self.takes.next = self.from.valid.val() && self.has_room.val();
        self.discards.next = self.takes.val() && self.discarding.val() && self.from.last.val();
        self.overflows.next = self.takes.val() && self.is_too_long.val();
        self.is_misaddressed.next = self.takes.val() && self.is_for_nobody.val();

        self.ram.write.next = self.takes.val();
        self.ram.write_address.next = self.address.q.val();
        if self.is_first.val() {
            self.node.d.next = self.from.node.val();
            self.tag.d.next = self.from.user.val().get_bits::<16>(0);
        }
        if self.takes.val() {
            self.was_discarding.d.next = self.discarding.val() && !self.from.last.val();
            self.beats.d.next = 0.into();
            if self.discarding.val() {
                self.address.d.next = self.start.q.val();
            } else {
                if !self.only_ends.val() {
                    self.address.d.next = self.address.q.val() + 1;
                }
                if self.from.last.val() {
                    self.start.d.next = self.address.d.val();
                } else {
                    self.beats.d.next = self.beats.q.val() + 1;
                }
            }
        }

        self.envelopes.from.valid.next =
            self.takes.val() && self.from.last.val() && !self.discarding.val();
        self.envelopes.from.node.next = self.node.d.val();
        self.envelopes.from.tag.next = self.tag.d.val();
        self.envelopes.from.length.next =
            (self.beats.q.val() << self.byte_bits.val()) | self.bytes.val();
        if self.only_ends.val() {
            self.envelopes.from.length.next =
                ((self.beats.q.val() - 1) << self.byte_bits.val()) | self.full_beat.val();
        }
        self.busy.next =
            self.address.q.val() != self.ram.read_address.val() || self.ram.to.valid.val();
    }
}
