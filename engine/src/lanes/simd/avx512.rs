//! AVX-512, whose mask registers take and give one bit for each lane.

#![allow(unsafe_code, reason = "intrinsics")]

use super::{Lane, Simd, features, intrinsics};
use std::arch::x86_64::*;

features!(Avx512: "avx512f", "avx512bw", "avx512dq", "avx512vl", "bmi1", "bmi2");

impl Simd for Avx512 {
    type Vector = __m512i;

    intrinsics! {
        fn splat<T>(value: u32) -> __m512i {
            _mm512_set1_epi8(value as i8), _mm512_set1_epi16(value as i16), _mm512_set1_epi32(value as i32)
        }
        fn and(a: __m512i, b: __m512i) -> __m512i { _mm512_and_si512(a, b) }
        fn or(a: __m512i, b: __m512i) -> __m512i { _mm512_or_si512(a, b) }
        fn xor(a: __m512i, b: __m512i) -> __m512i { _mm512_xor_si512(a, b) }
        fn shift_up(a: __m512i, distance: u32) -> __m512i { _mm512_sllv_epi32(a, _mm512_set1_epi32(distance as i32)) }
        fn shift_down(a: __m512i, distance: u32) -> __m512i { _mm512_srlv_epi32(a, _mm512_set1_epi32(distance as i32)) }
        fn add<T>(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi8(a, b), _mm512_add_epi16(a, b), _mm512_add_epi32(a, b) }
        fn sub<T>(a: __m512i, b: __m512i) -> __m512i { _mm512_sub_epi8(a, b), _mm512_sub_epi16(a, b), _mm512_sub_epi32(a, b) }
        fn equal<T>(a: __m512i, b: __m512i) -> u64 {
            _mm512_cmpeq_epu8_mask(a, b), _mm512_cmpeq_epu16_mask(a, b).into(), _mm512_cmpeq_epu32_mask(a, b).into()
        }
        fn less<T>(a: __m512i, b: __m512i) -> u64 {
            _mm512_cmplt_epu8_mask(a, b), _mm512_cmplt_epu16_mask(a, b).into(), _mm512_cmplt_epu32_mask(a, b).into()
        }
        fn select<T>(conditions: u64, then: __m512i, otherwise: __m512i) -> __m512i {
            _mm512_mask_blend_epi8(conditions, otherwise, then),
            _mm512_mask_blend_epi16(conditions as u32, otherwise, then),
            _mm512_mask_blend_epi32(conditions as u16, otherwise, then)
        }
    }
}
