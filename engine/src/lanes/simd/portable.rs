//! Lanes packed in a plain `u64`, for any processor. Each lane's top bit is handled apart, so
//! that no carry crosses into the next.

use super::{Lane, Simd};
use std::marker::PhantomData;

#[derive(Clone, Copy)]
pub(super) struct Portable;

struct Packed<T>(PhantomData<T>);

impl<T> Packed<T> {
    const BITS: usize = 8 * size_of::<T>();
    const LANES: usize = 64 / Self::BITS;
    const FULL_LANE: u64 = (1 << Self::BITS) - 1;
    const BOTTOMS: u64 = Self::spaced(Self::BITS);
    const TOPS: u64 = Self::BOTTOMS << (Self::BITS - 1);
    /// Bit `i` of lane `i`.
    const DIAGONAL: u64 = Self::spaced(Self::BITS + 1);
    /// Multiplying by this brings the top bit of every lane to the top of the word.
    const GATHER: u64 = Self::spaced(Self::BITS - 1);

    /// One bit for each lane, `stride` apart.
    const fn spaced(stride: usize) -> u64 {
        (((1u128 << (stride * Self::LANES)) - 1) / ((1 << stride) - 1)) as u64
    }

    /// The top bit of each lane that is not zero.
    #[inline(always)]
    fn nonzero(a: u64) -> u64 {
        (((a & !Self::TOPS) + !Self::TOPS) | a) & Self::TOPS
    }

    #[inline(always)]
    fn gather(tops: u64) -> u64 {
        tops.wrapping_mul(Self::GATHER) >> (64 - Self::LANES)
    }
}

impl Simd for Portable {
    type Vector = u64;

    #[inline(always)]
    fn splat<T: Lane>(self, value: u32) -> u64 {
        u64::from(value) * Packed::<T>::BOTTOMS
    }

    #[inline(always)]
    fn and(self, a: u64, b: u64) -> u64 {
        a & b
    }

    #[inline(always)]
    fn or(self, a: u64, b: u64) -> u64 {
        a | b
    }

    #[inline(always)]
    fn xor(self, a: u64, b: u64) -> u64 {
        a ^ b
    }

    #[inline(always)]
    fn shift_up(self, a: u64, distance: u32) -> u64 {
        a << distance
    }

    #[inline(always)]
    fn shift_down(self, a: u64, distance: u32) -> u64 {
        a >> distance
    }

    #[inline(always)]
    fn add<T: Lane>(self, a: u64, b: u64) -> u64 {
        let tops = Packed::<T>::TOPS;
        ((a & !tops) + (b & !tops)) ^ ((a ^ b) & tops)
    }

    #[inline(always)]
    fn sub<T: Lane>(self, a: u64, b: u64) -> u64 {
        let tops = Packed::<T>::TOPS;
        ((a | tops) - (b & !tops)) ^ (!(a ^ b) & tops)
    }

    #[inline(always)]
    fn equal<T: Lane>(self, a: u64, b: u64) -> u64 {
        Packed::<T>::gather(Packed::<T>::nonzero(a ^ b) ^ Packed::<T>::TOPS)
    }

    #[inline(always)]
    fn less<T: Lane>(self, a: u64, b: u64) -> u64 {
        let borrows = (!a & b) | (!(a ^ b) & self.sub::<T>(a, b));
        Packed::<T>::gather(borrows & Packed::<T>::TOPS)
    }

    #[inline(always)]
    fn select<T: Lane>(self, conditions: u64, then: u64, otherwise: u64) -> u64 {
        let own = ((conditions & 0xff) * Packed::<T>::BOTTOMS) & Packed::<T>::DIAGONAL;
        let chosen =
            (Packed::<T>::nonzero(own) >> (Packed::<T>::BITS - 1)) * Packed::<T>::FULL_LANE;
        (then ^ otherwise) & chosen ^ otherwise
    }
}
