//! The links of a mesh or torus that lead toward a destination. It has no state.

use super::axis::Axis;
use super::rank::Rank;
use crate::cells::{constant, repeated, signals};
use crate::topology::Grid;
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct GridLinks {
    /// Its row above its column.
    pub destination: Signal<In, Bits<16>>,
    /// This node's row above its column.
    pub position: Signal<In, Bits<16>>,
    /// The bit of the link that dimension-order routing takes.
    pub ordered: Signal<Out, Bits<32>>,
    /// That path has yet to cross its ring's dateline.
    pub before_dateline: Signal<Out, Bit>,
    /// A mask of the links that lead nearer, or of all under the thesis's rule for the torus.
    #[radix(2)]
    pub candidates: Signal<Out, Bits<32>>,
    /// That rule's three, two and one directions in which the destination is nearest.
    pub preferred: Vec<Signal<Out, Bits<32>>>,
    across: Axis,
    up: Axis,
    rank_: Vec<Rank>,
    even: Signal<Local, Bit>,
    column_bits: Constant<Bits<5>>,
    column_mask: Constant<Bits<16>>,
    #[radix(2)]
    existing: Constant<Bits<32>>,
    farthest: Constant<Bits<17>>,
    origin: Origin,
}

impl GridLinks {
    pub fn new(grid: Grid, as_thesis: bool) -> Self {
        let [row, column] = grid.lines;
        let ranks = usize::from(as_thesis && row.wraps);
        let farthest = row.size.max(column.size);
        let existing = 0b0011 * u32::from(row.size > 1) + 0b1100 * u32::from(column.size > 1);
        Self {
            destination: Signal::default(),
            position: Signal::default(),
            ordered: Signal::default(),
            before_dateline: Signal::default(),
            candidates: Signal::default(),
            preferred: signals(3 * ranks),
            across: Axis::new(row),
            up: Axis::new(column),
            rank_: repeated(ranks, || Rank::new(existing, farthest)),
            even: Signal::default(),
            column_bits: constant(grid.column_bits()),
            column_mask: constant(mask(grid.column_bits())),
            existing: constant(existing),
            farthest: constant(farthest),
            origin: Origin::documented::<Self>(
                "The links that lead toward a destination: east, west, north and south.",
            ),
        }
    }
}

impl Logic for GridLinks {
    #[hdl_gen]
    fn update(&mut self) {
        self.even.next = !(self.destination.val() & self.column_mask.val()
            ^ self.destination.val() >> self.column_bits.val())
        .get_bit(0);
        self.across.here.next = bit_cast::<17, 16>(self.position.val() & self.column_mask.val());
        self.across.there.next =
            bit_cast::<17, 16>(self.destination.val() & self.column_mask.val());
        self.across.ties_go_forward.next = self.even.val();
        self.up.here.next = bit_cast::<17, 16>(self.position.val() >> self.column_bits.val());
        self.up.there.next = bit_cast::<17, 16>(self.destination.val() >> self.column_bits.val());
        self.up.ties_go_forward.next = self.even.val();

        if self.across.nearer.val().any() {
            self.ordered.next = bit_cast::<32, 2>(self.across.ordered.val());
            self.before_dateline.next = self.across.before_dateline.val();
        } else {
            self.ordered.next = bit_cast::<32, 2>(self.up.ordered.val()) << 2;
            self.before_dateline.next = self.up.before_dateline.val();
        }
        self.candidates.next = bit_cast::<32, 2>(self.across.nearer.val())
            | (bit_cast::<32, 2>(self.up.nearer.val()) << 2);

        for i in 0..self.rank_.len() {
            self.rank_[i].cost[0].next = self.across.ahead.val();
            self.rank_[i].cost[1].next = self.across.behind.val();
            self.rank_[i].cost[2].next = self.up.ahead.val();
            self.rank_[i].cost[3].next = self.up.behind.val();
            // The directions in which the packet has arrived come last.
            if !self.across.nearer.val().any() {
                self.rank_[i].cost[0].next = self.farthest.val();
                self.rank_[i].cost[1].next = self.farthest.val();
            }
            if !self.up.nearer.val().any() {
                self.rank_[i].cost[2].next = self.farthest.val();
                self.rank_[i].cost[3].next = self.farthest.val();
            }
            self.candidates.next = self.existing.val();
            for k in 0..3 {
                self.preferred[k].next = self.rank_[i].cheapest[2 - k].val();
            }
        }
    }
}
