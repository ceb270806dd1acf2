//! Turns a tape into x86-64 code, with no compiler. Values stay in registers between steps, which
//! the interpreter cannot do.

#![allow(unsafe_code, reason = "it calls the code that it has made")]
#![cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "no target"))]

mod encode;
mod pairs;
mod registers;

use super::tape::Tape;
use encode::Encoder;
use memmap2::{Mmap, MmapMut};

/// Only an [`InstructionSet`](super::InstructionSet) gives one, so the processor has it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Avx512,
    Avx2,
}

impl Target {
    /// The 64-bit words in its longest vector.
    pub fn widest(self) -> usize {
        match self {
            Self::Avx512 => 8,
            Self::Avx2 => 4,
        }
    }
}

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
        let in_pairs = (target == Target::Avx2).then(|| pairs::in_pairs(tape));
        let tape = in_pairs.as_ref().unwrap_or(tape);
        let mut encoder = Encoder::new(target, tape.width);
        let entries = registers::allocate(tape, &mut encoder);
        let mut memory = MmapMut::map_anon(encoder.bytes.len()).ok()?;
        memory.copy_from_slice(&encoder.bytes);
        Some(Self {
            memory: memory.make_exec().ok()?,
            entries,
            // AVX2 reads a row of one word with its neighbour.
            length: tape.end.index() + 1,
        })
    }

    #[inline(always)]
    pub fn run(&self, stage: usize, block: &mut [u64]) {
        assert!(self.length <= block.len());
        #[cfg(target_arch = "x86_64")]
        // SAFETY: an entry is a function of this type for this processor. It touches only the first
        // `length` words of the block, and only registers that its caller must save.
        unsafe {
            let entry = self.memory[self.entries[stage]..].as_ptr();
            let function: unsafe extern "sysv64" fn(*mut u64) = std::mem::transmute(entry);
            function(block.as_mut_ptr());
        }
        #[cfg(not(target_arch = "x86_64"))]
        unreachable!("there is no code for stage {stage} on this processor");
    }
}
