//! Orders a few links by cost, the lower link first among equals. It has no state.

use crate::cells::{constant, signals};
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Rank {
    /// That of one link.
    pub cost: Vec<Signal<In, Bits<17>>>,
    /// Element `k` is the mask of the `k + 1` cheapest.
    pub cheapest: Vec<Signal<Out, Bits<32>>>,
    /// `cost`, cut to the bits that can be set.
    costs: Vec<Signal<Local, Bits<17>>>,
    rivals: Signal<Local, Bits<2>>,
    eligible: Constant<Bits<4>>,
    cost_mask: Constant<Bits<17>>,
    origin: Origin,
}

impl Rank {
    /// Only the links in the mask `eligible` take part.
    pub fn new(eligible: u32, highest_cost: u32) -> Self {
        Self {
            cost: signals(4),
            cheapest: signals(3),
            costs: signals(4),
            rivals: Signal::default(),
            eligible: constant(eligible),
            cost_mask: constant(mask(width_of(highest_cost))),
            origin: Origin::documented::<Self>("Masks of the cheapest one, two and three links."),
        }
    }
}

impl Logic for Rank {
    #[hdl_gen]
    fn update(&mut self) {
        for l in 0..4 {
            self.costs[l].next = self.cost[l].val() & self.cost_mask.val();
        }
        for k in 0..3 {
            self.cheapest[k].next = 0.into();
        }
        for l in 0..4 {
            self.rivals.next = 0.into();
            for m in 0..4 {
                if self.eligible.val().get_bit(m)
                    && ((m < l && self.costs[m].val() <= self.costs[l].val())
                        || (m > l && self.costs[m].val() < self.costs[l].val()))
                {
                    self.rivals.next = self.rivals.val() + 1;
                }
            }
            for k in 0..3 {
                self.cheapest[k].next = self.cheapest[k].val().replace_bit(
                    l,
                    self.eligible.val().get_bit(l) && self.rivals.val().index() <= k,
                );
            }
        }
    }
}
