//! Turns a tape into x86-64 or 64-bit Arm code, with no compiler. Values stay in registers between
//! steps, which the interpreter cannot do.

#![allow(unsafe_code, reason = "it calls the code that it has made")]

mod arm;
mod encoder;
mod pairs;
mod registers;
#[cfg(test)]
mod tests;
mod x86;

use super::table::Costs;
use super::tape::Tape;
use encoder::Encoder;
use memmap2::{Mmap, MmapMut};

/// Only an [`InstructionSet`](super::InstructionSet) gives one, so the processor has it.
#[derive(Clone, Copy, PartialEq)]
#[allow(dead_code, reason = "no processor has them all")]
pub(super) enum Target {
    Avx512,
    Avx2,
    Neon,
}

impl Target {
    /// The 64-bit words in its longest vector.
    pub fn widest(self) -> usize {
        match self {
            Self::Avx512 => 8,
            Self::Avx2 => 4,
            Self::Neon => 2,
        }
    }

    /// The instructions that a gate of each table takes.
    pub fn costs(self) -> Costs {
        let encoder = self.encoder(1);
        std::array::from_fn(|table| match self {
            Self::Avx512 => 1,
            _ => pairs::steps(table as u8, |it| encoder.has(it)),
        })
    }

    fn encoder(self, width: usize) -> Box<dyn Encoder> {
        match self {
            Self::Neon => Box::new(arm::Arm::new(width)),
            _ => Box::new(x86::X86::new(self, width)),
        }
    }

    /// AVX-512 compares into masks of its own, and a few words would not fill its vectors.
    pub fn for_words(self) -> Self {
        if self == Self::Avx512 {
            Self::Avx2
        } else {
            self
        }
    }
}

#[cfg(target_arch = "x86_64")]
type Stage = unsafe extern "sysv64" fn(*mut u64);
#[cfg(not(target_arch = "x86_64"))]
type Stage = unsafe extern "C" fn(*mut u64);

pub(super) struct Code {
    memory: Mmap,
    /// Where the function of each stage starts.
    entries: Vec<usize>,
    /// The 64-bit words of a block that it may touch.
    pub length: usize,
}

impl Code {
    /// There is none if the system allows no new code.
    pub fn new(tape: &Tape, target: Target) -> Option<Self> {
        let mut encoder = target.encoder(tape.width);
        let in_pairs =
            (target != Target::Avx512).then(|| pairs::in_pairs(tape, |it| encoder.has(it)));
        let tape = in_pairs.as_ref().unwrap_or(tape);
        tape.check(tape.rows());
        let entries = registers::allocate(tape, &mut *encoder);
        let mut memory = MmapMut::map_anon(encoder.bytes().len()).ok()?;
        memory.copy_from_slice(encoder.bytes());
        let memory = memory.make_exec().ok()?;
        forget_old_instructions(&memory);
        Some(Self {
            memory,
            entries,
            // AVX2 reads a row of one word with its neighbour.
            length: tape.end.index() + 1,
        })
    }

    #[inline(always)]
    pub fn run(&self, stage: usize, block: &mut [u64]) {
        assert!(self.length <= block.len());
        // SAFETY: an entry is a function of this type for this processor. It touches only rows that
        // were checked to lie within `length`, and only registers that its caller must save.
        unsafe {
            let function: Stage = std::mem::transmute(self.memory[self.entries[stage]..].as_ptr());
            function(block.as_mut_ptr());
        }
    }
}

/// On Arm, the cache of instructions does not see what is written as data.
#[allow(unused_variables, reason = "other processors need nothing")]
fn forget_old_instructions(code: &[u8]) {
    #[cfg(all(target_arch = "aarch64", target_os = "linux"))]
    {
        unsafe extern "C" {
            fn __clear_cache(start: *const u8, end: *const u8);
        }
        // SAFETY: the range is mapped and readable.
        unsafe { __clear_cache(code.as_ptr(), code.as_ptr_range().end) }
    }
    #[cfg(all(target_arch = "aarch64", target_os = "macos"))]
    {
        unsafe extern "C" {
            fn sys_icache_invalidate(start: *const u8, length: usize);
        }
        // SAFETY: the range is mapped and readable.
        unsafe { sys_icache_invalidate(code.as_ptr(), code.len()) }
    }
}
