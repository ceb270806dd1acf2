//! The sending end of a link, which holds its state and its owner.
//!
//! The states are the thesis's three and `Dissolving`, in which a broken circuit is withdrawn from
//! the far end. A completed link ignores the allocator: only its own circuit frees it.

use super::interfaces::{CircuitOut, FlowReader, Tenure};

use super::sizes::Sizes;
use ocube_netlist::ir::width_of;
use ocube_netlist::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Link {
    Unreserved,
    Reserved,
    Completed,
    Dissolving,
}

#[derive(LogicBlock, Documented)]
pub struct Outlet {
    pub clock: Signal<In, ClockReset>,
    /// To the allocator.
    pub tenure: Tenure,
    /// The owner's phits.
    pub flow: FlowReader,
    /// The link's control wires.
    pub tx: CircuitOut,
    /// The link belongs to a complete circuit.
    pub is_completed: Signal<Out, Bit>,
    /// It has a phit and a credit, and sends if it has the `turn` of the data wires.
    pub asks: Signal<Out, Bit>,
    /// What it would send.
    pub phit: Signal<Out, Bits<32>>,
    /// This message class has the data wires in this cycle.
    pub turn: Signal<In, Bit>,
    state: Register<Link>,
    owner: Register<Bits<32>>,
    hold: Register<Bit>,
    valid: Register<Bit>,
    credits: Register<Bits<4>>,
    /// On a slow link a circuit can be broken before the far end has answered its `hold`.
    awaits_busy: Register<Bit>,
    is_slow: Constant<Bit>,
    origin: Origin,
}

impl Outlet {
    pub fn new(sizes: &Sizes) -> Self {
        Self {
            clock: Signal::default(),
            tenure: Tenure::default(),
            flow: FlowReader::default(),
            tx: CircuitOut::default(),
            is_completed: Signal::default(),
            asks: Signal::default(),
            phit: Signal::default(),
            turn: Signal::default(),
            state: Register::default(),
            owner: Register::narrow(sizes.dimensions() + 1, 0),
            hold: Register::default(),
            valid: Register::default(),
            credits: Register::narrow(width_of(sizes.inlet_phits()), sizes.inlet_phits()),
            awaits_busy: Register::default(),
            is_slow: Constant::new(sizes.link_stages > 0),
            origin: Origin::documented::<Self>(
                "Sending end of a circuit's link. A reserved link can be taken from its
                 owner, and a completed one cannot.",
            ),
        }
    }
}

impl Logic for Outlet {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, state, owner, hold, valid, credits, awaits_busy);
        self.tenure.unreserved.next = self.state.q.val() == Link::Unreserved;
        self.tenure.reserved.next = self.state.q.val() == Link::Reserved;
        self.tenure.dissolving.next = self.state.q.val() == Link::Dissolving;
        self.is_completed.next = self.state.q.val() == Link::Completed;
        self.tenure.owner.next = self.owner.q.val();
        self.tx.hold.next = self.hold.q.val();
        self.tx.valid.next = self.valid.q.val();

        self.awaits_busy.d.next =
            self.tenure.unreserved.val() || (self.awaits_busy.q.val() && !self.tx.busy.val());
        match self.state.q.val() {
            Link::Unreserved => {
                if self.tenure.take.val() {
                    self.state.d.next = Link::Reserved;
                    self.owner.d.next = self.tenure.taker.val();
                    self.hold.d.next = true;
                }
            }
            Link::Reserved => {
                if self.tenure.revoke.val() || self.tx.broken.val() || !self.flow.open.val() {
                    self.state.d.next = Link::Dissolving;
                    self.owner.d.next = 0.into();
                    self.hold.d.next = false;
                } else if self.tx.completed.val() {
                    self.state.d.next = Link::Completed;
                }
            }
            Link::Completed => {
                if !self.flow.open.val() {
                    self.owner.d.next = 0.into();
                    self.hold.d.next = false;
                }
                if !self.hold.q.val() && !self.tx.busy.val() {
                    self.state.d.next = Link::Unreserved;
                }
            }
            Link::Dissolving => {
                if !self.tx.busy.val() && (!self.is_slow.val() || !self.awaits_busy.q.val()) {
                    self.state.d.next = Link::Unreserved;
                }
            }
        }

        self.asks.next = self.flow.valid.val() && self.credits.q.val().any();
        self.phit.next = self.flow.phit.val();
        self.flow.pop.next = self.asks.val() && self.turn.val();
        self.valid.d.next = self.flow.pop.val();
        if self.tx.credit.val() && !self.flow.pop.val() {
            self.credits.d.next = self.credits.q.val() + 1;
        } else if self.flow.pop.val() && !self.tx.credit.val() {
            self.credits.d.next = self.credits.q.val() - 1;
        }
    }
}
