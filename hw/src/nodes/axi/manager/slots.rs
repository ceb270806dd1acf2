//! The transactions that a manager has in flight in one direction, oldest first.
//!
//! They are answered in that order, which suits any IDs. Where the network can reorder requests, one
//! must also wait until its subordinate has answered those before it with the same ID.

use crate::cells::{constant, counter, repeated};
use crate::nodes::axi::channels::ArrivalIn;
use crate::nodes::axi::layout::Layout;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Slots {
    pub clock: Signal<In, ClockReset>,
    /// The ID of the next transaction.
    pub id: Signal<In, Bits<16>>,
    /// Its subordinate's node.
    pub node: Signal<In, Bits<16>>,
    /// If not zero, the bridge's own response to it.
    pub refusal: Signal<In, Bits<2>>,
    /// It may have a slot now.
    pub can_open: Signal<Out, Bit>,
    /// Give it one. Only while `can_open`.
    pub open: Signal<In, Bit>,
    /// The one that it gets.
    pub slot: Signal<Out, Bits<4>>,
    /// A subordinate has answered a transaction.
    pub answer: ArrivalIn,
    /// There is an oldest transaction, and it has been answered or refused.
    pub is_answered: Signal<Out, Bit>,
    /// Its ID.
    pub oldest_id: Signal<Out, Bits<16>>,
    /// Its latest response.
    pub oldest_resp: Signal<Out, Bits<2>>,
    /// The bridge has refused it.
    pub is_refused: Signal<Out, Bit>,
    /// Free its slot.
    pub close: Signal<In, Bit>,
    ids: Vec<Register<Bits<16>>>,
    nodes: Vec<Register<Bits<16>>>,
    responses: Vec<Register<Bits<2>>>,
    unanswered: Vec<Register<Bit>>,
    refused: Vec<Register<Bit>>,
    /// Both count to twice the slots, which tells full from empty.
    opened: Register<Bits<5>>,
    closed: Register<Bits<5>>,
    oldest: Signal<Local, Bits<4>>,
    could_overtake: Signal<Local, Bit>,
    slots: Constant<Bits<5>>,
    slot_mask: Constant<Bits<4>>,
    reorders: Constant<Bit>,
    origin: Origin,
}

impl Slots {
    pub fn new(layout: &Layout) -> Self {
        let slots = layout.axi.in_flight;
        let for_each_slot = |width| repeated(slots as usize, || Register::narrow(width, 0));
        Self {
            clock: Signal::default(),
            id: Signal::default(),
            node: Signal::default(),
            refusal: Signal::default(),
            can_open: Signal::default(),
            open: Signal::default(),
            slot: Signal::default(),
            answer: ArrivalIn::default(),
            is_answered: Signal::default(),
            oldest_id: Signal::default(),
            oldest_resp: Signal::default(),
            is_refused: Signal::default(),
            close: Signal::default(),
            oldest: Signal::default(),
            could_overtake: Signal::default(),
            ids: for_each_slot(layout.axi.id_bits),
            nodes: for_each_slot(layout.node_bits()),
            responses: repeated(slots as usize, Register::default),
            unanswered: repeated(slots as usize, Register::default),
            refused: repeated(slots as usize, Register::default),
            opened: counter(slots),
            closed: counter(slots),
            slots: constant(slots),
            slot_mask: constant(slots - 1),
            reorders: Constant::new(!layout.keeps_order),
            origin: Origin::documented::<Self>(
                "A manager's reads or writes in flight, oldest first.",
            ),
        }
    }
}

impl Logic for Slots {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, opened, closed);
        self.slot.next = self.opened.q.val().get_bits::<4>(0) & self.slot_mask.val();
        self.oldest.next = self.closed.q.val().get_bits::<4>(0) & self.slot_mask.val();
        if self.open.val() {
            self.opened.d.next = self.opened.q.val() + 1;
        }
        if self.close.val() {
            self.closed.d.next = self.closed.q.val() + 1;
        }

        self.could_overtake.next = false;
        self.is_answered.next = false;
        self.is_refused.next = false;
        self.oldest_id.next = self.ids[0].q.val();
        self.oldest_resp.next = self.responses[0].q.val();
        for s in 0..self.ids.len() {
            if self.reorders.val()
                && self.unanswered[s].q.val()
                && self.ids[s].q.val() == self.id.val()
                && self.nodes[s].q.val() == self.node.val()
            {
                self.could_overtake.next = true;
            }
            if self.oldest.val().index() == s {
                self.is_answered.next =
                    self.opened.q.val() != self.closed.q.val() && !self.unanswered[s].q.val();
                self.is_refused.next = self.refused[s].q.val();
                self.oldest_id.next = self.ids[s].q.val();
                self.oldest_resp.next = self.responses[s].q.val();
            }

            self.unanswered[s].clock.next = self.clock.val();
            self.unanswered[s].d.next = self.unanswered[s].q.val();
            self.refused[s].clock.next = self.clock.val();
            self.refused[s].d.next = self.refused[s].q.val();
            self.ids[s].clock.next = self.clock.val();
            self.nodes[s].clock.next = self.clock.val();
            self.responses[s].clock.next = self.clock.val();
            self.ids[s].d.next = self.ids[s].q.val();
            self.nodes[s].d.next = self.nodes[s].q.val();
            self.responses[s].d.next = self.responses[s].q.val();
            if self.answer.valid.val() && self.answer.slot.val().index() == s {
                self.unanswered[s].d.next = false;
                self.responses[s].d.next = self.answer.resp.val();
            }
            if self.open.val() && self.slot.val().index() == s {
                self.ids[s].d.next = self.id.val();
                self.nodes[s].d.next = self.node.val();
                self.responses[s].d.next = self.refusal.val();
                self.refused[s].d.next = self.refusal.val().any();
                self.unanswered[s].d.next = !self.refusal.val().any();
            }
        }
        self.can_open.next = (self.opened.q.val() ^ self.closed.q.val()) != self.slots.val()
            && !self.could_overtake.val();
    }
}
