//! A block's rows, reached without a check, and turned into planes and back.

#![allow(
    unsafe_code,
    reason = "a bounds check for each bit would cost as much as moving it"
)]

use super::checked::Checked;
use super::planes::{Bits, PLANES, Word, flat, transpose};
use super::program::{Mirror, Sliced};
use crate::lanes::tape::Row;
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
            let rows = word
                .as_flattened_mut()
                .as_flattened_mut()
                .as_chunks_mut::<PLANES>()
                .0;
            let rows = rows.first_chunk_mut().expect("a word has eight rows");
            for (plane, octet) in value.planes.iter().enumerate() {
                for bit in 0..8 {
                    rows[bit][plane] = self.get(octet[bit])[0];
                }
            }
            return transpose(rows);
        }
        for (plane, octet) in value.planes.iter().enumerate() {
            if value.mask >> (8 * plane) == 0 {
                break;
            }
            let mut rows = [[0; WIDTH]; 8];
            for bit in 0..8 {
                rows[bit] = self.get(octet[bit]);
            }
            transpose(&mut rows);
            for row in 0..8 {
                word[row][plane] = rows[row];
            }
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
            let mut rows =
                *(flat(word).as_chunks::<PLANES>().0.first_chunk()).expect("a word has eight rows");
            transpose(&mut rows);
            for (plane, octet) in mirror {
                for bit in 0..8 {
                    self.set(octet[bit], [rows[bit][plane % PLANES]; WIDTH]);
                }
            }
            return;
        }
        for (plane, octet) in mirror {
            let mut rows = [[0; WIDTH]; 8];
            for row in 0..8 {
                rows[row] = word[row][plane % PLANES];
            }
            transpose(&mut rows);
            for bit in 0..8 {
                self.set(octet[bit], rows[bit]);
            }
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
