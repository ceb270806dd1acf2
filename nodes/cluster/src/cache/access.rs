//! Decides what one access needs, from what the cache holds now.
//!
//! The cache asks again after every snoop that hits, so a transaction is chosen only at the grant.
//! By then a copy that was to be upgraded may be gone, and so may a victim.

use crate::bus::Command;
use crate::shape::Shape;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Access {
    /// In words.
    pub address: Signal<In, Bits<32>>,
    /// This and the next three are as in the hart's port.
    pub stores: Signal<In, Bit>,
    /// It is `lr.w`.
    pub reserves: Signal<In, Bit>,
    /// It is a store to a shared device.
    pub is_device: Signal<In, Bit>,
    /// Which cache command it is, or 0.
    pub cache_command: Signal<In, Bits<2>>,
    /// The state of its block, or 0.
    pub state: Signal<In, Bits<3>>,
    /// The way that a miss would fill must first be written back.
    pub is_victim_dirty: Signal<In, Bit>,
    /// A direct write has had its block zeroed.
    pub has_claimed: Signal<In, Bit>,
    /// It needs no transaction.
    pub is_served: Signal<Out, Bit>,
    /// It then drops its block.
    pub purges: Signal<Out, Bit>,
    /// It then changes the block's tag.
    pub changes_state: Signal<Out, Bit>,
    /// Otherwise, the next transaction.
    pub command: Signal<Out, Bits<4>>,
    /// That is for the victim's block.
    pub writes_back: Signal<Out, Bit>,
    needs_only_copy: Signal<Local, Bit>,
    is_direct: Signal<Local, Bit>,
    offset_mask: Constant<Bits<32>>,
    read: Constant<Bits<4>>,
    read_exclusive: Constant<Bits<4>>,
    invalidate: Constant<Bits<4>>,
    claim: Constant<Bits<4>>,
    write_back: Constant<Bits<4>>,
    device: Constant<Bits<4>>,
    origin: Origin,
}

impl Access {
    pub fn new(shape: Shape) -> Self {
        construct! {
            offset_mask: shape.offset_mask(),
            read: Command::Read.constant(),
            read_exclusive: Command::ReadExclusive.constant(),
            invalidate: Command::Invalidate.constant(),
            claim: Command::Claim.constant(),
            write_back: Command::WriteBack.constant(),
            device: Command::Device.constant(),
            origin: Origin::documented::<Self>("Chooses the transaction that an access needs."),
            ..address, stores, reserves, is_device, cache_command, state, is_victim_dirty, has_claimed,
            is_served, purges, changes_state, command, writes_back, needs_only_copy, is_direct,
        }
    }
}

impl Logic for Access {
    #[hdl_gen]
    fn update(&mut self) {
        self.needs_only_copy.next =
            self.stores.val() || self.reserves.val() || self.cache_command.val().any();
        self.is_direct.next = self.stores.val()
            && self.cache_command.val().any()
            && !(self.address.val() & self.offset_mask.val()).any();
        self.purges.next = !self.stores.val()
            && (self.cache_command.val() == 2
                || (self.cache_command.val() == 3
                    && (self.address.val() & self.offset_mask.val()) == self.offset_mask.val()));
        self.is_served.next = !self.is_device.val()
            && self.state.val().get_bit(0)
            && (self.state.val().get_bit(1) || !self.needs_only_copy.val())
            && (self.has_claimed.val() || !self.is_direct.val());
        self.changes_state.next =
            self.purges.val() || (self.stores.val() && !self.state.val().get_bit(2));

        self.writes_back.next =
            !self.is_device.val() && !self.state.val().get_bit(0) && self.is_victim_dirty.val();
        if self.is_device.val() {
            self.command.next = self.device.val();
        } else if self.writes_back.val() {
            self.command.next = self.write_back.val();
        } else if self.is_direct.val() {
            self.command.next = self.claim.val();
        } else if self.state.val().get_bit(0) {
            self.command.next = self.invalidate.val();
        } else if self.needs_only_copy.val() {
            self.command.next = self.read_exclusive.val();
        } else {
            self.command.next = self.read.val();
        }
    }
}
