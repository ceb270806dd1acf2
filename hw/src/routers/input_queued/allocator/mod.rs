//! Matches rows with columns that they ask for. No row or column gets more than one.
//!
//! A set of rows or of columns is a list of words, each of the same few bits.

mod round_robin;
mod separable;
mod transpose;
mod wavefront;

pub use round_robin::RoundRobin;

use super::Allocator;
use crate::cells::{repeated, signals};
use ocube_netlist::prelude::*;
use separable::Separable;
use wavefront::Wavefront;

/// How many rows or columns there are. Number `word * bits + bit` is that bit of that word.
#[derive(Clone, Copy)]
pub struct Side {
    pub words: usize,
    pub bits: usize,
}

impl Side {
    fn count(self) -> usize {
        self.words * self.bits
    }
}

/// The requests that can ever be made.
pub struct Matrix<'a> {
    pub rows: Side,
    pub columns: Side,
    pub can_ask: &'a dyn Fn(usize, usize) -> bool,
}

impl Matrix<'_> {
    fn set(side: Side, is_member: impl Fn(usize) -> bool) -> Vec<u32> {
        let bit = |word, bit| u32::from(is_member(word * side.bits + bit)) << bit;
        (0..side.words)
            .map(|word| (0..side.bits).map(|it| bit(word, it)).sum())
            .collect()
    }

    fn row(&self, row: usize) -> Vec<u32> {
        Self::set(self.columns, |column| (self.can_ask)(row, column))
    }

    fn column(&self, column: usize) -> Vec<u32> {
        Self::set(self.rows, |row| (self.can_ask)(row, column))
    }

    fn words(&self) -> usize {
        self.rows.count() * self.columns.words
    }
}

#[derive(LogicBlock, Documented)]
pub struct Matcher {
    pub clock: Signal<In, ClockReset>,
    /// For each row, the words of the set of columns that it asks for.
    pub requests: Vec<Signal<In, Bits<32>>>,
    /// Likewise the one that it gets in this cycle, if any.
    pub grants: Vec<Signal<Out, Bits<32>>>,
    separable_: Vec<Separable>,
    wavefront_: Vec<Wavefront>,
    origin: Origin,
}

impl Matcher {
    pub fn new(allocator: Allocator, matrix: &Matrix) -> Self {
        let separable = match allocator {
            Allocator::SeparableInputFirst => Some(Separable::new(matrix, true, 1)),
            Allocator::SeparableOutputFirst => Some(Separable::new(matrix, false, 1)),
            Allocator::Islip { iterations } => {
                Some(Separable::new(matrix, false, iterations as usize))
            }
            Allocator::Wavefront => None,
        };
        Self {
            clock: Signal::default(),
            requests: signals(matrix.words()),
            grants: signals(matrix.words()),
            wavefront_: repeated(separable.is_none().into(), || Wavefront::new(matrix)),
            separable_: separable.into_iter().collect(),
            origin: Origin::documented::<Self>(
                "An allocator: grants each row at most one column, and each column to at most one row.",
            ),
        }
    }
}

impl Logic for Matcher {
    #[hdl_gen]
    fn update(&mut self) {
        for a in 0..self.separable_.len() {
            self.separable_[a].clock.next = self.clock.val();
            for w in 0..self.requests.len() {
                self.separable_[a].requests[w].next = self.requests[w].val();
                self.grants[w].next = self.separable_[a].grants[w].val();
            }
        }
        for a in 0..self.wavefront_.len() {
            self.wavefront_[a].clock.next = self.clock.val();
            for w in 0..self.requests.len() {
                self.wavefront_[a].requests[w].next = self.requests[w].val();
                self.grants[w].next = self.wavefront_[a].grants[w].val();
            }
        }
    }
}
