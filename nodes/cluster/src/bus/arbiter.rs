//! Grants the bus to its masters in turn.

use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Arbiter {
    pub clock: Signal<In, ClockReset>,
    /// A bit for each master.
    pub requests: Signal<In, Bits<32>>,
    /// The present grant, if any, ends at this edge.
    pub is_free: Signal<In, Bit>,
    /// Another begins.
    pub grants: Signal<Out, Bit>,
    /// The bit of the master that has the bus, or 0.
    pub grant: Signal<Out, Bits<32>>,
    holder: Register<Bits<32>>,
    latest: Register<Bits<32>>,
    candidates: Signal<Local, Bits<32>>,
    later: Signal<Local, Bits<32>>,
    origin: Origin,
}

impl Arbiter {
    pub fn new(masters: u32) -> Self {
        construct! {
            holder: Register::narrow(masters, 0),
            latest: Register::narrow(masters, 0),
            origin: Origin::documented::<Self>("Grants the bus round-robin."),
            ..clock, requests, is_free, grants, grant, candidates, later,
        }
    }
}

impl Logic for Arbiter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, holder, latest);
        self.grant.next = self.holder.q.val();
        // A DMA engine still asks in the last cycle of the transaction that serves it.
        self.candidates.next = self.requests.val() & !self.holder.q.val();
        self.grants.next = self.is_free.val() && self.candidates.val().any();
        self.later.next = self.candidates.val() & !((self.latest.q.val() << 1) - 1);
        if !self.later.val().any() {
            self.later.next = self.candidates.val();
        }
        if self.is_free.val() {
            self.holder.d.next = self.later.val() & (!self.later.val() + 1);
        }
        if self.grants.val() {
            self.latest.d.next = self.holder.d.val();
        }
    }
}
