//! All that a node has toward the network: its senders, its receivers and its memory unit.
//!
//! Requests go in the first class and replies in the last. A reply to the continuation 0 is dropped.

use super::operation::OperationDecoder;
use super::receiver::{Delivery, Receiver};
use super::sender::Sender;
use super::unit::MemoryUnit;
use ocube_hw::cells::{MemoryPort, StreamReceiver, StreamSender, constant};
use ocube_hw::{Error, Socket, Streams};
use ocube_netlist::KindId;
use ocube_netlist::prelude::*;
use std::iter::repeat_with;

#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    pub nodes: u32,
    pub classes: usize,
    /// Of one node.
    pub words: u32,
    /// The reads that can wait there.
    pub deferred: u32,
    /// The bits of a continuation below its node.
    pub local_bits: u32,
}

impl Sizes {
    pub fn per_class<T>(self, make: impl FnMut() -> T) -> Vec<T> {
        repeat_with(make).take(self.classes).collect()
    }
}

/// For a kind whose field `endpoint` is one, and whose `m_axis` and `s_axis` are linked to that's.
pub fn join_streams(socket: &mut Socket, kind: KindId) -> Result<(), Error> {
    (0..socket.site().fabric.classes()).try_for_each(|class| {
        let streams = Streams {
            sender: &format!("m_axis_{class}_"),
            receiver: &format!("s_axis_{class}_"),
            words_left: Some(&format!("endpoint.sender_{class}.words_left")),
        };
        socket.join_streams(kind, class, streams)
    })
}

/// A message from the node itself.
#[derive(Default, LogicInterface, Documented)]
pub struct Outgoing {
    /// A message is on offer.
    pub valid: Signal<In, Bit>,
    /// One with this operation would be taken at this edge.
    pub ready: Signal<Out, Bit>,
    /// What it asks for.
    pub operation: Signal<In, Bits<4>>,
    /// The node to which a request goes. A reply goes to its continuation's.
    pub destination: Signal<In, Bits<16>>,
    /// Where a request's reply is to go, or which reply this is.
    pub continuation: Signal<In, Bits<32>>,
    /// What is to be stored, or what a reply brings.
    pub value: Signal<In, Bits<32>>,
    /// A request's address within that node.
    pub address: Signal<In, Bits<32>>,
}

#[derive(LogicBlock, Documented)]
pub struct Endpoint {
    pub clock: Signal<In, ClockReset>,
    /// Into the router, for one class.
    pub m_axis: Vec<StreamSender>,
    /// Out of the router, for one class.
    pub s_axis: Vec<StreamReceiver>,
    /// What the node sends.
    pub outgoing: Outgoing,
    /// A reply for the node, which must take it without sending anything.
    pub reply: Delivery,
    /// A request for a frame, which the node must serve without sending a request.
    pub frame: Delivery,
    /// The words of the memory unit's cells.
    pub memory: MemoryPort,
    /// The memory unit ends a request at this edge.
    pub serves: Signal<Out, Bit>,
    /// It defers one in this cycle.
    pub defers: Signal<Out, Bit>,
    /// A message has yet to be sent or dealt with.
    pub is_busy: Signal<Out, Bit>,
    /// The memory unit has met a fault.
    pub has_failed: Signal<Out, Bit>,
    sender: Vec<Sender>,
    receiver: Vec<Receiver>,
    unit: MemoryUnit,
    decoder: OperationDecoder,
    is_request: Signal<Local, Bit>,
    /// The reply that is next to go: the memory unit's, or else the node's.
    has_reply: Signal<Local, Bit>,
    next_continuation: Signal<Local, Bits<32>>,
    next_value: Signal<Local, Bits<32>>,
    local_bits: Constant<Bits<5>>,
    _last: usize,
    origin: Origin,
}

impl Endpoint {
    pub fn new(sizes: Sizes) -> Self {
        construct! {
            m_axis: sizes.per_class(Default::default),
            s_axis: sizes.per_class(Default::default),
            sender: sizes.per_class(|| Sender::new(sizes.nodes)),
            receiver: sizes.per_class(Default::default),
            unit: MemoryUnit::new(sizes.words, sizes.deferred),
            local_bits: constant(sizes.local_bits),
            _last: sizes.classes - 1,
            origin: Origin::documented::<Self>(
                "Sends a node's requests and replies, and serves the requests that come for its memory.",
            ),
            ..clock, outgoing, reply, frame, memory, serves, defers, is_busy, has_failed, decoder,
            is_request, has_reply, next_continuation, next_value,
        }
    }
}

impl Logic for Endpoint {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, unit);
        MemoryPort::link(&mut self.memory, &mut self.unit.memory);
        self.serves.next = self.unit.done.val();
        self.defers.next = self.unit.defers.val();
        self.has_failed.next = self.unit.has_failed.val();

        self.is_busy.next = false;
        for c in 0..self.sender.len() {
            self.sender[c].clock.next = self.clock.val();
            self.receiver[c].clock.next = self.clock.val();
            StreamSender::link(&mut self.m_axis[c], &mut self.sender[c].m_axis);
            StreamReceiver::link(&mut self.s_axis[c], &mut self.receiver[c].s_axis);
            self.is_busy.next = self.is_busy.val()
                || !self.sender[c].is_free.val()
                || self.s_axis[c].tvalid.val()
                || self.receiver[c].message.valid.val();
            self.receiver[c].message.done.next = false;
            self.sender[c].send.next = false;
            self.sender[c].operation.next = self.outgoing.operation.val();
            self.sender[c].destination.next = self.outgoing.destination.val();
            self.sender[c].continuation.next = self.outgoing.continuation.val();
            self.sender[c].value.next = self.outgoing.value.val();
            self.sender[c].address.next = self.outgoing.address.val();
        }

        self.decoder.code.next = self.receiver[0].operation.val();
        self.frame.valid.next = self.receiver[0].message.valid.val() && self.decoder.is_frame.val();
        self.frame.continuation.next = self.receiver[0].message.continuation.val();
        self.frame.value.next = self.receiver[0].message.value.val();
        self.frame.address.next = self.receiver[0].message.address.val();
        self.unit.request.next = self.receiver[0].message.valid.val()
            && !self.decoder.is_frame.val()
            && !self.decoder.is_reply.val();
        self.unit.operation.next = self.receiver[0].operation.val();
        self.unit.continuation.next = self.receiver[0].message.continuation.val();
        self.unit.value.next = self.receiver[0].message.value.val();
        self.unit.address.next = self.receiver[0].message.address.val();
        self.receiver[0].message.done.next = self.unit.done.val() || self.frame.done.val();

        self.is_request.next = self.outgoing.operation.val().any();
        self.has_reply.next =
            self.unit.reply_valid.val() || (self.outgoing.valid.val() && !self.is_request.val());
        self.next_continuation.next = self.outgoing.continuation.val();
        self.next_value.next = self.outgoing.value.val();
        if self.unit.reply_valid.val() {
            self.next_continuation.next = self.unit.reply_continuation.val();
            self.next_value.next = self.unit.reply_value.val();
        }
        self.outgoing.ready.next = self.sender[0].is_free.val();

        for last in self._last..(self._last + 1) {
            self.reply.valid.next = self.receiver[last].message.valid.val()
                && !self.receiver[last].operation.val().any();
            self.reply.continuation.next = self.receiver[last].message.continuation.val();
            self.reply.value.next = self.receiver[last].message.value.val();
            self.reply.address.next = 0.into();
            if self.reply.done.val() {
                self.receiver[last].message.done.next = true;
            }

            self.unit.reply_ready.next = self.sender[last].is_free.val();
            if !self.is_request.val() || last == 0 {
                self.outgoing.ready.next =
                    self.sender[last].is_free.val() && !self.unit.reply_valid.val();
            }
            if self.has_reply.val() || last > 0 {
                self.sender[last].send.next = self.has_reply.val()
                    && self.sender[last].is_free.val()
                    && self.next_continuation.val().any();
                self.sender[last].operation.next = 0.into();
                self.sender[last].destination.next =
                    (self.next_continuation.val() >> self.local_bits.val()).get_bits::<16>(0);
                self.sender[last].continuation.next = self.next_continuation.val();
                self.sender[last].value.next = self.next_value.val();
                self.sender[last].address.next = 0.into();
            }
        }
        if self.outgoing.valid.val() && self.is_request.val() && self.outgoing.ready.val() {
            self.sender[0].send.next = true;
        }
    }
}
