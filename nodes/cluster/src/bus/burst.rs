//! Steps through the words of a block, one in each cycle.

use crate::shape::Shape;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Burst {
    pub clock: Signal<In, ClockReset>,
    /// Read the first word in this cycle.
    pub start: Signal<In, Bit>,
    /// Any address in the block, in words.
    pub block: Signal<In, Bits<32>>,
    /// A RAM should read `address`.
    pub reads: Signal<Out, Bit>,
    /// In words.
    pub address: Signal<Out, Bits<32>>,
    /// The RAM now gives a word.
    pub has_read: Signal<Out, Bit>,
    offset: Register<Bits<32>>,
    was_reading: Register<Bit>,
    offset_mask: Constant<Bits<32>>,
    origin: Origin,
}

impl Burst {
    pub fn new(shape: Shape) -> Self {
        construct! {
            offset: shape.offset_register(),
            offset_mask: shape.offset_mask(),
            origin: Origin::documented::<Self>("Steps through the words of a block."),
            ..clock, start, block, reads, address, has_read, was_reading,
        }
    }
}

impl Logic for Burst {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, offset, was_reading);
        self.reads.next = self.start.val() || self.offset.q.val().any();
        self.address.next = (self.block.val() & !self.offset_mask.val()) | self.offset.q.val();
        if self.reads.val() {
            self.offset.d.next = (self.offset.q.val() + 1) & self.offset_mask.val();
        }
        self.was_reading.d.next = self.reads.val();
        self.has_read.next = self.was_reading.q.val();
    }
}
