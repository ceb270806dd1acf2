//! A Monsoon node: the pipeline, the free list of frames, and the endpoint with its share of the heap.

use super::Layout;
use super::frames::Frames;
use super::pipeline::Pipeline;
use crate::memory::{Endpoint, address_bits};
use crate::monsoon::code::{OpcodeDecoder, Port, destination};
use ocube_hw::cells::{StreamReceiver, StreamSender, constant};
use ocube_netlist::prelude::*;

pub const KIND: &str = "monsoon";

counters!(
    fired, bubbles, frozen, integer, float, fetch, store, switch, identity, frames, requests,
    deferred
);

#[derive(LogicBlock, Documented)]
pub struct Monsoon {
    pub clock: Signal<In, ClockReset>,
    /// This node's number.
    pub address: Signal<In, Bits<16>>,
    /// Into the router, for one class.
    pub m_axis: Vec<StreamSender>,
    /// Out of the router, for one class.
    pub s_axis: Vec<StreamReceiver>,
    /// The program has given its result, here.
    pub finished: Signal<Out, Bit>,
    /// That result.
    pub result: Signal<Out, Bits<32>>,
    /// This node has met a fault, or has run out of something.
    pub failed: Signal<Out, Bit>,
    /// Some node with a higher number has failed.
    pub later_failed: Signal<In, Bit>,
    /// This node has failed, or one of those.
    pub any_failed: Signal<Out, Bit>,
    /// For a simulator: it holds a token or a message.
    pub busy: Signal<Out, Bit>,
    /// For a simulator: the most tokens that either queue has held.
    pub most_tokens: Signal<Out, Bits<32>>,
    /// For a simulator.
    pub count: Counts,
    pipeline: Pipeline,
    endpoint: Endpoint,
    frames: Frames,
    heap: Ram<32>,
    decoder: OpcodeDecoder,
    counters: Counters,
    is_booting: Register<Bit>,
    heap_is_done: Register<Bit>,
    has_no_frame: Register<Bit>,
    has_finished: Register<Bit>,
    last_result: Register<Bits<32>>,
    has_failed: Register<Bit>,
    has_any_failed: Register<Bit>,
    is_busy: Register<Bit>,
    boots: Signal<Local, Bit>,
    frees: Signal<Local, Bit>,
    /// The reply to a request for a frame is on offer, ahead of the pipeline's message.
    grants: Signal<Local, Bit>,
    first_destination: Constant<Bits<32>>,
    destination_bits: Constant<Bits<5>>,
    tag_bits: Constant<Bits<5>>,
    origin: Origin,
}

inputs!(Monsoon: clock, address, m_axis, s_axis, later_failed);

impl Monsoon {
    pub fn new(layout: &Layout) -> Self {
        let sizes = layout.of_endpoint();
        construct! {
            m_axis: sizes.per_class(Default::default),
            s_axis: sizes.per_class(Default::default),
            pipeline: Pipeline::new(layout),
            endpoint: Endpoint::new(sizes),
            frames: Frames::new(layout),
            heap: Ram::new(address_bits(layout.heap_words), &[]),
            is_booting: Register::new(true),
            is_busy: Register::new(true),
            first_destination: constant(destination(1, Port::Left)),
            destination_bits: constant(layout.code.destination_bits()),
            tag_bits: constant(layout.tag_bits()),
            origin: Origin::documented::<Self>(
                "A Monsoon node: an explicit-token-store processor, and a memory of I-structures and M-structures.",
            ),
            ..clock, address, finished, result, failed, later_failed, any_failed, busy, most_tokens, count, decoder, counters,
            heap_is_done, has_no_frame, has_finished, last_result, has_failed, has_any_failed, boots, frees, grants,
        }
    }
}

impl Logic for Monsoon {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            is_booting,
            heap_is_done,
            has_no_frame,
            has_finished,
            last_result,
            has_failed,
            has_any_failed,
            is_busy
        );
        clock!(self, clock, pipeline, endpoint, frames, heap, counters);
        for c in 0..self.m_axis.len() {
            StreamSender::link(&mut self.m_axis[c], &mut self.endpoint.m_axis[c]);
            StreamReceiver::link(&mut self.s_axis[c], &mut self.endpoint.s_axis[c]);
        }

        self.heap.read.next = self.endpoint.memory.read.val() && !self.heap_is_done.q.val();
        self.heap.read_address.next = self.endpoint.memory.address.val();
        self.heap.write.next = self.endpoint.memory.write.val() && !self.heap_is_done.q.val();
        self.heap.write_address.next = self.endpoint.memory.address.val();
        self.heap.write_data.next = self.endpoint.memory.write_data.val();
        self.heap_is_done.d.next = self.heap.read.val() || self.heap.write.val();
        self.endpoint.memory.done.next = self.heap_is_done.q.val();
        self.endpoint.memory.read_data.next = self.heap.read_data.val();

        // Node 0 takes its first frame, and gives itself the program's first token.
        self.is_booting.d.next = false;
        self.boots.next = self.is_booting.q.val() && !self.address.val().any();
        self.pipeline.address.next = self.address.val();
        self.pipeline.arrives.next = self.endpoint.reply.valid.val() || self.boots.val();
        self.pipeline.arrival_tag.next = self.endpoint.reply.continuation.val();
        self.pipeline.arrival_value.next = self.endpoint.reply.value.val();
        if self.is_booting.q.val() {
            self.pipeline.arrival_tag.next = self.first_destination.val();
        }
        self.endpoint.reply.done.next = self.endpoint.reply.valid.val();

        self.decoder.code.next = self.pipeline.retired_opcode.val();
        self.frees.next = self.pipeline.is_ending.val() && self.decoder.is_free.val();
        self.frames.free.next = self.frees.val() && self.pipeline.advances.val();
        self.frames.freed.next = self.pipeline.retired_tag.val() >> self.destination_bits.val();
        // The free list does one thing at a time.
        self.grants.next =
            self.endpoint.frame.valid.val() && !self.frames.is_exhausted.val() && !self.frees.val();
        self.endpoint.frame.done.next = self.grants.val() && self.endpoint.outgoing.ready.val();
        self.frames.take.next = self.endpoint.frame.done.val() || self.boots.val();
        if self.endpoint.frame.valid.val() && self.frames.is_exhausted.val() {
            self.has_no_frame.d.next = true;
        }

        self.pipeline.may_send.next = self.endpoint.outgoing.ready.val() && !self.grants.val();
        self.endpoint.outgoing.valid.next =
            self.pipeline.message.valid.val() && self.pipeline.advances.val();
        self.endpoint.outgoing.operation.next = self.pipeline.message.operation.val();
        self.endpoint.outgoing.destination.next = self.pipeline.message.destination.val();
        self.endpoint.outgoing.address.next = self.pipeline.message.address.val();
        self.endpoint.outgoing.continuation.next = self.pipeline.message.continuation.val();
        self.endpoint.outgoing.value.next = self.pipeline.message.value.val();
        if self.grants.val() {
            self.endpoint.outgoing.valid.next = true;
            self.endpoint.outgoing.operation.next = 0.into();
            self.endpoint.outgoing.continuation.next = self.endpoint.frame.continuation.val();
            self.endpoint.outgoing.value.next = (bit_cast::<32, 16>(self.address.val())
                << self.tag_bits.val())
                | (self.frames.vacant.val() << self.destination_bits.val());
        }

        if self.pipeline.retires.val() && self.decoder.is_finish.val() {
            self.has_finished.d.next = true;
            self.last_result.d.next = self.pipeline.result.val();
        }
        self.finished.next = self.has_finished.q.val();
        self.result.next = self.last_result.q.val();
        self.has_failed.d.next = self.pipeline.has_failed.val()
            || self.endpoint.has_failed.val()
            || self.has_no_frame.q.val();
        self.failed.next = self.has_failed.q.val();
        self.has_any_failed.d.next = self.has_failed.q.val() || self.later_failed.val();
        self.any_failed.next = self.has_any_failed.q.val();
        self.is_busy.d.next =
            self.is_booting.q.val() || self.pipeline.is_busy.val() || self.endpoint.is_busy.val();
        self.busy.next = self.is_busy.q.val();
        self.most_tokens.next = self.pipeline.most_tokens.val();

        Counts::link(&mut self.count, &mut self.counters.count);
        self.counters.event.fired.next = self.pipeline.retires.val();
        self.counters.event.bubbles.next = self.pipeline.bubbles.val();
        self.counters.event.frozen.next =
            self.pipeline.is_busy.val() && !self.pipeline.advances.val();
        self.counters.event.integer.next =
            self.pipeline.retires.val() && self.decoder.is_integer.val();
        self.counters.event.float.next = self.pipeline.retires.val() && self.decoder.is_float.val();
        self.counters.event.fetch.next = self.pipeline.retires.val() && self.decoder.fetches.val();
        self.counters.event.store.next = self.pipeline.retires.val() && self.decoder.stores.val();
        self.counters.event.switch.next = self.pipeline.retires.val() && self.decoder.steers.val();
        self.counters.event.identity.next =
            self.pipeline.retires.val() && self.decoder.passes.val();
        self.counters.event.frames.next = self.frames.take.val();
        self.counters.event.requests.next = self.endpoint.serves.val();
        self.counters.event.deferred.next = self.endpoint.defers.val();
    }
}
