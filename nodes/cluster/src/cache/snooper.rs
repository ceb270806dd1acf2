//! Follows the other masters' transactions for one data cache.

use crate::bus::{CommandDecoder, Snoop};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Snooper {
    pub clock: Signal<In, ClockReset>,
    /// The bus.
    pub bus: Snoop,
    /// The transaction is the cache's own, or its tags are being cleared.
    pub is_deaf: Signal<In, Bit>,
    /// The snoop must wait for an `sc.w`.
    pub is_guarded: Signal<In, Bit>,
    /// It does wait.
    pub defers: Signal<Out, Bit>,
    /// Read the second tags. No tag may be written at this edge, as the old one would be read.
    pub looks: Signal<Out, Bit>,
    /// The block's state in this cache, from the cycle after.
    pub state: Signal<In, Bits<3>>,
    /// The block is here, so the core must keep out of the cache until the transaction is done.
    pub claims: Signal<Out, Bit>,
    /// The same, from a cycle later.
    pub holds: Signal<Out, Bit>,
    /// Begin to give the block's words.
    pub supplies: Signal<Out, Bit>,
    /// Write `new_state` to the block's tag.
    pub updates: Signal<Out, Bit>,
    /// Shared or Owned after a read, and otherwise Invalid.
    pub new_state: Signal<Out, Bits<3>>,
    decoder: CommandDecoder,
    is_deferring: Register<Bit>,
    is_comparing: Register<Bit>,
    is_holding: Register<Bit>,
    is_due: Signal<Local, Bit>,
    finds: Signal<Local, Bit>,
    origin: Origin,
}

impl Default for Snooper {
    fn default() -> Self {
        construct! {
            origin: Origin::documented::<Self>("Answers the bus's transactions for a data cache."),
            ..clock, bus, is_deaf, is_guarded, defers, looks, state, claims, holds, supplies, updates,
            new_state, decoder, is_deferring, is_comparing, is_holding, is_due, finds,
        }
    }
}

impl Logic for Snooper {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, is_deferring, is_comparing, is_holding);
        self.decoder.code.next = self.bus.command.val();
        self.is_due.next = self.is_deferring.q.val()
            || (self.bus.is_announced.val()
                && self.decoder.is_snooped.val()
                && !self.is_deaf.val());
        self.is_deferring.d.next = self.is_due.val() && self.is_guarded.val();
        self.defers.next = self.is_deferring.q.val();
        self.looks.next = self.is_due.val() && !self.is_guarded.val();
        self.is_comparing.d.next = self.looks.val();

        self.finds.next = self.is_comparing.q.val() && self.state.val().get_bit(0);
        self.claims.next = self.finds.val() || self.is_holding.q.val();
        self.is_holding.d.next = self.claims.val() && !self.bus.is_done.val();
        self.holds.next = self.is_holding.q.val();
        self.supplies.next = self.finds.val() && self.decoder.wants_copy.val();

        self.updates.next =
            self.is_holding.q.val() && self.bus.is_done.val() && !self.decoder.is_peek.val();
        self.new_state.next = 0b000.into();
        if self.decoder.is_read.val() {
            self.new_state.next = self.state.val() & 0b101;
        }
    }
}
