//! Counts the free places of one virtual channel's buffer at the far end of a link.

use crate::cells::constant;
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct CreditCounter {
    pub clock: Signal<In, ClockReset>,
    /// A flit is committed to the channel. Only while `has_room`.
    pub spend: Signal<In, Bit>,
    /// A place has come free.
    pub credit: Signal<In, Bit>,
    /// The free places.
    pub count: Signal<Out, Bits<16>>,
    /// There is one.
    pub has_room: Signal<Out, Bit>,
    /// All are free.
    pub is_empty: Signal<Out, Bit>,
    /// `has_room` of the next cycle.
    pub will_have_room: Signal<Out, Bit>,
    /// `is_empty` of the next cycle.
    pub will_be_empty: Signal<Out, Bit>,
    credits: Register<Bits<16>>,
    step: Signal<Local, Bits<16>>,
    left: Signal<Local, Bits<16>>,
    #[radix(10)]
    depth: Constant<Bits<16>>,
    /// As a step, it is minus one.
    all_ones: Constant<Bits<16>>,
    origin: Origin,
}

impl CreditCounter {
    pub fn new(depth: u32) -> Self {
        Self {
            clock: Signal::default(),
            spend: Signal::default(),
            credit: Signal::default(),
            count: Signal::default(),
            has_room: Signal::default(),
            is_empty: Signal::default(),
            will_have_room: Signal::default(),
            will_be_empty: Signal::default(),
            step: Signal::default(),
            left: Signal::default(),
            credits: Register::narrow(width_of(depth), depth),
            depth: constant(depth),
            all_ones: constant(mask(width_of(depth))),
            origin: Origin::documented::<Self>("The credits of one virtual channel."),
        }
    }
}

impl Logic for CreditCounter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, credits);
        self.count.next = self.credits.q.val();
        self.has_room.next = self.credits.q.val().any();
        self.is_empty.next = self.credits.q.val() == self.depth.val();

        self.step.next = 1.into();
        if self.spend.val() {
            self.step.next = self.all_ones.val();
        }
        self.left.next = self.credits.q.val();
        if self.spend.val() != self.credit.val() {
            self.left.next = (self.credits.q.val() + self.step.val()) & self.all_ones.val();
        }
        self.credits.d.next = self.left.val();
        self.will_have_room.next = self.left.val().any();
        self.will_be_empty.next = self.left.val() == self.depth.val();
    }
}
