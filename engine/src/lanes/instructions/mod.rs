//! The instruction sets that the lanes can use.

#[cfg(target_arch = "x86_64")]
mod x86;

use super::block::{Block, Edge};
use super::native;
use super::planes::Portable;
use super::tape::with_width;
use crate::Error;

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
    Avx512(x86::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    /// Its gates are native, and the rest is portable.
    Neon,
    Portable,
}

impl InstructionSet {
    /// Fastest first.
    pub fn offered() -> Vec<Self> {
        let detected = [
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Offered::Avx512),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Offered::Avx2),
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

    pub(super) fn clock(self, block: &mut Block, edge: Edge) {
        with_width!(edge.kind.program.tape, WIDTH => self.clock_rows::<WIDTH>(block, edge))
    }

    fn clock_rows<const WIDTH: usize>(self, block: &mut Block, edge: Edge) {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Offered::Avx512(set) => set.clock::<WIDTH>(block, edge),
            #[cfg(target_arch = "x86_64")]
            Offered::Avx2(set) => set.clock::<WIDTH>(block, edge),
            Offered::Neon | Offered::Portable => block.clock::<WIDTH>(Portable, edge),
        }
    }
}
