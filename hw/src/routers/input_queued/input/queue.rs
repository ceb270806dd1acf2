//! Keeps the places of one virtual channel's flits in its input's RAMs, and the control of the first.
//!
//! The control of a flit that finds nothing ahead of it goes straight to the front. Any other's is
//! stored, and fetched as the one ahead of it leaves. So flits can leave in every cycle.

use crate::cells::{constants, counter, signals};
use crate::routers::input_queued::layout::Layout;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct FlitQueue {
    pub clock: Signal<In, ClockReset>,
    /// A flit for this channel is on the link.
    pub arrives: Signal<In, Bit>,
    /// Its control.
    pub arriving: Vec<Signal<In, Bits<32>>>,
    /// The control that the RAM has read.
    pub read: Vec<Signal<In, Bits<32>>>,
    /// The front flit leaves at this edge.
    pub pop: Signal<In, Bit>,
    /// There is a front flit.
    pub present: Signal<Out, Bit>,
    /// It is in the buffer, and not just arriving.
    pub buffered: Signal<Out, Bit>,
    /// Its control.
    pub front: Vec<Signal<Out, Bits<32>>>,
    /// The same from a register, once the flit has been at the front for a cycle.
    pub settled: Vec<Signal<Out, Bits<32>>>,
    /// The arriving control must be stored.
    pub stores: Signal<Out, Bit>,
    /// The next flit's control must be read.
    pub fetches: Signal<Out, Bit>,
    /// The place for the arriving control.
    pub write_slot: Signal<Out, Bits<32>>,
    /// The place of the next flit's control.
    pub read_slot: Signal<Out, Bits<32>>,
    /// The flits that have come, and those that have reached the front.
    written: Register<Bits<32>>,
    fetched: Register<Bits<32>>,
    occupied: Register<Bit>,
    /// The front's control is still in the RAM's read register.
    loading: Register<Bit>,
    control: Vec<Register<Bits<32>>>,
    has_more: Signal<Local, Bit>,
    goes_to_front: Signal<Local, Bit>,
    #[radix(16)]
    in_use: Vec<Constant<Bits<32>>>,
    bypass: Constant<Bit>,
    origin: Origin,
}

impl FlitQueue {
    pub fn new(layout: &Layout, port: usize) -> Self {
        let masks = layout.control_masks(port);
        Self {
            clock: Signal::default(),
            arrives: Signal::default(),
            pop: Signal::default(),
            present: Signal::default(),
            buffered: Signal::default(),
            stores: Signal::default(),
            fetches: Signal::default(),
            write_slot: Signal::default(),
            read_slot: Signal::default(),
            occupied: Register::default(),
            loading: Register::default(),
            has_more: Signal::default(),
            goes_to_front: Signal::default(),
            arriving: signals(masks.len()),
            read: signals(masks.len()),
            front: signals(masks.len()),
            settled: signals(masks.len()),
            written: Register::narrow(layout.slot_bits(), 0),
            fetched: Register::narrow(layout.slot_bits(), 0),
            control: masks.iter().copied().map(counter).collect(),
            in_use: constants(&masks),
            bypass: Constant::new(layout.router.bypass),
            origin: Origin::documented::<Self>(
                "The pointers of one virtual channel's buffer, and the tail bit and route of its front flit.",
            ),
        }
    }
}

impl Logic for FlitQueue {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, written, fetched, occupied, loading);
        self.write_slot.next = self.written.q.val();
        self.read_slot.next = self.fetched.q.val();
        self.buffered.next = self.occupied.q.val();
        self.present.next = self.occupied.q.val() || (self.bypass.val() && self.arrives.val());

        self.has_more.next = self.written.q.val() != self.fetched.q.val();
        self.goes_to_front.next = self.arrives.val()
            && (!self.occupied.q.val() || (self.pop.val() && !self.has_more.val()));
        self.stores.next = self.arrives.val() && !self.goes_to_front.val();
        self.fetches.next = self.pop.val() && self.has_more.val();
        self.loading.d.next = self.fetches.val();
        if self.arrives.val() {
            self.written.d.next = self.written.q.val() + 1;
        }
        if self.goes_to_front.val() || self.fetches.val() {
            self.fetched.d.next = self.fetched.q.val() + 1;
        }
        if self.occupied.q.val() {
            self.occupied.d.next = !self.pop.val() || self.has_more.val() || self.arrives.val();
        } else {
            self.occupied.d.next = self.arrives.val() && !(self.bypass.val() && self.pop.val());
        }

        for w in 0..self.control.len() {
            self.settled[w].next = self.control[w].q.val() & self.in_use[w].val();
            self.front[w].next = self.settled[w].val();
            if self.loading.q.val() {
                self.front[w].next = self.read[w].val() & self.in_use[w].val();
            }
            self.control[w].clock.next = self.clock.val();
            self.control[w].d.next = self.front[w].val();
            if self.goes_to_front.val() {
                self.control[w].d.next = self.arriving[w].val() & self.in_use[w].val();
            }
            if self.bypass.val() && !self.occupied.q.val() {
                self.front[w].next = self.arriving[w].val() & self.in_use[w].val();
            }
        }
    }
}
