//! Turns a set of columns for each row into a set of rows for each column. It is only wires.

use super::Side;
use crate::cells::signals;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Transpose {
    /// The words of each row.
    pub rows: Vec<Signal<In, Bits<32>>>,
    /// The words of each column.
    pub columns: Vec<Signal<Out, Bits<32>>>,
    _rows: Side,
    _columns: Side,
    origin: Origin,
}

impl Transpose {
    pub fn new(rows: Side, columns: Side) -> Self {
        Self {
            rows: signals(rows.count() * columns.words),
            columns: signals(columns.count() * rows.words),
            _rows: rows,
            _columns: columns,
            origin: Origin::documented::<Self>("Transposes a matrix of bits."),
        }
    }
}

impl Logic for Transpose {
    #[hdl_gen]
    fn update(&mut self) {
        for c in 0..self.columns.len() {
            self.columns[c].next = 0.into();
        }
        for row_words in self._rows.words..(self._rows.words + 1) {
            for row_bits in self._rows.bits..(self._rows.bits + 1) {
                for words in self._columns.words..(self._columns.words + 1) {
                    for width in self._columns.bits..(self._columns.bits + 1) {
                        for g in 0..self._rows.words {
                            for i in 0..self._rows.bits {
                                for w in 0..self._columns.words {
                                    for j in 0..self._columns.bits {
                                        self.columns[(w * width + j) * row_words + g].next = self
                                            .columns[(w * width + j) * row_words + g]
                                            .val()
                                            .replace_bit(
                                                i,
                                                self.rows[(g * row_bits + i) * words + w]
                                                    .val()
                                                    .get_bit(j),
                                            );
                                    }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}
