//! Works out, as a flit arrives at a port, the outputs that its packet may take. It has no state.

mod axis;
mod by_legs;
mod by_ranges;
mod by_table;
mod divider;
mod dragonfly;
mod leg;
mod ugal;

pub use divider::Divider;

use super::layout::{Layout, Rule};
use crate::cells::{constant, signals};
use crate::faults::Diversion;
use crate::topology::Geometry;
use by_legs::ByLegs;
use by_ranges::ByRanges;
use by_table::ByTable;
use ocube_netlist::prelude::*;

/// The constants that mark off the ranges of nodes beyond a router's ports.
pub fn bounds(layout: &Layout) -> usize {
    match layout.rule {
        Rule::Formula(Geometry::Ranges(ranges)) => ranges as usize + 1,
        Rule::Formula(Geometry::FatTree(it)) => it.branching as usize + 1,
        _ => 0,
    }
}

pub fn table_words(layout: &Layout) -> usize {
    match &layout.rule {
        Rule::Table(table) => table.rows() * table.row_words(),
        Rule::Formula(_) => 0,
    }
}

#[derive(LogicBlock, Documented)]
pub struct RouteUnit {
    /// The channel by which the flit arrives.
    pub channel: Signal<In, Bits<32>>,
    /// It is a tail.
    pub tail: Signal<In, Bit>,
    /// Its route word.
    pub route: Signal<In, Bits<32>>,
    /// Its waypoint word.
    pub waypoint: Signal<In, Bits<32>>,
    /// This router's coordinates.
    pub position: Signal<In, Bits<32>>,
    /// Port `p` leads to the nodes from bound `p` up to bound `p + 1`.
    pub bound: Vec<Signal<In, Bits<17>>>,
    /// A word of the routing table.
    pub routes: Vec<Signal<In, Bits<32>>>,
    /// For each output, the credits that are out.
    pub used_credits: Vec<Signal<In, Bits<16>>>,
    /// The registers of the service port.
    pub tables: Vec<Signal<In, Bits<32>>>,
    /// The tail bit, and above it a mask of ports for each group of virtual channels.
    pub control: Vec<Signal<Out, Bits<32>>>,
    /// The waypoint word with which it goes on.
    pub next_waypoint: Signal<Out, Bits<32>>,
    legs_: Vec<ByLegs>,
    ranges_: Vec<ByRanges>,
    table_: Vec<ByTable>,
    diversion_: Vec<Diversion>,
    destination: Signal<Local, Bits<32>>,
    /// For each group.
    allowed: Vec<Signal<Local, Bits<32>>>,
    offset: Vec<Constant<Bits<5>>>,
    destination_shift: Constant<Bits<5>>,
    destination_mask: Constant<Bits<32>>,
    place_mask: Constant<Bits<32>>,
    #[radix(2)]
    spare_channels: Constant<Bits<32>>,
    #[radix(2)]
    turns: Constant<Bits<32>>,
    _masks_in_word: usize,
    _native_groups: usize,
    origin: Origin,
}

impl RouteUnit {
    pub fn new(layout: &Layout, port: usize) -> Self {
        let (mut legs_, mut ranges_, mut table_) = (Vec::new(), Vec::new(), Vec::new());
        match &layout.rule {
            Rule::Table(table) => table_.push(ByTable::new(layout, table, port)),
            Rule::Formula(_) if bounds(layout) > 0 => ranges_.push(ByRanges::new(layout)),
            Rule::Formula(geometry) => legs_.push(ByLegs::new(layout, geometry, port)),
        }
        Self {
            channel: Signal::default(),
            tail: Signal::default(),
            route: Signal::default(),
            waypoint: Signal::default(),
            position: Signal::default(),
            next_waypoint: Signal::default(),
            destination: Signal::default(),
            bound: signals(bounds(layout)),
            routes: signals(table_words(layout)),
            used_credits: signals(layout.ports()),
            tables: signals(layout.service_words()),
            control: signals(layout.control_masks(port).len()),
            legs_,
            ranges_,
            table_,
            diversion_: (layout.service.iter())
                .map(|it| Diversion::new(&layout.fabric, it, None))
                .collect(),
            allowed: signals(layout.groups()),
            offset: (0..layout.groups())
                .map(|it| constant(layout.mask_offset(it)))
                .collect(),
            destination_shift: constant(layout.header.position.shift()),
            destination_mask: constant(layout.header.position.mask()),
            place_mask: constant(layout.header.place().mask()),
            spare_channels: constant(
                layout.channels_of(layout.fabric.spares() << layout.fabric.native_groups()),
            ),
            turns: constant(layout.turns[port]),
            _native_groups: layout.fabric.native_groups() as usize,
            _masks_in_word: layout.masks_in_word(),
            origin: Origin::documented::<Self>(
                "Route computation for the flit that arrives at one port.",
            ),
        }
    }
}

impl Logic for RouteUnit {
    #[hdl_gen]
    fn update(&mut self) {
        self.destination.next =
            (self.route.val() >> self.destination_shift.val()) & self.destination_mask.val();
        self.next_waypoint.next = 0.into();
        for i in 0..self.legs_.len() {
            self.legs_[i].channel.next = self.channel.val();
            self.legs_[i].route.next = self.route.val();
            self.legs_[i].destination.next = self.destination.val();
            self.legs_[i].waypoint.next = self.waypoint.val();
            self.legs_[i].position.next = self.position.val();
            for o in 0..self.used_credits.len() {
                self.legs_[i].used_credits[o].next = self.used_credits[o].val();
            }
            self.next_waypoint.next = self.legs_[i].next_waypoint.val();
            for g in 0..self.allowed.len() {
                self.allowed[g].next = self.legs_[i].allowed[g].val();
            }
        }
        for i in 0..self.ranges_.len() {
            self.ranges_[i].destination.next = bit_cast::<17, 32>(self.destination.val());
            self.ranges_[i].way_up.next = self.waypoint.val();
            for b in 0..self.bound.len() {
                self.ranges_[i].bound[b].next = self.bound[b].val();
            }
            self.next_waypoint.next = self.ranges_[i].next_way_up.val();
            for g in 0..self.allowed.len() {
                self.allowed[g].next = self.ranges_[i].allowed.val();
            }
        }
        for i in 0..self.table_.len() {
            self.table_[i].channel.next = self.channel.val();
            self.table_[i].destination.next = bit_cast::<16, 32>(self.destination.val());
            for w in 0..self.routes.len() {
                self.table_[i].routes[w].next = self.routes[w].val();
            }
            for g in 0..self.allowed.len() {
                self.allowed[g].next = self.table_[i].allowed[g].val();
            }
        }

        // Worms have one spare, and no link that gives packets back.
        for i in 0..self.diversion_.len() {
            self.diversion_[i].destination.next = bit_cast::<16, 32>(
                (self.route.val() >> self.destination_shift.val()) & self.place_mask.val(),
            );
            self.diversion_[i].arrived_on.next = bits::<32>(0)
                .replace_bit(0, (self.channel.val() & self.spare_channels.val()).any());
            for w in 0..self.tables.len() {
                self.diversion_[i].tables[w].next = self.tables[w].val();
            }
            for g in 0..self._native_groups {
                self.diversion_[i].native[g].next = self.allowed[g].val() & self.turns.val();
            }
            for g in 0..self.allowed.len() {
                self.allowed[g].next = self.diversion_[i].allowed[g].val();
            }
        }

        for w in 0..self.control.len() {
            self.control[w].next = 0.into();
        }
        self.control[0].next = self.control[0].val().replace_bit(0, self.tail.val());
        for masks in self._masks_in_word..(self._masks_in_word + 1) {
            for g in 0..self.allowed.len() {
                self.control[g / masks].next = self.control[g / masks].val()
                    | ((self.allowed[g].val() & self.turns.val()) << self.offset[g].val());
            }
        }
    }
}
