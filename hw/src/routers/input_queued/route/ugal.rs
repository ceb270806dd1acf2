//! UGAL's choice at a packet's first router, between going directly and by its waypoint.

use super::leg::Leg;
use crate::cells::{constant, repeated, signals};
use crate::routers::input_queued::layout::Layout;
use crate::topology::Geometry;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Ugal {
    /// This router's position.
    pub position: Signal<In, Bits<32>>,
    /// That of the packet's destination.
    pub destination: Signal<In, Bits<32>>,
    /// That of its waypoint.
    pub waypoint: Signal<In, Bits<32>>,
    /// For each dimension: from halfway round its ring, go up.
    pub ties: Signal<In, Bits<32>>,
    /// For each output, the credits that are out.
    pub used_credits: Vec<Signal<In, Bits<16>>>,
    /// The direct way looks no worse.
    pub goes_directly: Signal<Out, Bit>,
    /// To the destination, to the waypoint, and from that to the destination.
    leg: Vec<Leg>,
    direct_queue: Signal<Local, Bits<16>>,
    detour_queue: Signal<Local, Bits<16>>,
    detour_hops: Signal<Local, Bits<16>>,
    #[radix(10)]
    threshold: Constant<Bits<32>>,
    origin: Origin,
}

impl Ugal {
    pub fn new(layout: &Layout, geometry: &Geometry, threshold: u32) -> Self {
        Self {
            position: Signal::default(),
            destination: Signal::default(),
            waypoint: Signal::default(),
            ties: Signal::default(),
            goes_directly: Signal::default(),
            direct_queue: Signal::default(),
            detour_queue: Signal::default(),
            detour_hops: Signal::default(),
            used_credits: signals(layout.ports()),
            leg: repeated(3, || Leg::new(layout, geometry)),
            threshold: constant(threshold),
            origin: Origin::documented::<Self>(
                "Compares hops times used credits, directly and by the waypoint.",
            ),
        }
    }
}

impl Logic for Ugal {
    #[hdl_gen]
    fn update(&mut self) {
        for l in 0..self.leg.len() {
            self.leg[l].position.next = self.position.val();
            self.leg[l].target.next = self.destination.val();
            self.leg[l].ties.next = self.ties.val();
            self.leg[l].is_reversed.next = false;
        }
        self.leg[1].target.next = self.waypoint.val();
        self.leg[2].position.next = self.waypoint.val();

        self.direct_queue.next = 0.into();
        self.detour_queue.next = 0.into();
        for o in 0..self.used_credits.len() {
            if self.leg[0].port.val().get_bit(o) {
                self.direct_queue.next = self.used_credits[o].val();
            }
            if self.leg[1].port.val().get_bit(o) {
                self.detour_queue.next = self.used_credits[o].val();
            }
        }
        self.detour_hops.next = self.leg[1].hops.val() + self.leg[2].hops.val();
        self.goes_directly.next = !self.leg[1].hops.val().any()
            || self.leg[0].hops.val() * self.direct_queue.val()
                <= self.detour_hops.val() * self.detour_queue.val() + self.threshold.val();
    }
}
