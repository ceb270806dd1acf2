//! A wavefront allocator: grants a whole diagonal of requests at a time, starting after the one that
//! was first to be granted last time.
//!
//! The diagonals are laid out twice in a row, the favoured ones and then all, so that no loop of
//! logic is needed to start at any of them.

use super::{Matrix, Side};
use crate::cells::{constants, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Wavefront {
    pub clock: Signal<In, ClockReset>,
    /// For each row, the words of the set of columns that it asks for.
    pub requests: Vec<Signal<In, Bits<32>>>,
    /// Likewise the one that it gets in this cycle, if any.
    pub grants: Vec<Signal<Out, Bits<32>>>,
    /// For each diagonal.
    favoured: Vec<Register<Bit>>,
    /// By row, then column.
    asks: Vec<Signal<Local, Bit>>,
    gets: Vec<Signal<Local, Bit>>,
    row_taken: Vec<Signal<Local, Bit>>,
    column_taken: Vec<Signal<Local, Bit>>,
    wins: Signal<Local, Bit>,
    /// This diagonal has had a grant; one so far has; one of the favoured has.
    diagonal_won: Signal<Local, Bit>,
    any_granted: Signal<Local, Bit>,
    favoured_won: Signal<Local, Bit>,
    /// For each diagonal: it comes after the first that has a grant.
    follows: Vec<Signal<Local, Bit>>,
    #[radix(16)]
    candidates: Vec<Constant<Bits<32>>>,
    _columns: Side,
    origin: Origin,
}

impl Wavefront {
    pub fn new(matrix: &Matrix) -> Self {
        let (rows, columns) = (matrix.rows.count(), matrix.columns.count());
        let candidates: Vec<_> = (0..rows).flat_map(|row| matrix.row(row)).collect();
        Self {
            clock: Signal::default(),
            wins: Signal::default(),
            diagonal_won: Signal::default(),
            any_granted: Signal::default(),
            favoured_won: Signal::default(),
            requests: signals(matrix.words()),
            grants: signals(matrix.words()),
            favoured: signals(rows.max(columns)),
            asks: signals(rows * columns),
            gets: signals(rows * columns),
            row_taken: signals(rows),
            column_taken: signals(columns),
            follows: signals(rows.max(columns)),
            candidates: constants(&candidates),
            _columns: matrix.columns,
            origin: Origin::documented::<Self>("Wavefront allocator, without a loop of logic."),
        }
    }
}

impl Logic for Wavefront {
    #[hdl_gen]
    fn update(&mut self) {
        for width in self._columns.bits..(self._columns.bits + 1) {
            for w in 0..self.requests.len() {
                for j in 0..self._columns.bits {
                    self.asks[w * width + j].next =
                        self.candidates[w].val().get_bit(j) && self.requests[w].val().get_bit(j);
                    self.gets[w * width + j].next = false;
                }
            }
        }
        for r in 0..self.row_taken.len() {
            self.row_taken[r].next = false;
        }
        for c in 0..self.column_taken.len() {
            self.column_taken[c].next = false;
        }

        self.any_granted.next = false;
        for size in self.favoured.len()..(self.favoured.len() + 1) {
            for columns in self.column_taken.len()..(self.column_taken.len() + 1) {
                for pass in 0..2 {
                    self.favoured_won.next = self.any_granted.val();
                    for d in 0..self.favoured.len() {
                        if !self.favoured_won.val() {
                            self.follows[d].next = self.any_granted.val();
                        }
                        self.diagonal_won.next = false;
                        for r in 0..self.row_taken.len() {
                            // Diagonal `d` crosses row `r` in column `(size + d - r) % size`, if there is one.
                            if size + d - r < columns || (r <= d && d - r < columns) {
                                self.wins.next = self.asks[r * columns + (size + d - r) % size]
                                    .val()
                                    && (pass == 1 || self.favoured[d].q.val())
                                    && !self.row_taken[r].val()
                                    && !self.column_taken[(size + d - r) % size].val();
                                self.gets[r * columns + (size + d - r) % size].next =
                                    self.gets[r * columns + (size + d - r) % size].val()
                                        || self.wins.val();
                                self.row_taken[r].next = self.row_taken[r].val() || self.wins.val();
                                self.column_taken[(size + d - r) % size].next =
                                    self.column_taken[(size + d - r) % size].val()
                                        || self.wins.val();
                                self.diagonal_won.next = self.diagonal_won.val() || self.wins.val();
                            }
                        }
                        self.any_granted.next = self.any_granted.val() || self.diagonal_won.val();
                    }
                }
            }
        }

        for d in 0..self.favoured.len() {
            self.favoured[d].clock.next = self.clock.val();
            self.favoured[d].d.next = self.favoured[d].q.val();
            if self.any_granted.val() {
                self.favoured[d].d.next = self.follows[d].val();
            }
        }
        for width in self._columns.bits..(self._columns.bits + 1) {
            for w in 0..self.grants.len() {
                self.grants[w].next = 0.into();
                for j in 0..self._columns.bits {
                    self.grants[w].next = self.grants[w]
                        .val()
                        .replace_bit(j, self.gets[w * width + j].val());
                }
            }
        }
    }
}
