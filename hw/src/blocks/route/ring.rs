//! The links of a chordal ring that lead toward a destination. It has no state.

use super::axis::Axis;
use super::rank::Rank;
use crate::blocks::{constant, repeated};
use crate::topology::Ring;
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

#[derive(LogicBlock)]
pub struct RingWays {
    pub destination: Signal<In, Bits<16>>,
    pub position: Signal<In, Bits<16>>,
    pub ordered: Signal<Out, Bits<32>>,
    pub before_dateline: Signal<Out, Bit>,
    /// The links that shorten the span, or the thesis's first and second choice.
    pub wished: Signal<Out, Bits<32>>,
    pub preferred: Signal<Out, Bits<32>>,
    axis: Axis,
    rank_: Vec<Rank>,
    /// How far ahead the destination is, once a link has been taken.
    left: Signal<Local, Bits<17>>,
    span: Signal<Local, Bits<17>>,
    /// How far ahead each link leads.
    stride: Vec<Constant<Bits<17>>>,
    nodes: Constant<Bits<17>>,
    nodes_mask: Constant<Bits<17>>,
    longest_walk: Constant<Bits<17>>,
    origin: Origin,
}

impl RingWays {
    pub fn new(ring: Ring, as_thesis: bool, arrived_by: Option<u32>) -> Self {
        let eligible = mask(ring.links()) & !arrived_by.map_or(0, |link| 1 << link);
        Self {
            destination: Signal::default(),
            position: Signal::default(),
            ordered: Signal::default(),
            before_dateline: Signal::default(),
            wished: Signal::default(),
            preferred: Signal::default(),
            axis: Axis::new(ring.line()),
            rank_: repeated(as_thesis.into(), || Rank::new(eligible)),
            left: Signal::default(),
            span: Signal::default(),
            stride: (0..4)
                .map(|link| constant(ring.neighbour(0, link)))
                .collect(),
            nodes: constant(ring.nodes),
            nodes_mask: constant(mask(width_of(ring.nodes))),
            longest_walk: constant(ring.longest_walk()),
            origin: Origin::of::<Self>(
                "The links that lead toward a destination: a step ahead and back, a chord ahead and back.",
            ),
        }
    }
}

impl Logic for RingWays {
    #[hdl_gen]
    fn update(&mut self) {
        self.axis.here.next = bit_cast::<17, 16>(self.position.val());
        self.axis.there.next = bit_cast::<17, 16>(self.destination.val());
        self.axis.ties_go_forward.next = true;
        self.before_dateline.next = self.axis.before_dateline.val();

        self.span.next = self.axis.behind.val();
        if self.axis.ordered.val().get_bit(0) {
            self.span.next = self.axis.ahead.val();
        }
        self.ordered.next = bit_cast::<32, 2>(self.axis.ordered.val());
        if self.span.val() > self.longest_walk.val() {
            self.ordered.next = self.ordered.val() << 2;
        }
        self.wished.next = self.ordered.val() | bit_cast::<32, 2>(self.axis.ordered.val());
        self.preferred.next = self.ordered.val();

        self.left.next = 0.into();
        for i in 0..self.rank_.len() {
            for l in 0..4 {
                self.left.next =
                    (self.axis.ahead.val() - self.stride[l].val()) & self.nodes_mask.val();
                if self.axis.ahead.val() < self.stride[l].val() {
                    self.left.next = (self.left.val() + self.nodes.val()) & self.nodes_mask.val();
                }
                self.rank_[i].cost[l].next = self.left.val();
                if self.left.val() > self.nodes.val() >> 1 {
                    self.rank_[i].cost[l].next =
                        (self.nodes.val() - self.left.val()) & self.nodes_mask.val();
                }
            }
            self.wished.next = self.rank_[i].cheapest[1].val();
            self.preferred.next = self.rank_[i].cheapest[0].val();
        }
    }
}
