//! A linear code: the exclusive OR of a column for each bit that is set. It has no state.

use crate::cells::{constants, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct ColumnSum {
    /// The bits to be coded.
    pub word: Vec<Signal<In, Bits<32>>>,
    /// The sum of their columns.
    pub sum: Signal<Out, Bits<32>>,
    term: Signal<Local, Bits<32>>,
    #[radix(16)]
    column: Vec<Constant<Bits<32>>>,
    origin: Origin,
}

/// The columns of words of these widths, with 32 places for each word.
pub fn padded(widths: &[u32], mut columns: impl Iterator<Item = u32>) -> Vec<u32> {
    let is_used = widths
        .iter()
        .flat_map(|&width| (0..u32::BITS).map(move |bit| bit < width));
    let column = |is_used: bool| is_used.then(|| columns.next()).flatten().unwrap_or(0);
    is_used.map(column).collect()
}

impl ColumnSum {
    /// `columns` has one for each bit of the words, from the lowest of the first.
    pub fn new(widths: &[u32], columns: impl Iterator<Item = u32>) -> Self {
        Self {
            word: signals(widths.len()),
            sum: Signal::default(),
            term: Signal::default(),
            column: constants(&padded(widths, columns)),
            origin: Origin::documented::<Self>(
                "The exclusive OR of a constant for each bit that is set.",
            ),
        }
    }
}

impl Logic for ColumnSum {
    #[hdl_gen]
    fn update(&mut self) {
        self.sum.next = 0.into();
        for w in 0..self.word.len() {
            for b in 0..32 {
                self.term.next = 0.into();
                if self.word[w].val().get_bit(b) {
                    self.term.next = self.column[w * 32 + b].val();
                }
                self.sum.next = self.sum.val() ^ self.term.val();
            }
        }
    }
}
