//! AVX-512 and AVX2, which turn a plane into slices and back for 64 lanes at once.

#![allow(unsafe_code, reason = "intrinsics")]

use super::column::Column;
use super::planes::{Octet, Plane, Portable, Transpose};
use crate::lanes::instructions::{Avx2, Avx512};
use std::arch::x86_64::*;

#[inline(always)]
fn prefetch(word: *const u32) {
    // SAFETY: every x86-64 has the instruction, and any address will do for it.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(word.cast()) }
}

impl Transpose for Avx512 {
    #[inline(always)]
    fn gather(self, rows: &Column<&[u64]>, octet: &Octet, _lanes: u64, plane: &mut Plane) {
        // SAFETY: `self` proves the features, and a plane has a vector's size and alignment.
        unsafe {
            let mut bytes = _mm512_setzero_si512();
            for (bit, &row) in octet.iter().enumerate() {
                let weight = _mm512_set1_epi8(1 << bit);
                bytes = _mm512_mask_add_epi8(bytes, rows.get(row), bytes, weight);
            }
            _mm512_store_si512(std::ptr::from_mut(plane).cast(), bytes);
        }
    }

    #[inline(always)]
    fn scatter(self, plane: &Plane, _lanes: u64, octet: &Octet, rows: &mut Column<&mut [u64]>) {
        // SAFETY: as for `gather`.
        unsafe {
            let bytes = _mm512_load_si512(std::ptr::from_ref(plane).cast());
            for (bit, &row) in octet.iter().enumerate() {
                rows.set(
                    row,
                    _mm512_test_epi8_mask(bytes, _mm512_set1_epi8(1 << bit)),
                );
            }
        }
    }

    #[inline(always)]
    fn prefetch(self, word: *const u32) {
        prefetch(word);
    }

    #[inline(always)]
    fn meeting<const WIDTH: usize>(self, row: &[u64; WIDTH], lanes: &[u64; WIDTH]) -> u64 {
        if WIDTH < 4 {
            return Portable.meeting(row, lanes);
        }
        let wanted = u8::MAX >> (8 - WIDTH);
        // SAFETY: `self` proves the features, and the mask keeps each load within its array.
        unsafe {
            let row = _mm512_maskz_loadu_epi64(wanted, row.as_ptr().cast());
            _mm512_test_epi64_mask(row, _mm512_maskz_loadu_epi64(wanted, lanes.as_ptr().cast()))
                .into()
        }
    }
}

impl Transpose for Avx2 {
    #[inline(always)]
    fn gather(self, rows: &Column<&[u64]>, octet: &Octet, _lanes: u64, plane: &mut Plane) {
        const EACH_BYTE: i64 = 0x0101_0101_0101_0101;
        // SAFETY: `self` proves the features, and a plane is two aligned vectors.
        unsafe {
            let own_bit = _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64);
            let mut halves = [_mm256_setzero_si256(); 2];
            for &row in octet.iter().rev() {
                let bits = _mm256_set1_epi64x(rows.get(row) as i64);
                for (first, half) in [0, 4].into_iter().zip(&mut halves) {
                    let [a, b, c, d] = [0, 1, 2, 3].map(|byte| (first + byte) * EACH_BYTE);
                    let own_byte = _mm256_shuffle_epi8(bits, _mm256_setr_epi64x(a, b, c, d));
                    let minus_bit = _mm256_cmpeq_epi8(_mm256_and_si256(own_byte, own_bit), own_bit);
                    *half = _mm256_sub_epi8(_mm256_add_epi8(*half, *half), minus_bit);
                }
            }
            std::ptr::from_mut(plane)
                .cast::<[__m256i; 2]>()
                .write(halves);
        }
    }

    #[inline(always)]
    fn scatter(self, plane: &Plane, _lanes: u64, octet: &Octet, rows: &mut Column<&mut [u64]>) {
        // SAFETY: as for `gather`.
        unsafe {
            let [mut low, mut high] = std::ptr::from_ref(plane).cast::<[__m256i; 2]>().read();
            for &row in octet.iter().rev() {
                let tops = [_mm256_movemask_epi8(low), _mm256_movemask_epi8(high)];
                rows.set(
                    row,
                    u64::from(tops[0] as u32) | u64::from(tops[1] as u32) << 32,
                );
                (low, high) = (_mm256_add_epi8(low, low), _mm256_add_epi8(high, high));
            }
        }
    }

    #[inline(always)]
    fn prefetch(self, word: *const u32) {
        prefetch(word);
    }
}
