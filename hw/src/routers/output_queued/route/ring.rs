//! The links of a chordal ring that lead toward a destination. It has no state.

use super::axis::Axis;
use super::rank::Rank;
use crate::cells::{constant, repeated};
use crate::routers::output_queued::locator::Locator;
use crate::topology::Ring;
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

/// That of a link which leads away from the destination.
const HIGHEST_COST: u32 = 3;

#[derive(LogicBlock, Documented)]
pub struct RingLinks {
    /// The node to reach.
    pub destination: Signal<In, Bits<16>>,
    /// This node's number.
    pub position: Signal<In, Bits<16>>,
    /// The bit of the link that ordered routing takes.
    pub ordered: Signal<Out, Bits<32>>,
    /// That path has yet to cross the dateline.
    pub before_dateline: Signal<Out, Bit>,
    /// A mask of the links that shorten the span, or of the thesis's first and second choice.
    pub candidates: Signal<Out, Bits<32>>,
    /// The bit of the best of them.
    pub preferred: Signal<Out, Bits<32>>,
    axis: Axis,
    rank_: Vec<Rank>,
    chords_: Vec<Locator>,
    span: Signal<Local, Bits<17>>,
    /// What whole chords leave of the span.
    rest: Signal<Local, Bits<16>>,
    /// The costs of a step in each direction.
    toward: Signal<Local, Bits<17>>,
    away: Signal<Local, Bits<17>>,
    longest_walk: Constant<Bits<17>>,
    origin: Origin,
}

impl RingLinks {
    pub fn new(ring: Ring, as_thesis: bool, arrived_by: Option<u32>) -> Self {
        let eligible = mask(ring.links()) & !arrived_by.map_or(0, |link| 1 << link);
        Self {
            destination: Signal::default(),
            position: Signal::default(),
            ordered: Signal::default(),
            before_dateline: Signal::default(),
            candidates: Signal::default(),
            preferred: Signal::default(),
            axis: Axis::new(ring.line()),
            rank_: repeated(as_thesis.into(), || Rank::new(eligible, HIGHEST_COST)),
            chords_: repeated((as_thesis && ring.chord > 0).into(), || {
                Locator::new(ring.chord, ring.nodes / 2 / ring.chord + 1, ring.nodes)
            }),
            span: Signal::default(),
            rest: Signal::default(),
            toward: Signal::default(),
            away: Signal::default(),
            longest_walk: constant(ring.longest_walk()),
            origin: Origin::documented::<Self>(
                "The links that lead toward a destination: a step ahead and back, a chord
                 ahead and back.",
            ),
        }
    }
}

impl Logic for RingLinks {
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
        self.candidates.next = self.ordered.val() | bit_cast::<32, 2>(self.axis.ordered.val());
        self.preferred.next = self.ordered.val();

        self.rest.next = bit_cast::<16, 17>(self.span.val());
        for i in 0..self.chords_.len() {
            self.chords_[i].node.next = bit_cast::<16, 17>(self.span.val());
            self.rest.next = self.chords_[i].column.val();
        }
        // The costs are those of `Ring::cost`.
        self.toward.next = 1.into();
        self.away.next = 3.into();
        if self.rest.val() == 0 {
            self.toward.next = 2.into();
            self.away.next = 2.into();
        } else if bit_cast::<17, 16>(self.rest.val()) > self.longest_walk.val() {
            self.toward.next = 3.into();
            self.away.next = 1.into();
        }
        for i in 0..self.rank_.len() {
            for l in 0..2 {
                self.rank_[i].cost[l].next = self.away.val();
                if self.axis.ordered.val().get_bit(l) {
                    self.rank_[i].cost[l].next = self.toward.val();
                }
                if self.ordered.val().get_bit(l + 2) {
                    self.rank_[i].cost[l + 2].next = 0.into();
                } else if self.span.val() > self.longest_walk.val() {
                    self.rank_[i].cost[l + 2].next = 3.into();
                } else {
                    self.rank_[i].cost[l + 2].next = 2.into();
                }
            }
            self.candidates.next = self.rank_[i].cheapest[1].val();
            self.preferred.next = self.rank_[i].cheapest[0].val();
        }
    }
}
