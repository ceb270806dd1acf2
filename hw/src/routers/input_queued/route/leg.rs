//! The next hop in dimension order from one position toward another. It has no state.

use super::axis::{Axis, Linked};
use super::dragonfly::DragonflyPath;
use crate::routers::input_queued::layout::Layout;
use crate::topology::Geometry;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Leg {
    /// Where the packet is.
    pub position: Signal<In, Bits<32>>,
    /// The position to reach.
    pub target: Signal<In, Bits<32>>,
    /// For each dimension: from halfway round its ring, go up.
    pub ties: Signal<In, Bits<32>>,
    /// Take the dimensions in the opposite of their usual order.
    pub is_reversed: Signal<In, Bit>,
    /// The port to take, or none if the two are the same.
    pub port: Signal<Out, Bits<32>>,
    /// All that lead nearer.
    pub nearer: Signal<Out, Bits<32>>,
    /// Of a leg's two sets of channels, the hop takes the upper.
    pub is_upper: Signal<Out, Bit>,
    /// The links to cross. On a dragonfly, only the global ones count.
    pub hops: Signal<Out, Bits<16>>,
    axis: Vec<Axis>,
    dragonfly_: Vec<DragonflyPath>,
    found: Signal<Local, Bit>,
    last_comes_first: Constant<Bit>,
    /// On a ring, the set follows from where the packet set out, and not from a dateline ahead.
    keeps_set: Constant<Bit>,
    origin: Origin,
}

impl Leg {
    pub fn new(layout: &Layout, geometry: &Geometry) -> Self {
        let coordinates = &layout.header.coordinates;
        let axis = |(dimension, &coordinate)| match geometry {
            Geometry::Lattice(it) if it.wraps => {
                Some(Axis::new(coordinate, Linked::Ring, 2 * dimension as u32))
            }
            Geometry::Lattice(_) => Some(Axis::new(coordinate, Linked::Line, 2 * dimension as u32)),
            Geometry::Flattened(it) | Geometry::Cube(it) => Some(Axis::new(
                coordinate,
                Linked::AllToAll,
                it.first_link(dimension),
            )),
            _ => None,
        };
        let dragonfly_ = match geometry {
            Geometry::Dragonfly(it) => vec![DragonflyPath::new(it, coordinates)],
            _ => Vec::new(),
        };
        Self {
            position: Signal::default(),
            target: Signal::default(),
            ties: Signal::default(),
            is_reversed: Signal::default(),
            port: Signal::default(),
            nearer: Signal::default(),
            is_upper: Signal::default(),
            hops: Signal::default(),
            found: Signal::default(),
            axis: coordinates.iter().enumerate().filter_map(axis).collect(),
            dragonfly_,
            last_comes_first: Constant::new(matches!(geometry, Geometry::Cube(_))),
            keeps_set: Constant::new(layout.fabric.scheme.phases().is_some()),
            origin: Origin::documented::<Self>("The next hop of a path in dimension order."),
        }
    }
}

impl Logic for Leg {
    #[hdl_gen]
    fn update(&mut self) {
        self.port.next = 0.into();
        self.nearer.next = 0.into();
        self.is_upper.next = false;
        self.hops.next = 0.into();
        self.found.next = false;
        for d in 0..self.axis.len() {
            self.axis[d].position.next = self.position.val();
            self.axis[d].target.next = self.target.val();
            self.axis[d].tie_goes_up.next = self.ties.val().get_bit(d);
            self.nearer.next = self.nearer.val() | self.axis[d].nearer.val();
            self.hops.next = self.hops.val() + self.axis[d].hops.val();
            if self.axis[d].differs.val()
                && (!self.found.val() || self.is_reversed.val() != self.last_comes_first.val())
            {
                self.port.next = self.axis[d].port.val();
                self.is_upper.next = !self.axis[d].wraps_round.val();
                if self.keeps_set.val() {
                    self.is_upper.next = self.axis[d].is_below.val();
                }
            }
            self.found.next = self.found.val() || self.axis[d].differs.val();
        }
        for i in 0..self.dragonfly_.len() {
            self.dragonfly_[i].position.next = self.position.val();
            self.dragonfly_[i].target.next = self.target.val();
            self.port.next = self.dragonfly_[i].port.val();
            self.nearer.next = self.dragonfly_[i].port.val();
            self.is_upper.next = !self.dragonfly_[i].seeks_gateway.val();
            self.hops.next = bits::<16>(0).replace_bit(0, self.dragonfly_[i].is_remote.val());
        }
    }
}
