//! The instruction sets that the lanes can use.

#![allow(
    unsafe_code,
    reason = "it calls code that is compiled for features which it has found"
)]

use super::native;
use crate::Error;

/// Defines the proof that this processor has some features.
macro_rules! features {
    ($name:ident: $($feature:tt),+) => {
        #[cfg(target_arch = "x86_64")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        struct $name(());

        #[cfg(target_arch = "x86_64")]
        impl $name {
            fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
            }

            #[inline(always)]
            fn within(self, work: impl FnOnce()) {
                $(#[target_feature(enable = $feature)])+
                fn compiled(work: impl FnOnce()) {
                    work();
                }
                // SAFETY: `detect` found the features.
                unsafe { compiled(work) }
            }
        }
    };
}

features!(Avx512: "avx2", "avx512f", "avx512bw", "avx512dq", "avx512vl", "bmi1", "bmi2", "popcnt");
features!(Avx2: "avx2", "bmi1", "bmi2", "popcnt");

/// Every 64-bit Arm has it, but new code can be made safely only on these systems.
const HAS_NEON: bool = cfg!(all(
    target_arch = "aarch64",
    any(target_os = "linux", target_os = "macos")
));

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstructionSet(Offered);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Offered {
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    Neon,
    Portable,
}

impl InstructionSet {
    /// Fastest first.
    pub fn offered() -> Vec<Self> {
        let detected = [
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Offered::Avx512),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Offered::Avx2),
            HAS_NEON.then_some(Offered::Neon),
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
            Offered::Neon => "neon",
            Offered::Portable => "portable",
        }
    }

    /// Whatever of `work` is inlined is compiled for this set.
    #[inline(always)]
    pub(super) fn within(self, work: impl FnOnce()) {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Offered::Avx512(set) => set.within(work),
            #[cfg(target_arch = "x86_64")]
            Offered::Avx2(set) => set.within(work),
            Offered::Neon | Offered::Portable => work(),
        }
    }

    /// The machine code that this processor can run, if any.
    pub(super) fn target(self) -> Option<native::Target> {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Offered::Avx512(_) => Some(native::Target::Avx512),
            #[cfg(target_arch = "x86_64")]
            Offered::Avx2(_) => Some(native::Target::Avx2),
            Offered::Neon => Some(native::Target::Neon),
            Offered::Portable => None,
        }
    }
}
