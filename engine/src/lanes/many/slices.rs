//! A block's rows, reached without a check, and turned into planes and back.

#![allow(
    unsafe_code,
    reason = "a bounds check for each bit would cost as much as moving it"
)]

use super::checked::Checked;
use super::planes::{Bits, PLANES, Word, transpose};
use super::program::{Mirror, Sliced};
use crate::lanes::tape::Row;
use std::array::from_fn;
use std::borrow::{Borrow, BorrowMut};

/// Its methods take rows of the program that it was made for. Those have been checked.
pub(super) struct Slices<T, const WIDTH: usize>(T);

impl<T: Borrow<[u64]>, const WIDTH: usize> Slices<T, WIDTH> {
    #[inline(always)]
    pub fn of(program: &Checked, block: T) -> Self {
        assert!(WIDTH == program.tape.width && program.tape.end.index() <= block.borrow().len());
        Self(block)
    }

    #[inline(always)]
    pub fn get(&self, row: Row) -> Bits<WIDTH> {
        debug_assert!(row.index() + WIDTH <= self.0.borrow().len());
        // SAFETY: the block reaches the end of every row that passes the check.
        unsafe {
            self.0
                .borrow()
                .as_ptr()
                .add(row.index())
                .cast::<Bits<WIDTH>>()
                .read()
        }
    }

    /// Planes beyond the value's width may be left as they were.
    #[inline(always)]
    pub fn gather(&self, value: &Sliced, word: &mut Word<WIDTH>) {
        if WIDTH == 1 && value.mask > u8::MAX.into() {
            // The planes side by side fill a vector.
            let mut rows: [Bits<PLANES>; 8] =
                from_fn(|bit| from_fn(|plane| self.get(value.planes[plane][bit])[0]));
            transpose(&mut rows);
            return *word = from_fn(|row| from_fn(|plane| [rows[row][plane]; WIDTH]));
        }
        for plane in (0..PLANES).take_while(|&plane| value.mask >> (8 * plane) != 0) {
            let mut rows = from_fn(|bit| self.get(value.planes[plane][bit]));
            transpose(&mut rows);
            (0..8).for_each(|row| word[row][plane] = rows[row]);
        }
    }
}

impl<T: BorrowMut<[u64]>, const WIDTH: usize> Slices<T, WIDTH> {
    #[inline(always)]
    fn set(&mut self, row: Row, bits: Bits<WIDTH>) {
        debug_assert!(row.index() + WIDTH <= self.0.borrow().len());
        // SAFETY: as for `get`.
        unsafe {
            self.0
                .borrow_mut()
                .as_mut_ptr()
                .add(row.index())
                .cast::<Bits<WIDTH>>()
                .write(bits)
        }
    }

    /// Brings the rows that repeat a word up to date.
    #[inline(always)]
    pub fn scatter(&mut self, word: &Word<WIDTH>, mirror: &Mirror) {
        if WIDTH == 1 && mirror.len() > 1 {
            let mut rows: [Bits<PLANES>; 8] = from_fn(|row| from_fn(|plane| word[row][plane][0]));
            transpose(&mut rows);
            for (plane, octet) in mirror {
                (0..8).for_each(|bit| self.set(octet[bit], [rows[bit][plane % PLANES]; WIDTH]));
            }
            return;
        }
        for (plane, octet) in mirror {
            let mut rows = from_fn(|row| word[row][plane % PLANES]);
            transpose(&mut rows);
            (0..8).for_each(|bit| self.set(octet[bit], rows[bit]));
        }
    }
}

/// Asks for a word to be brought into the cache.
#[inline(always)]
#[allow(
    unused_variables,
    reason = "Rust has no stable way to ask on other processors"
)]
pub(super) fn prefetch(word: *const u32) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has the instruction, and any address will do for it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(word.cast());
    }
}
