//! A FIFO of two, four or eight values in registers. A value reaches the head in the cycle after its push.

use crate::cells::{constant, counter, repeated};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct RegisterQueue {
    pub clock: Signal<In, ClockReset>,
    /// Add `data`. The writer must not overfill it.
    pub push: Signal<In, Bit>,
    /// The value to add.
    pub data: Signal<In, Bits<32>>,
    /// Remove `head`. Only while `valid`.
    pub pop: Signal<In, Bit>,
    /// It is not empty.
    pub valid: Signal<Out, Bit>,
    /// The oldest value.
    pub head: Signal<Out, Bits<32>>,
    /// It will be full in the next cycle.
    pub fills: Signal<Out, Bit>,
    slot: Vec<Register<Bits<32>>>,
    /// Both count to twice the depth, which tells full from empty.
    pushed: Register<Bits<4>>,
    popped: Register<Bits<4>>,
    depth: Constant<Bits<4>>,
    slot_mask: Constant<Bits<4>>,
    count_mask: Constant<Bits<4>>,
    origin: Origin,
}

impl RegisterQueue {
    pub fn new(depth: u32, width: u32) -> Self {
        Self {
            clock: Signal::default(),
            push: Signal::default(),
            data: Signal::default(),
            pop: Signal::default(),
            valid: Signal::default(),
            head: Signal::default(),
            fills: Signal::default(),
            slot: repeated(depth as usize, || Register::narrow(width, 0)),
            pushed: counter(depth),
            popped: counter(depth),
            depth: constant(depth),
            slot_mask: constant(depth - 1),
            count_mask: constant(2 * depth - 1),
            origin: Origin::documented::<Self>("Short FIFO in registers."),
        }
    }
}

impl Logic for RegisterQueue {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, pushed, popped);
        self.valid.next = self.pushed.q.val() != self.popped.q.val();
        self.head.next = self.slot[0].q.val();
        for s in 0..self.slot.len() {
            self.slot[s].clock.next = self.clock.val();
            self.slot[s].d.next = self.slot[s].q.val();
            if self.push.val() && (self.pushed.q.val() & self.slot_mask.val()).index() == s {
                self.slot[s].d.next = self.data.val();
            }
            if (self.popped.q.val() & self.slot_mask.val()).index() == s {
                self.head.next = self.slot[s].q.val();
            }
        }
        if self.push.val() {
            self.pushed.d.next = self.pushed.q.val() + 1;
        }
        if self.pop.val() {
            self.popped.d.next = self.popped.q.val() + 1;
        }
        self.fills.next =
            (self.pushed.d.val() ^ self.popped.d.val()) & self.count_mask.val() == self.depth.val();
    }
}
