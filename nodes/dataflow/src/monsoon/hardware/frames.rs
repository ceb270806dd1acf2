//! The free list of a node's frames.

use super::Layout;
use super::stack::Stack;
use crate::memory::address_bits;
use ocube_hw::cells::{constant, counter};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Frames {
    pub clock: Signal<In, ClockReset>,
    /// Give `freed` back.
    pub free: Signal<In, Bit>,
    /// The number of a frame.
    pub freed: Signal<In, Bits<32>>,

    /// The number of a frame that is not in use.
    pub vacant: Signal<Out, Bits<32>>,
    /// Take it. Not with `free`, and not while `is_exhausted`.
    pub take: Signal<In, Bit>,
    /// Every frame is in use.
    pub is_exhausted: Signal<Out, Bit>,
    returned: Stack,
    /// The frames from this one on have never been used.
    fresh: Register<Bits<32>>,
    #[radix(10)]
    frames: Constant<Bits<32>>,
    origin: Origin,
}

impl Frames {
    pub fn new(layout: &Layout) -> Self {
        construct! {
            returned: Stack::new(layout.frames, &[address_bits(layout.frames)]),
            fresh: counter(layout.frames),
            frames: constant(layout.frames),
            origin: Origin::documented::<Self>("Hands out frames, the one that was freed last first."),
            ..clock, free, freed, vacant, take, is_exhausted,
        }
    }
}

impl Logic for Frames {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, fresh);
        clock!(self, clock, returned);
        self.is_exhausted.next =
            !self.returned.has_top.val() && self.fresh.q.val() == self.frames.val();

        self.vacant.next = self.fresh.q.val();
        if self.returned.has_top.val() {
            self.vacant.next = self.returned.top[0].val();
        } else if self.take.val() {
            self.fresh.d.next = self.fresh.q.val() + 1;
        }
        self.returned.push.next = self.free.val();
        self.returned.entry[0].next = self.freed.val();
        self.returned.pop.next = self.take.val() && self.returned.has_top.val();
    }
}
