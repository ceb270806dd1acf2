//! A separable allocator: an arbiter for each row and for each column, one bank after the other.
//!
//! An arbiter moves on only if its pick in the first iteration becomes a match, as in iSLIP.

use super::transpose::Transpose;
use super::{Matrix, RoundRobin, Side};
use crate::cells::{repeated, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Separable {
    pub clock: Signal<In, ClockReset>,
    /// For each row, the words of the set of columns that it asks for.
    pub requests: Vec<Signal<In, Bits<32>>>,
    /// Likewise the one that it gets in this cycle, if any.
    pub grants: Vec<Signal<Out, Bits<32>>>,
    row: Vec<RoundRobin>,
    column: Vec<RoundRobin>,
    /// One of each for each iteration.
    to_columns: Vec<Transpose>,
    to_rows: Vec<Transpose>,
    /// A word of a row's requests that earlier iterations have left open, and of what it wins.
    open: Signal<Local, Bits<32>>,
    won: Signal<Local, Bits<32>>,
    /// Each row that has a match, and the words of the set of such columns.
    matched: Vec<Signal<Local, Bit>>,
    taken: Vec<Signal<Local, Bits<32>>>,
    rows_first: Constant<Bit>,
    _rows: Side,
    _columns: Side,
    origin: Origin,
}

impl Separable {
    pub fn new(matrix: &Matrix, rows_first: bool, iterations: usize) -> Self {
        let (rows, columns) = (matrix.rows, matrix.columns);
        let arbiter = |candidates: Vec<u32>| RoundRobin::new(&candidates, iterations);
        Self {
            clock: Signal::default(),
            open: Signal::default(),
            won: Signal::default(),
            requests: signals(matrix.words()),
            grants: signals(matrix.words()),
            row: (0..rows.count())
                .map(|it| arbiter(matrix.row(it)))
                .collect(),
            column: (0..columns.count())
                .map(|it| arbiter(matrix.column(it)))
                .collect(),
            to_columns: repeated(iterations, || Transpose::new(rows, columns)),
            to_rows: repeated(iterations, || Transpose::new(columns, rows)),
            matched: signals(rows.count()),
            taken: signals(columns.words),
            rows_first: Constant::new(rows_first),
            _rows: rows,
            _columns: columns,
            origin: Origin::documented::<Self>("Separable allocator of round-robin arbiters."),
        }
    }
}

impl Logic for Separable {
    #[hdl_gen]
    fn update(&mut self) {
        for w in 0..self.grants.len() {
            self.grants[w].next = 0.into();
        }
        for w in 0..self.taken.len() {
            self.taken[w].next = 0.into();
        }
        for r in 0..self.row.len() {
            self.row[r].clock.next = self.clock.val();
            self.matched[r].next = false;
        }
        for words in self._columns.words..(self._columns.words + 1) {
            for i in 0..self.to_rows.len() {
                for r in 0..self.row.len() {
                    for w in 0..self._columns.words {
                        self.open.next = self.requests[r * words + w].val() & !self.taken[w].val();
                        if self.matched[r].val() {
                            self.open.next = 0.into();
                        }
                        if self.rows_first.val() {
                            self.row[r].requests[i * words + w].next = self.open.val();
                            self.to_columns[i].rows[r * words + w].next =
                                self.row[r].grants[i * words + w].val();
                        } else {
                            self.to_columns[i].rows[r * words + w].next = self.open.val();
                            self.row[r].requests[i * words + w].next =
                                self.to_rows[i].columns[r * words + w].val();
                        }
                    }
                }
                for row_words in self._rows.words..(self._rows.words + 1) {
                    for c in 0..self.column.len() {
                        for w in 0..self._rows.words {
                            self.column[c].requests[i * row_words + w].next =
                                self.to_columns[i].columns[c * row_words + w].val();
                            self.to_rows[i].rows[c * row_words + w].next =
                                self.column[c].grants[i * row_words + w].val();
                        }
                    }
                }
                for r in 0..self.row.len() {
                    for w in 0..self._columns.words {
                        if self.rows_first.val() {
                            self.won.next = self.to_rows[i].columns[r * words + w].val();
                        } else {
                            self.won.next = self.row[r].grants[i * words + w].val();
                        }
                        self.grants[r * words + w].next =
                            self.grants[r * words + w].val() | self.won.val();
                        self.taken[w].next = self.taken[w].val() | self.won.val();
                        self.matched[r].next = self.matched[r].val() || self.won.val().any();
                    }
                    if i == 0 {
                        self.row[r].advance.next = self.matched[r].val();
                    }
                }
                if i == 0 {
                    for width in self._columns.bits..(self._columns.bits + 1) {
                        for w in 0..self._columns.words {
                            for j in 0..self._columns.bits {
                                self.column[w * width + j].clock.next = self.clock.val();
                                self.column[w * width + j].advance.next =
                                    self.taken[w].val().get_bit(j);
                            }
                        }
                    }
                }
            }
        }
    }
}
