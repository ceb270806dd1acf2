//! Grants its slots in the order of the requests, puts each message together in its slot, and offers
//! the slots in that order. It takes whatever the network offers, in every cycle.

use super::envelope::EnvelopeOut;
use super::envelope_queue::EnvelopeQueue;
use super::message_ram::{LengthFields, MessageRam, Packing};
use super::{GRANT, REQUEST, SLOT_BITS};
use crate::adapter::beat::{BeatIn, BeatOut, LanesIn, LanesOut};
use crate::adapter::layout::{Layout, Store};
use crate::cells::{constant, counter, repeated, signals};
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

const SLOTS: u32 = 1 << SLOT_BITS;

#[derive(LogicBlock, Documented)]
pub struct Inbox {
    pub clock: Signal<In, ClockReset>,
    pub from: BeatIn,
    /// A byte of that beat.
    pub from_lane: LanesIn,
    /// A grant for another node's request, to be sent.
    pub grant: EnvelopeOut,
    /// The grant for this node's request arrives.
    pub is_granted: Signal<Out, Bit>,
    /// The slot that it grants.
    pub granted_slot: Signal<Out, Bits<16>>,
    pub to: BeatOut,
    /// A byte of that beat, and above it whether it is kept.
    pub to_lane: LanesOut,
    /// It holds a message, or has promised room for one.
    pub busy: Signal<Out, Bit>,
    /// It has a place for every node, and each has at most one request open.
    requests: EnvelopeQueue,
    promised: EnvelopeQueue,
    ram: MessageRam,
    /// Slots that have been granted and read, counted to twice their number.
    granted: Register<Bits<16>>,
    released: Register<Bits<16>>,
    /// The beats in each slot.
    arrived: Vec<Register<Bits<16>>>,
    /// The words of this packet that have come, if packets can overtake each other.
    offset: Register<Bits<16>>,
    slot: Signal<Local, Bits<16>>,
    is_data: Signal<Local, Bit>,
    /// Of the beat within its message.
    index: Signal<Local, Bits<16>>,
    oldest_arrived: Signal<Local, Bits<16>>,
    has_free_slot: Signal<Local, Bit>,
    grants: Signal<Local, Bit>,
    is_numbered: Constant<Bit>,
    packet_words: Constant<Bits<16>>,
    slots: Constant<Bits<16>>,
    slot_mask: Constant<Bits<16>>,
    request_bit: Constant<Bits<24>>,
    grant_bit: Constant<Bits<24>>,
    beat_bits: Constant<Bits<5>>,
    #[radix(16)]
    beat_mask: Constant<Bits<16>>,
    byte_bits: Constant<Bits<4>>,
    origin: Origin,
}

impl Inbox {
    pub fn new(layout: &Layout, store: Store) -> Self {
        let (lanes, fields) = (layout.network_lanes, LengthFields::of(layout, store));
        let packet_words = store.numbered_packet_words.unwrap_or(1);
        Self {
            clock: Signal::default(),
            from: BeatIn::default(),
            from_lane: signals(lanes),
            grant: EnvelopeOut::default(),
            is_granted: Signal::default(),
            granted_slot: Signal::default(),
            to: BeatOut::default(),
            to_lane: signals(lanes),
            busy: Signal::default(),
            requests: EnvelopeQueue::new(layout.nodes, layout.node_bits()),
            promised: EnvelopeQueue::new(SLOTS, layout.node_bits()),
            ram: MessageRam::new(layout, fields, fields.beat_bits + SLOT_BITS, Packing::Slots),
            granted: Register::narrow(SLOT_BITS + 1, 0),
            released: Register::narrow(SLOT_BITS + 1, 0),
            arrived: repeated(SLOTS as usize, || Register::narrow(fields.beat_bits + 1, 0)),
            offset: counter(packet_words - 1),
            slot: Signal::default(),
            is_data: Signal::default(),
            index: Signal::default(),
            oldest_arrived: Signal::default(),
            has_free_slot: Signal::default(),
            grants: Signal::default(),
            is_numbered: Constant::new(store.numbered_packet_words.is_some()),
            packet_words: constant(packet_words),
            slots: constant(SLOTS),
            slot_mask: constant(SLOTS - 1),
            request_bit: constant(REQUEST),
            grant_bit: constant(GRANT),
            beat_bits: constant(fields.beat_bits),
            beat_mask: constant(mask(fields.beat_bits)),
            byte_bits: constant(fields.byte_bits),
            origin: Origin::documented::<Self>(
                "Grants room to senders, and puts their messages together in it.",
            ),
        }
    }
}

impl Logic for Inbox {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, granted, released, offset);
        clock!(self, clock, requests, promised, ram);
        BeatOut::link(&mut self.to, &mut self.ram.to);
        for l in 0..self.from_lane.len() {
            self.ram.write_lane[l].next = self.from_lane[l].val();
            self.to_lane[l].next = self.ram.to_lane[l].val();
        }

        self.from.ready.next = true;
        self.slot.next = self.from.user.val().get_bits::<16>(0) & self.slot_mask.val();
        self.granted_slot.next = self.slot.val();
        self.is_granted.next =
            self.from.valid.val() && (self.from.user.val() & self.grant_bit.val()).any();
        self.requests.from.valid.next =
            self.from.valid.val() && (self.from.user.val() & self.request_bit.val()).any();
        self.is_data.next = self.from.valid.val()
            && !(self.from.user.val() & (self.request_bit.val() | self.grant_bit.val())).any();
        self.requests.from.node.next = self.from.node.val();
        self.requests.from.tag.next = bit_cast::<16, 8>(self.from_lane[0].val().get_bits::<8>(0))
            | (bit_cast::<16, 8>(self.from_lane[1].val().get_bits::<8>(0)) << 8);
        self.requests.from.length.next =
            bit_cast::<16, 8>(self.from_lane[2].val().get_bits::<8>(0))
                | (bit_cast::<16, 8>(self.from_lane[3].val().get_bits::<8>(0)) << 8);

        self.has_free_slot.next =
            (self.granted.q.val() ^ self.released.q.val()) != self.slots.val();
        self.grant.valid.next = self.requests.to.valid.val() && self.has_free_slot.val();
        self.grant.node.next = self.requests.to.node.val();
        self.grant.tag.next =
            self.grant_bit.val().get_bits::<16>(0) | (self.granted.q.val() & self.slot_mask.val());
        self.grant.length.next = 0.into();
        self.grants.next =
            self.requests.to.valid.val() && self.has_free_slot.val() && self.grant.ready.val();
        self.requests.to.ready.next = self.grants.val();
        self.promised.from.valid.next = self.grants.val();
        self.promised.from.node.next = self.requests.to.node.val();
        self.promised.from.tag.next = self.requests.to.tag.val();
        self.promised.from.length.next = self.requests.to.length.val();
        if self.grants.val() {
            self.granted.d.next = self.granted.q.val() + 1;
        }

        self.index.next = 0.into();
        self.oldest_arrived.next = 0.into();
        for s in 0..self.arrived.len() {
            self.arrived[s].clock.next = self.clock.val();
            self.arrived[s].d.next = self.arrived[s].q.val();
            if self.slot.val().index() == s {
                self.index.next = self.arrived[s].q.val();
                if self.is_data.val() {
                    self.arrived[s].d.next = self.arrived[s].q.val() + 1;
                }
            }
            if (self.released.q.val() & self.slot_mask.val()).index() == s {
                self.oldest_arrived.next = self.arrived[s].q.val();
                if self.ram.envelope.ready.val() {
                    self.arrived[s].d.next = 0.into();
                }
            }
        }
        if self.is_numbered.val() {
            self.index.next = (bit_cast::<16, 8>(self.from.user.val().get_bits::<8>(16))
                * self.packet_words.val())
            .get_bits::<16>(0)
                + self.offset.q.val();
        }
        if self.is_data.val() {
            self.offset.d.next = self.offset.q.val() + 1;
            if self.from.last.val() || self.offset.q.val() == self.packet_words.val() - 1 {
                self.offset.d.next = 0.into();
            }
        }
        self.ram.write.next = self.is_data.val();
        self.ram.write_address.next = (bit_cast::<32, 16>(self.slot.val()) << self.beat_bits.val())
            | bit_cast::<32, 16>(self.index.val() & self.beat_mask.val());

        self.ram.envelope.valid.next = self.promised.to.valid.val()
            && self.oldest_arrived.val()
                > ((self.promised.to.length.val() >> self.byte_bits.val()) & self.beat_mask.val());
        self.ram.envelope.node.next = self.promised.to.node.val();
        self.ram.envelope.tag.next = self.promised.to.tag.val();
        self.ram.envelope.length.next = self.promised.to.length.val();
        self.promised.to.ready.next = self.ram.envelope.ready.val();
        if self.ram.envelope.ready.val() {
            self.released.d.next = self.released.q.val() + 1;
        }
        self.busy.next = self.granted.q.val() != self.released.q.val() || self.ram.to.valid.val();
    }
}
