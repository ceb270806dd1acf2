//! The vector operations that the kernel needs, for each instruction set.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;

use super::group::Line;
use super::kernel;
use super::tape::Tape;
use crate::Error;

const _: () = assert!(
    cfg!(target_endian = "little"),
    "lanes are numbered from the low end of a word"
);

pub(super) trait Lane: Copy + Into<u32> {
    fn cut(value: u32) -> Self;
}

macro_rules! impl_lane {
    ($($lane:ty),+) => {$(
        impl Lane for $lane {
            #[inline(always)]
            fn cut(value: u32) -> Self {
                value as Self
            }
        }
    )+};
}
impl_lane!(u8, u16, u32);

/// A value of the implementing type is proof that the processor has the instructions. In a `u64`
/// of conditions or results, bit `i` belongs to lane `i` of the vector.
pub(super) trait Simd: Copy {
    type Vector: Copy;

    fn splat<T: Lane>(self, value: u32) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Bits may cross between lanes, so the caller masks them off or knows them to be zero.
    fn shift_up(self, a: Self::Vector, distance: u32) -> Self::Vector;
    fn shift_down(self, a: Self::Vector, distance: u32) -> Self::Vector;
    fn add<T: Lane>(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub<T: Lane>(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn equal<T: Lane>(self, a: Self::Vector, b: Self::Vector) -> u64;
    fn less<T: Lane>(self, a: Self::Vector, b: Self::Vector) -> u64;
    /// Conditions beyond the vector's lanes are ignored.
    fn select<T: Lane>(
        self,
        conditions: u64,
        then: Self::Vector,
        otherwise: Self::Vector,
    ) -> Self::Vector;
}

/// Defines methods of [`Simd`] from intrinsics, one for each size of lane where three are given.
#[cfg(target_arch = "x86_64")]
macro_rules! intrinsics {
    ($(fn $name:ident $(<$lane:ident>)? ($($argument:ident: $type:ty),*) -> $result:ty { $($body:expr),+ })+) => {$(
        #[inline(always)]
        fn $name $(<$lane: Lane>)? (self, $($argument: $type),*) -> $result {
            // SAFETY: `self` exists only where the processor has these instructions.
            unsafe { intrinsics!(@by_size $($lane)? { $($body),+ }) }
        }
    )+};
    (@by_size { $any:expr }) => { $any };
    (@by_size $lane:ident { $byte:expr, $half:expr, $word:expr }) => {
        match size_of::<$lane>() {
            1 => $byte,
            2 => $half,
            _ => $word,
        }
    };
}
#[cfg(target_arch = "x86_64")]
use intrinsics;

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstructionSet(Offered);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Offered {
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    Portable,
}

impl InstructionSet {
    /// Fastest first.
    pub fn offered() -> Vec<Self> {
        let detected = [
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Offered::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Offered::Avx2),
            Some(Offered::Portable),
        ];
        detected.into_iter().flatten().map(Self).collect()
    }

    /// The one that `OCUBE_SIMD` names, or else the fastest.
    pub fn chosen() -> Result<Self, Error> {
        let (offered, asked) = (
            Self::offered(),
            std::env::var_os("OCUBE_SIMD").unwrap_or_default(),
        );
        offered
            .iter()
            .copied()
            .find(|set| asked.is_empty() || asked.eq_ignore_ascii_case(set.name()))
            .ok_or_else(|| {
                let names: Vec<_> = offered.iter().map(|set| set.name()).collect();
                Error::InstructionSet {
                    asked: asked.display().to_string(),
                    offered: names.join(", "),
                }
            })
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Offered::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Offered::Avx2(_) => "avx2",
            Offered::Portable => "portable",
        }
    }

    pub(super) fn run(self, tape: &Tape, block: &mut [Line], rams: &mut [u32], lanes: usize) {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Offered::Avx512(simd) => simd.run(tape, block, rams, lanes),
            #[cfg(target_arch = "x86_64")]
            Offered::Avx2(simd) => simd.run(tape, block, rams, lanes),
            Offered::Portable => kernel::run(portable::Portable, tape, block, rams, lanes),
        }
    }
}

/// Defines the proof of some x86 features, and the kernel compiled with them.
#[cfg(target_arch = "x86_64")]
macro_rules! features {
    ($name:ident: $($feature:tt),+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) struct $name(());

        impl $name {
            pub fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
            }

            pub fn run(self, tape: &super::Tape, block: &mut [super::Line], rams: &mut [u32], lanes: usize) {
                $(#[target_feature(enable = $feature)])+
                fn compiled(simd: $name, tape: &super::Tape, block: &mut [super::Line], rams: &mut [u32], lanes: usize) {
                    super::kernel::run(simd, tape, block, rams, lanes);
                }
                // SAFETY: `detect` found the features.
                unsafe { compiled(self, tape, block, rams, lanes) }
            }
        }
    };
}
#[cfg(target_arch = "x86_64")]
use features;
