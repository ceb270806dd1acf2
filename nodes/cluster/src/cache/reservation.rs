//! The block that `lr.w` has reserved, and the time for which snoops of it are put off.

use crate::shape::Shape;
use ocube_hw::cells::constant;
use ocube_netlist::prelude::*;

/// Time for the 16 instructions that RISC-V allows between `lr.w` and `sc.w`.
const GUARD_CYCLES: u32 = 48;

#[derive(LogicBlock, Documented)]
pub struct Reservation {
    pub clock: Signal<In, ClockReset>,
    /// The core's address, in words.
    pub address: Signal<In, Bits<32>>,
    /// The bus's address, in words.
    pub bus_address: Signal<In, Bits<32>>,
    /// An `lr.w` ends. The cache has the only copy of its block.
    pub reserves: Signal<In, Bit>,
    /// A snoop is being put off, so a further `lr.w` must not prolong that.
    pub is_deferring: Signal<In, Bit>,
    /// Another access ends or misses, so the core is not in a loop that must succeed.
    pub unguards: Signal<In, Bit>,
    /// A store ends, which may be an interrupt handler's, or the cache may lose a block by its own doing.
    pub cancels: Signal<In, Bit>,
    /// A snoop has found its block here.
    pub is_snooped: Signal<In, Bit>,
    /// The core's address is reserved.
    pub is_held: Signal<Out, Bit>,
    /// A snoop of the bus's address must wait.
    pub is_guarded: Signal<Out, Bit>,
    block: Register<Bits<32>>,
    is_valid: Register<Bit>,
    guard: Register<Bits<6>>,
    is_on_bus: Signal<Local, Bit>,
    block_mask: Constant<Bits<32>>,
    guard_cycles: Constant<Bits<6>>,
    origin: Origin,
}

impl Reservation {
    pub fn new(shape: Shape) -> Self {
        construct! {
            block: shape.address_register(),
            block_mask: constant(shape.memory_words - shape.block_words),
            guard_cycles: constant(GUARD_CYCLES),
            origin: Origin::documented::<Self>("Holds the reservation of `lr.w`, and guards it for a while."),
            ..clock, address, bus_address, reserves, is_deferring, unguards, cancels, is_snooped,
            is_held, is_guarded, is_valid, guard, is_on_bus,
        }
    }
}

impl Logic for Reservation {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, block, is_valid, guard);
        self.is_held.next = self.is_valid.q.val()
            && (self.address.val() & self.block_mask.val()) == self.block.q.val();
        self.is_on_bus.next =
            (self.bus_address.val() & self.block_mask.val()) == self.block.q.val();
        self.is_guarded.next = self.guard.q.val().any() && self.is_on_bus.val();
        if self.guard.q.val().any() {
            self.guard.d.next = self.guard.q.val() - 1;
        }
        if self.reserves.val() {
            self.block.d.next = self.address.val() & self.block_mask.val();
            self.is_valid.d.next = true;
            if !self.is_deferring.val() {
                self.guard.d.next = self.guard_cycles.val();
            }
        } else if self.cancels.val() || (self.is_snooped.val() && self.is_on_bus.val()) {
            self.is_valid.d.next = false;
            self.guard.d.next = 0.into();
        } else if self.unguards.val() {
            self.guard.d.next = 0.into();
        }
    }
}
