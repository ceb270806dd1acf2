//! One group's word of each row of a block.

#![allow(
    unsafe_code,
    reason = "a bounds check for each bit would cost as much as moving it"
)]

use super::checked::Checked;
use crate::lanes::tape::Row;
use std::borrow::{Borrow, BorrowMut};

/// Its methods take rows of the program that it was made for. Those have been checked.
pub(super) struct Column<T>(T);

impl<'a> Column<&'a [u64]> {
    #[inline(always)]
    pub fn of(program: &Checked, block: &'a [u64], group: usize) -> Self {
        assert!(group < program.tape.width);
        Self(&block[group..program.tape.end.index()])
    }
}

impl<'a> Column<&'a mut [u64]> {
    #[inline(always)]
    pub fn of_mut(program: &Checked, block: &'a mut [u64], group: usize) -> Self {
        assert!(group < program.tape.width);
        Self(&mut block[group..program.tape.end.index()])
    }
}

impl<T: Borrow<[u64]>> Column<T> {
    #[inline(always)]
    pub fn get(&self, row: Row) -> u64 {
        debug_assert!(row.index() < self.0.borrow().len());
        // SAFETY: the slice reaches this group's word of every row that passes the check.
        unsafe { *self.0.borrow().get_unchecked(row.index()) }
    }
}

impl<T: BorrowMut<[u64]>> Column<T> {
    #[inline(always)]
    pub fn set(&mut self, row: Row, lanes: u64) {
        debug_assert!(row.index() < self.0.borrow_mut().len());
        // SAFETY: as for `get`.
        unsafe { *self.0.borrow_mut().get_unchecked_mut(row.index()) = lanes }
    }
}
