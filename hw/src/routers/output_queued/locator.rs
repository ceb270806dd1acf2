//! Turns a node's address into its row and column, by long division. It has no state.
//!
//! On a mesh or torus this is done once, as a packet enters, so that no router has to divide.

use super::layout::{Layout, Rule};
use crate::cells::constant;
use crate::topology::Formula;
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Locator {
    /// An address.
    pub node: Signal<In, Bits<16>>,
    /// Its row above its column.
    pub position: Signal<Out, Bits<16>>,
    /// Its column alone.
    pub column: Signal<Out, Bits<16>>,
    row: Signal<Local, Bits<16>>,
    /// The row's length times each power of two, the largest first.
    multiple: Vec<Constant<Bits<16>>>,
    column_bits: Constant<Bits<5>>,
    column_mask: Constant<Bits<16>>,
    node_mask: Constant<Bits<16>>,
    origin: Origin,
}

impl Locator {
    /// Where rows are a power of two long, an address is a position already.
    pub fn needed_by(layout: &Layout) -> Option<Self> {
        let Rule::Formula(Formula::Grid(grid)) = layout.rule else {
            return None;
        };
        let [columns, rows] = grid.lines.map(|line| line.size);
        (rows > 1 && !columns.is_power_of_two()).then(|| Self::new(columns, rows, u16::MAX.into()))
    }

    /// `node` is never above `highest`.
    pub fn new(columns: u32, rows: u32, highest: u32) -> Self {
        let column_bits = width_of(columns - 1);
        Self {
            node: Signal::default(),
            position: Signal::default(),
            column: Signal::default(),
            row: Signal::default(),
            multiple: (0..width_of(rows - 1))
                .rev()
                .map(|power| constant(columns << power))
                .collect(),
            column_bits: constant(column_bits),
            column_mask: constant(mask(column_bits)),
            node_mask: constant(mask(width_of(highest).min(16))),
            origin: Origin::documented::<Self>(
                "Divides an address by the length of a row, and gives the row above the
                 column.",
            ),
        }
    }
}

impl Logic for Locator {
    #[hdl_gen]
    fn update(&mut self) {
        self.row.next = 0.into();
        self.column.next = self.node.val() & self.node_mask.val();
        for k in 0..self.multiple.len() {
            self.row.next =
                (self.row.val() << 1).replace_bit(0, self.column.val() >= self.multiple[k].val());
            if self.column.val() >= self.multiple[k].val() {
                self.column.next = self.column.val() - self.multiple[k].val();
            }
        }
        self.column.next = self.column.val() & self.column_mask.val();
        self.position.next = (self.row.val() << self.column_bits.val()) | self.column.val();
    }
}
