//! Asks for a slot for each stored message, and puts requests and grants between the messages.
//!
//! The request for one message leaves before the data of the one before it, so the wait for a grant
//! overlaps that data.

use super::envelope::{EnvelopeIn, EnvelopeOut};
use super::{REQUEST, SLOT_BITS};
use crate::adapter::beat::{BeatIn, BeatOut, LanesIn, LanesOut};
use crate::cells::{constant, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Requester {
    pub clock: Signal<In, ClockReset>,
    /// Of the oldest complete message.
    pub stored: EnvelopeIn,
    /// The same once it has a slot, which is then its tag.
    pub cleared: EnvelopeOut,
    /// The grant for this node's request arrives.
    pub is_granted: Signal<In, Bit>,
    /// The slot that it grants.
    pub granted_slot: Signal<In, Bits<16>>,
    /// A grant for another node's request, to be sent.
    pub grant: EnvelopeIn,
    pub from: BeatIn,
    /// A byte of that beat.
    pub from_lane: LanesIn,
    pub to: BeatOut,
    /// A byte of that beat.
    pub to_lane: LanesOut,
    /// The request for `stored` has left, and then its grant has come.
    has_asked: Register<Bit>,
    has_slot: Register<Bit>,
    slot: Register<Bits<16>>,
    /// The envelope of `cleared`.
    valid: Register<Bit>,
    node: Register<Bits<16>>,
    tag: Register<Bits<16>>,
    length: Register<Bits<16>>,
    /// A message of data has begun and not ended.
    in_message: Register<Bit>,
    clears: Signal<Local, Bit>,
    sends_grant: Signal<Local, Bit>,
    sends_request: Signal<Local, Bit>,
    request_tag: Constant<Bits<24>>,
    origin: Origin,
}

impl Requester {
    pub fn new(lanes: usize) -> Self {
        Self {
            clock: Signal::default(),
            stored: EnvelopeIn::default(),
            cleared: EnvelopeOut::default(),
            is_granted: Signal::default(),
            granted_slot: Signal::default(),
            grant: EnvelopeIn::default(),
            from: BeatIn::default(),
            from_lane: signals(lanes),
            to: BeatOut::default(),
            to_lane: signals(lanes),
            has_asked: Register::default(),
            has_slot: Register::default(),
            slot: Register::narrow(SLOT_BITS, 0),
            valid: Register::default(),
            node: Register::default(),
            tag: Register::narrow(SLOT_BITS, 0),
            length: Register::default(),
            in_message: Register::default(),
            clears: Signal::default(),
            sends_grant: Signal::default(),
            sends_request: Signal::default(),
            request_tag: constant(REQUEST),
            origin: Origin::documented::<Self>(
                "Asks each message's receiver for room, and sends this node's own grants.",
            ),
        }
    }
}

impl Logic for Requester {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self, clock, has_asked, has_slot, slot, valid, node, tag, length, in_message
        );
        self.sends_grant.next = !self.in_message.q.val() && self.grant.valid.val();
        self.sends_request.next = !self.in_message.q.val()
            && !self.grant.valid.val()
            && self.stored.valid.val()
            && !self.has_asked.q.val();
        self.to.valid.next = true;
        self.to.last.next = true;
        self.from.ready.next = false;
        self.grant.ready.next = self.sends_grant.val() && self.to.ready.val();
        for l in 0..self.to_lane.len() {
            self.to_lane[l].next = self.from_lane[l].val();
        }
        if self.sends_grant.val() {
            self.to.node.next = self.grant.node.val();
            self.to.user.next = bit_cast::<24, 16>(self.grant.tag.val());
        } else if self.sends_request.val() {
            self.to.node.next = self.stored.node.val();
            self.to.user.next = self.request_tag.val();
            self.to_lane[0].next = bit_cast::<9, 8>(self.stored.tag.val().get_bits::<8>(0));
            self.to_lane[1].next = bit_cast::<9, 8>(self.stored.tag.val().get_bits::<8>(8));
            self.to_lane[2].next = bit_cast::<9, 8>(self.stored.length.val().get_bits::<8>(0));
            self.to_lane[3].next = bit_cast::<9, 8>(self.stored.length.val().get_bits::<8>(8));
            self.has_asked.d.next = self.to.ready.val();
        } else {
            self.to.valid.next = self.from.valid.val();
            self.to.last.next = self.from.last.val();
            self.to.node.next = self.from.node.val();
            self.to.user.next = self.from.user.val();
            self.from.ready.next = self.to.ready.val();
            if self.from.valid.val() && self.to.ready.val() {
                self.in_message.d.next = !self.from.last.val();
            }
        }

        if self.is_granted.val() {
            self.has_slot.d.next = true;
            self.slot.d.next = self.granted_slot.val();
        }
        self.clears.next =
            self.has_slot.q.val() && (!self.valid.q.val() || self.cleared.ready.val());
        self.stored.ready.next = self.clears.val();
        self.valid.d.next = self.clears.val() || (self.valid.q.val() && !self.cleared.ready.val());
        if self.clears.val() {
            self.has_asked.d.next = false;
            self.has_slot.d.next = false;
            self.node.d.next = self.stored.node.val();
            self.tag.d.next = self.slot.q.val();
            self.length.d.next = self.stored.length.val();
        }
        self.cleared.valid.next = self.valid.q.val();
        self.cleared.node.next = self.node.q.val();
        self.cleared.tag.next = self.tag.q.val();
        self.cleared.length.next = self.length.q.val();
    }
}
