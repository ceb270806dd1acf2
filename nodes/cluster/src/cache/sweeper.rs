//! Steps through a cache's tags so that they can be cleared, since a reset leaves RAMs alone.

use ocube_hw::cells::{constant, counter};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Sweeper {
    pub clock: Signal<In, ClockReset>,
    /// Begin again, as after a reset.
    pub restart: Signal<In, Bit>,
    /// The tag of `column` should be cleared, and the cache cannot be used.
    pub is_sweeping: Signal<Out, Bit>,
    /// It counts from 0.
    pub column: Signal<Out, Bits<32>>,
    place: Register<Bits<32>>,
    has_swept: Register<Bit>,
    last: Constant<Bits<32>>,
    origin: Origin,
}

impl Sweeper {
    /// `columns` is a power of two.
    pub fn new(columns: u32) -> Self {
        construct! {
            place: counter(columns - 1),
            last: constant(columns - 1),
            origin: Origin::documented::<Self>("Steps through a cache's tags to clear them."),
            ..clock, restart, is_sweeping, column, has_swept,
        }
    }
}

impl Logic for Sweeper {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, place, has_swept);
        self.is_sweeping.next = !self.has_swept.q.val();
        self.column.next = self.place.q.val();
        if self.is_sweeping.val() {
            self.place.d.next = self.place.q.val() + 1;
            self.has_swept.d.next = self.place.q.val() == self.last.val();
        } else if self.restart.val() {
            self.has_swept.d.next = false;
        }
    }
}
