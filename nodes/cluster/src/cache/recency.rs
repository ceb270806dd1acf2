//! The order in which each column's ways were last used.
//!
//! A column has a bit for each pair of ways, which is set if the lower was used later. All zeros
//! is an order too, so the RAM needs no clearing.

use crate::shape::Shape;
use ocube_hw::cells::constant;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Recency {
    pub clock: Signal<In, ClockReset>,
    /// Read the order of `look_column`.
    pub look: Signal<In, Bit>,
    /// Its upper bits do not matter.
    pub look_column: Signal<In, Bits<32>>,
    /// The same column, from the next cycle on.
    pub column: Signal<In, Bits<32>>,
    /// The bit of its least recently used way.
    pub oldest: Signal<Out, Bits<8>>,
    /// Make `way` the most recently used.
    pub touch: Signal<In, Bit>,
    /// The bit of one way.
    pub way: Signal<In, Bits<8>>,
    orders: Ram<32>,
    touched: Signal<Local, Bits<32>>,
    /// For each way, the pairs in which it is the lower, and the higher.
    as_lower: Vec<Constant<Bits<32>>>,
    as_higher: Vec<Constant<Bits<32>>>,
    every_pair: Constant<Bits<32>>,
    origin: Origin,
}

impl Recency {
    pub fn new(shape: Shape) -> Self {
        let pairs =
            Vec::from_iter((0..shape.ways).flat_map(|high| (0..high).map(move |low| [low, high])));
        let masks = |member: usize| {
            let mask = |way| {
                (0..)
                    .zip(&pairs)
                    .map(|(bit, pair)| u32::from(pair[member] == way) << bit)
                    .sum()
            };
            (0..shape.ways).map(|way| constant(mask(way))).collect()
        };
        construct! {
            orders: Ram::new(shape.columns.ilog2(), &[]),
            as_lower: masks(0),
            as_higher: masks(1),
            every_pair: constant((1 << pairs.len()) - 1),
            origin: Origin::documented::<Self>("Finds the least recently used way of a column."),
            ..clock, look, look_column, column, oldest, touch, way, touched,
        }
    }
}

impl Logic for Recency {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, orders);
        self.orders.read.next = self.look.val();
        self.orders.read_address.next = self.look_column.val();
        self.oldest.next = 0.into();
        self.touched.next = self.orders.read_data.val();
        for w in 0..self.as_lower.len() {
            if (self.orders.read_data.val() & (self.as_lower[w].val() | self.as_higher[w].val()))
                == self.as_higher[w].val()
            {
                self.oldest.next = self.oldest.val().replace_bit(w, true);
            }
            if self.way.val().get_bit(w) {
                self.touched.next =
                    (self.touched.val() | self.as_lower[w].val()) & !self.as_higher[w].val();
            }
        }
        self.orders.write.next = self.touch.val()
            && ((self.touched.val() ^ self.orders.read_data.val()) & self.every_pair.val()).any();
        self.orders.write_address.next = self.column.val();
        self.orders.write_data.next = self.touched.val() & self.every_pair.val();
    }
}
