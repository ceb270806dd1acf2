//! The coprocessor of a *T node: it joins the core's device words to the endpoint and the start unit.
//!
//! A global address is a node above an address in its memory. `star_t.h` names the words.

use super::start_unit::{Pool, StartUnit};
use crate::memory::{Endpoint, Sizes};
use ocube_hw::cells::{DevicePort, MemoryPort, StreamReceiver, StreamSender, constant};
use ocube_netlist::prelude::*;

pub const KIND: &str = "synchroniser";

codes! {
    /// The words above the requests'.
    Command, decoded by CommandDecoder from 5 bits;
    Address = 16 => is_address,
    Value = 17 => is_value,
    Next = 18 => is_next,
    Release = 19 => is_release,
    Post = 20 => is_post,
    ;
}

counters!(threads, forks, releases, requests, deferred);

#[derive(LogicBlock, Documented)]
pub struct Synchroniser {
    pub clock: Signal<In, ClockReset>,
    /// This node's number.
    pub address: Signal<In, Bits<16>>,
    /// Into the router, for one class.
    pub m_axis: Vec<StreamSender>,
    /// Out of the router, for one class.
    pub s_axis: Vec<StreamReceiver>,
    /// The core's stores.
    pub device: DevicePort,
    /// For the core's loads: the ready frame, this node's first global address, the size of memory, and the pool's start.
    pub words: Vec<Signal<Out, Bits<32>>>,
    /// The start unit's way into memory, and then the memory unit's.
    pub memory: Vec<MemoryPort>,
    /// A unit has met a fault, or the core has named a place that does not exist.
    pub failed: Signal<Out, Bit>,
    /// For a simulator: a message has yet to be sent or dealt with.
    pub busy: Signal<Out, Bit>,
    /// For a simulator.
    pub count: Counts,
    /// For a simulator: the sum over the cycles of the frames that were ready.
    pub count_ready: Signal<Out, Bits<32>>,
    endpoint: Endpoint,
    start: StartUnit,
    counters: Counters,
    decoder: CommandDecoder,
    /// The core's last store is still to be acted on, and stays on `device`.
    is_pending: Register<Bit>,
    target: Register<Bits<32>>,
    value: Register<Bits<32>>,
    has_bad_target: Register<Bit>,
    has_bad_continuation: Register<Bit>,
    has_failed: Register<Bit>,
    has_ready: Register<Bit>,
    is_busy: Register<Bit>,
    base: Register<Bits<32>>,
    ready_cycles: Register<Bits<32>>,
    acts: Signal<Local, Bit>,
    sends: Signal<Local, Bit>,
    /// The request may change its cell, which is at this address in its node.
    changes: Signal<Local, Bit>,
    offset: Signal<Local, Bits<32>>,
    local_bits: Constant<Bits<5>>,
    #[radix(10)]
    nodes: Constant<Bits<32>>,
    #[radix(16)]
    memory_bytes: Constant<Bits<32>>,
    #[radix(16)]
    pool_start: Constant<Bits<32>>,
    #[radix(16)]
    read_only: Constant<Bits<32>>,
    origin: Origin,
}

inputs!(Synchroniser: clock, address, m_axis, s_axis, device, memory);

impl Synchroniser {
    /// The first `read_only` bytes of memory may only be loaded, or forked to.
    pub fn new(sizes: Sizes, pool: Pool, read_only: u32) -> Self {
        construct! {
            m_axis: sizes.per_class(Default::default),
            s_axis: sizes.per_class(Default::default),
            words: Vec::from(<[_; 4]>::default()),
            memory: Vec::from(<[_; 2]>::default()),
            endpoint: Endpoint::new(sizes),
            start: StartUnit::new(pool),
            local_bits: constant(sizes.local_bits),
            nodes: constant(sizes.nodes),
            memory_bytes: constant(pool.end),
            pool_start: constant(pool.start()),
            read_only: constant(read_only),
            origin: Origin::documented::<Self>(
                "The coprocessor of a *T node: it sends the core's requests, serves remote ones, and queues the threads whose replies have come.",
            ),
            ..clock, address, device, failed, busy, count, count_ready, counters, decoder, is_pending, target, value,
            has_bad_target, has_bad_continuation, has_failed, has_ready, is_busy, base, ready_cycles, acts, sends, changes, offset,
        }
    }
}

impl Logic for Synchroniser {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            is_pending,
            target,
            value,
            has_bad_target,
            has_bad_continuation,
            has_failed,
            has_ready,
            is_busy,
            base,
            ready_cycles
        );
        clock!(self, clock, endpoint, start, counters);
        for c in 0..self.m_axis.len() {
            StreamSender::link(&mut self.m_axis[c], &mut self.endpoint.m_axis[c]);
            StreamReceiver::link(&mut self.s_axis[c], &mut self.endpoint.s_axis[c]);
        }
        MemoryPort::link(&mut self.memory[0], &mut self.start.memory);
        MemoryPort::link(&mut self.memory[1], &mut self.endpoint.memory);

        self.base.d.next = bit_cast::<32, 16>(self.address.val()) << self.local_bits.val();
        self.words[0].next = self.start.ready_frame.val();
        self.words[1].next = self.base.q.val();
        self.words[2].next = self.memory_bytes.val();
        self.words[3].next = self.pool_start.val();
        self.device.busy.next = self.is_pending.q.val();
        self.has_ready.d.next = self.start.ready_frame.val().any() && !self.start.taken.val();
        self.device.events.next = bits::<4>(0).replace_bit(0, self.has_ready.q.val());

        self.acts.next = self.device.stored.val() || self.is_pending.q.val();
        self.decoder.code.next = self.device.word.val();
        if self.acts.val() && self.decoder.is_address.val() {
            self.target.d.next = self.device.value.val();
        }
        if self.acts.val() && self.decoder.is_value.val() {
            self.value.d.next = self.device.value.val();
        }
        self.start.taken.next = self.acts.val() && self.decoder.is_next.val();
        self.start.release.next = self.acts.val() && self.decoder.is_release.val();
        self.start.post.next = self.acts.val() && self.decoder.is_post.val();
        self.start.own_frame.next = self.device.value.val();

        // Each of the first nine words takes a continuation, and sends the operation of its own number.
        self.sends.next = self.acts.val() && self.device.word.val() < 9;
        self.changes.next = self.device.word.val() > 1 && self.device.word.val() < 8;
        self.offset.next = self.target.q.val() & (self.memory_bytes.val() - 1);
        self.has_bad_target.d.next = self.sends.val()
            && self.device.word.val().any()
            && (self.target.q.val().get_bits::<2>(0).any()
                || (self.changes.val() && self.offset.val() < self.read_only.val())
                || (self.target.q.val() >> self.local_bits.val()) >= self.nodes.val());
        self.has_bad_continuation.d.next = self.sends.val()
            && self.device.value.val().any()
            && (self.device.value.val().get_bits::<2>(0).any()
                || self.device.value.val().get_bits::<4>(2) < 3
                || (self.device.value.val() >> self.local_bits.val()) >= self.nodes.val());
        self.endpoint.outgoing.valid.next =
            self.sends.val() && !self.has_bad_target.d.val() && !self.has_bad_continuation.d.val();
        self.endpoint.outgoing.operation.next = self.device.word.val().get_bits::<4>(0);
        self.endpoint.outgoing.destination.next =
            (self.target.q.val() >> self.local_bits.val()).get_bits::<16>(0);
        self.endpoint.outgoing.address.next = self.offset.val() >> 2;
        self.endpoint.outgoing.continuation.next = self.device.value.val();
        self.endpoint.outgoing.value.next = self.value.q.val();
        self.is_pending.d.next = (self.sends.val()
            && !(self.endpoint.outgoing.valid.val() && self.endpoint.outgoing.ready.val()))
            || ((self.start.release.val() || self.start.post.val()) && !self.start.is_idle.val());

        self.start.reply.next = self.endpoint.reply.valid.val();
        self.start.slot.next = self.endpoint.reply.continuation.val();
        self.start.value.next = self.endpoint.reply.value.val();
        self.endpoint.reply.done.next = self.start.reply_done.val();
        self.start.fork.next = self.endpoint.frame.valid.val();
        self.start.thread.next = self.endpoint.frame.address.val();
        self.start.argument.next = self.endpoint.frame.value.val();
        self.start.continuation.next = self.endpoint.frame.continuation.val();
        self.endpoint.frame.done.next = self.start.fork_done.val();

        self.has_failed.d.next = self.endpoint.has_failed.val()
            || self.start.has_failed.val()
            || self.has_bad_target.q.val()
            || self.has_bad_continuation.q.val();
        self.failed.next = self.has_failed.q.val();
        self.is_busy.d.next =
            self.acts.val() || self.endpoint.is_busy.val() || !self.start.is_idle.val();
        self.busy.next = self.is_busy.q.val();

        Counts::link(&mut self.count, &mut self.counters.count);
        self.counters.event.threads.next = self.start.taken.val();
        self.counters.event.forks.next = self.start.fork_done.val();
        self.counters.event.releases.next = self.start.release.val() && self.start.is_idle.val();
        self.counters.event.requests.next = self.endpoint.serves.val();
        self.counters.event.deferred.next = self.endpoint.defers.val();
        self.ready_cycles.d.next = self.ready_cycles.q.val() + self.start.ready_count.val();
        self.count_ready.next = self.ready_cycles.q.val();
    }
}
