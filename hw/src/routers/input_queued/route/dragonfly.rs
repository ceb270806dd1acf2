//! The minimal way through a dragonfly: to the group's gateway, over its global link, and on.

use super::Divider;
use crate::cells::constant;
use crate::routers::input_queued::header::Coordinate;
use crate::topology::Dragonfly;
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct DragonflyPath {
    /// This router's group, above its place in that.
    pub position: Signal<In, Bits<32>>,
    /// The position to reach.
    pub target: Signal<In, Bits<32>>,
    /// The port to take, or none if it is here.
    pub port: Signal<Out, Bits<32>>,
    /// The target is in another group.
    pub is_remote: Signal<Out, Bit>,
    /// The port leads to the router that has the global link to that group.
    pub seeks_gateway: Signal<Out, Bit>,
    /// From the number of that link in the group, the router and its own number for it.
    gateway: Divider,
    group: Signal<Local, Bits<16>>,
    target_group: Signal<Local, Bits<16>>,
    member: Signal<Local, Bits<5>>,
    /// The router of this group to go to.
    next_member: Signal<Local, Bits<5>>,
    group_shift: Constant<Bits<5>>,
    group_mask: Constant<Bits<16>>,
    member_mask: Constant<Bits<5>>,
    local_mask: Constant<Bits<32>>,
    first_global: Constant<Bits<32>>,
    origin: Origin,
}

impl DragonflyPath {
    pub fn new(dragonfly: &Dragonfly, coordinates: &[Coordinate]) -> Self {
        let [member, group] = [0, 1].map(|it| coordinates[it].field);
        Self {
            position: Signal::default(),
            target: Signal::default(),
            port: Signal::default(),
            is_remote: Signal::default(),
            seeks_gateway: Signal::default(),
            group: Signal::default(),
            target_group: Signal::default(),
            member: Signal::default(),
            next_member: Signal::default(),
            gateway: Divider::new(dragonfly.global_links, dragonfly.groups.saturating_sub(2)),
            group_shift: constant(group.shift()),
            group_mask: constant(group.mask()),
            member_mask: constant(member.mask()),
            local_mask: constant(mask(dragonfly.local_links())),
            first_global: constant(1 << dragonfly.local_links()),
            origin: Origin::documented::<Self>("The port of a dragonfly's minimal path."),
        }
    }
}

impl Logic for DragonflyPath {
    #[hdl_gen]
    fn update(&mut self) {
        self.group.next = bit_cast::<16, 32>(self.position.val() >> self.group_shift.val())
            & self.group_mask.val();
        self.target_group.next =
            bit_cast::<16, 32>(self.target.val() >> self.group_shift.val()) & self.group_mask.val();
        self.member.next = self.position.val().get_bits::<5>(0) & self.member_mask.val();
        self.is_remote.next = self.target_group.val() != self.group.val();

        self.gateway.dividend.next = self.target_group.val();
        if self.target_group.val() > self.group.val() {
            self.gateway.dividend.next = self.target_group.val() - 1;
        }
        self.next_member.next = self.target.val().get_bits::<5>(0) & self.member_mask.val();
        if self.is_remote.val() {
            self.next_member.next =
                self.gateway.quotient.val().get_bits::<5>(0) & self.member_mask.val();
        }

        self.port.next = bits::<32>(1) << self.next_member.val();
        if self.next_member.val() > self.member.val() {
            self.port.next = self.port.val() >> 1;
        }
        self.port.next = self.port.val() & self.local_mask.val();
        self.seeks_gateway.next = self.is_remote.val();
        if self.next_member.val() == self.member.val() {
            self.seeks_gateway.next = false;
            self.port.next = 0.into();
            if self.is_remote.val() {
                self.port.next =
                    self.first_global.val() << self.gateway.remainder.val().get_bits::<5>(0);
            }
        }
    }
}
