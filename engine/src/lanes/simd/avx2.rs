//! AVX2, where conditions are spread over whole lanes and gathered back from them.

#![allow(unsafe_code, reason = "intrinsics")]

use super::{Lane, Simd, features, intrinsics};
use bytemuck::cast;
use std::arch::x86_64::*;

features!(Avx2: "avx2", "bmi1", "bmi2");

const EACH_BYTE: i64 = 0x0101_0101_0101_0101;

impl Avx2 {
    intrinsics! {
        fn equal_lanes<T>(a: __m256i, b: __m256i) -> __m256i {
            _mm256_cmpeq_epi8(a, b), _mm256_cmpeq_epi16(a, b), _mm256_cmpeq_epi32(a, b)
        }
        fn larger<T>(a: __m256i, b: __m256i) -> __m256i { _mm256_max_epu8(a, b), _mm256_max_epu16(a, b), _mm256_max_epu32(a, b) }
        fn gather<T>(lanes: __m256i) -> i32 {
            _mm256_movemask_epi8(lanes),
            _mm_movemask_epi8(_mm_packs_epi16(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes))),
            _mm256_movemask_ps(_mm256_castsi256_ps(lanes))
        }
        // Gives each lane a copy of the conditions that include its own.
        fn share<T>(conditions: u64) -> __m256i {
            _mm256_shuffle_epi8(_mm256_set1_epi32(conditions as i32), cast([0, EACH_BYTE, 2 * EACH_BYTE, 3 * EACH_BYTE])),
            _mm256_set1_epi16(conditions as i16),
            _mm256_set1_epi32(conditions as i32)
        }
        fn own_bits<T>() -> __m256i {
            _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64),
            cast(std::array::from_fn::<u16, 16, _>(|lane| 1 << lane)),
            cast(std::array::from_fn::<u32, 8, _>(|lane| 1 << lane))
        }
        fn blend(lanes: __m256i, then: __m256i, otherwise: __m256i) -> __m256i { _mm256_blendv_epi8(otherwise, then, lanes) }
    }
}

impl Simd for Avx2 {
    type Vector = __m256i;

    intrinsics! {
        fn splat<T>(value: u32) -> __m256i {
            _mm256_set1_epi8(value as i8), _mm256_set1_epi16(value as i16), _mm256_set1_epi32(value as i32)
        }
        fn and(a: __m256i, b: __m256i) -> __m256i { _mm256_and_si256(a, b) }
        fn or(a: __m256i, b: __m256i) -> __m256i { _mm256_or_si256(a, b) }
        fn xor(a: __m256i, b: __m256i) -> __m256i { _mm256_xor_si256(a, b) }
        fn shift_up(a: __m256i, distance: u32) -> __m256i { _mm256_sllv_epi32(a, _mm256_set1_epi32(distance as i32)) }
        fn shift_down(a: __m256i, distance: u32) -> __m256i { _mm256_srlv_epi32(a, _mm256_set1_epi32(distance as i32)) }
        fn add<T>(a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi8(a, b), _mm256_add_epi16(a, b), _mm256_add_epi32(a, b) }
        fn sub<T>(a: __m256i, b: __m256i) -> __m256i { _mm256_sub_epi8(a, b), _mm256_sub_epi16(a, b), _mm256_sub_epi32(a, b) }
    }

    #[inline(always)]
    fn equal<T: Lane>(self, a: __m256i, b: __m256i) -> u64 {
        (self.gather::<T>(self.equal_lanes::<T>(a, b)) as u32).into()
    }

    #[inline(always)]
    fn less<T: Lane>(self, a: __m256i, b: __m256i) -> u64 {
        let every_lane = (1 << (size_of::<__m256i>() / size_of::<T>())) - 1;
        self.equal::<T>(self.larger::<T>(a, b), a) ^ every_lane
    }

    #[inline(always)]
    fn select<T: Lane>(self, conditions: u64, then: __m256i, otherwise: __m256i) -> __m256i {
        let own = self.own_bits::<T>();
        self.blend(
            self.equal_lanes::<T>(self.and(self.share::<T>(conditions), own), own),
            then,
            otherwise,
        )
    }
}
