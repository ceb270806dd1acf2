//! Turns x86-64 vector instructions into their shortest bytes, after Intel's manual, volume 2.

use super::windows::{self, WINDOW_BYTES};
use crate::lanes::native::Target;
use crate::lanes::native::encoder::{Operand, Register};

/// A prefix (1 is 66, 2 is F3), a map (1 is 0F, 2 is 0F38, 3 is 0F3A) and a byte.
#[derive(Clone, Copy)]
pub(super) struct Opcode(pub u8, pub u8, pub u8);

pub(super) const TERNARY_LOGIC: Opcode = Opcode(1, 3, 0x25);

/// The block's address arrives in `rdi`.
const BLOCK: u8 = 7;

/// Registers that point into the block, so that a displacement takes one byte; fetching the code is
/// much of its cost. With AVX-512 each stays amid 256 rows, and with AVX2 they
/// move between [`windows`].
pub(super) const BASES: [u8; 8] = [0, 1, 2, 6, 3, 5, 8, 9];

/// The mode, register and displacement of an operand.
type Address = (u8, u8, i32);

struct Instruction {
    opcode: Opcode,
    first: Register,
    second: Register,
    third: Operand,
    immediate: Option<u8>,
}

pub(in crate::lanes::native) struct X86 {
    pub(super) bytes: Vec<u8>,
    /// Those since the last jump or landing, which are yet to be encoded.
    waiting: Vec<Instruction>,
    /// Or else AVX2.
    pub(super) is_avx512: bool,
    /// The 64-bit words in a row.
    pub(super) width: usize,
}

impl X86 {
    pub fn new(target: Target, width: usize) -> Self {
        Self {
            bytes: Vec::new(),
            waiting: Vec::new(),
            is_avx512: target == Target::Avx512,
            width,
        }
    }

    pub(super) fn instruction(
        &mut self,
        opcode: Opcode,
        first: Register,
        second: Register,
        third: Operand,
    ) {
        self.waiting.push(Instruction {
            opcode,
            first,
            second,
            third,
            immediate: None,
        });
    }

    /// Ends the last instruction.
    pub(super) fn immediate(&mut self, byte: u8) {
        self.waiting
            .last_mut()
            .expect("an instruction has begun")
            .immediate = Some(byte);
    }

    /// `lea base, [rdi + offset]`
    pub(super) fn point(&mut self, base: u8, offset: usize) {
        (self.bytes).extend([0x48 | base >> 3 << 2, 0x8d, 0x80 | (base & 7) << 3 | BLOCK]);
        self.bytes.extend((offset as u32).to_le_bytes());
    }

    pub(super) fn encode_waiting(&mut self) {
        let waiting = std::mem::take(&mut self.waiting);
        let offset_of = |it: &Instruction| match it.third {
            Operand::Memory(row) => Some(row.index() * size_of::<u64>()),
            Operand::Register(_) => None,
        };
        // A window holds too few longer rows to repay a move.
        let bases = if self.is_avx512 || self.width > 2 {
            0
        } else {
            BASES.len()
        };
        let offsets = Vec::from_iter(waiting.iter().filter_map(offset_of));
        let mut reaches = windows::plan(&offsets, bases).into_iter();
        for instruction in &waiting {
            let reached = offset_of(instruction).and_then(|it| Some((it, reaches.next()??)));
            let address = match reached {
                None => self.address(instruction.third),
                Some((offset, reach)) => {
                    let middle = offset / WINDOW_BYTES * WINDOW_BYTES + WINDOW_BYTES / 2;
                    if reach.moves {
                        self.point(BASES[reach.register], middle);
                    }
                    (1, BASES[reach.register], offset as i32 - middle as i32)
                }
            };
            self.encode(instruction, address);
        }
    }

    /// SSE's form of logic on two low registers, one of which takes the result.
    fn short_form(&self, instruction: &Instruction) -> Option<[u8; 3]> {
        let &Instruction {
            opcode,
            first,
            second,
            third: Operand::Register(third),
            ..
        } = instruction
        else {
            return None;
        };
        let (code, commutes) = match opcode.2 {
            0xdb => (0x54, true),
            0xdf => (0x55, false),
            0xeb => (0x56, true),
            0xef => (0x57, true),
            _ => return None,
        };
        let other = match () {
            () if first == second => third,
            () if first == third && commutes => second,
            () => return None,
        };
        (!self.is_avx512 && self.width <= 2 && first | other < 8).then_some([
            0x0f,
            code,
            (0xc0 | first << 3 | other) as u8,
        ])
    }

    fn encode(&mut self, instruction: &Instruction, (mode, last, displacement): Address) {
        let Opcode(prefix, map, code) = instruction.opcode;
        let (first, second) = (instruction.first as u8, instruction.second as u8);
        if let Some(short) = self.short_form(instruction) {
            return self.bytes.extend(short);
        }
        let length = self.width.max(2).ilog2() as u8 - 1;
        let not = |register: u8, bit: u8| !register >> bit & 1;
        let extensions = not(first, 3) << 7 | not(last, 4) << 6 | not(last, 3) << 5 | map;
        let operands = (!second & 15) << 3 | prefix;
        match self.is_avx512 {
            true => {
                // A row of one word is repeated to fill the shortest vector.
                let repeats = self.width == 1 && code == TERNARY_LOGIC.2 && mode != 3;
                self.bytes.extend([
                    0x62,
                    extensions | not(first, 4) << 4,
                    0x84 | operands,
                    length << 5 | u8::from(repeats) << 4 | not(second, 4) << 3,
                ]);
            }
            // The short form, which implies the first map and a low `last`.
            false if extensions & 0x7f == 0x61 => {
                (self.bytes).extend([0xc5, extensions & 0x80 | operands | length << 2])
            }
            false => (self.bytes).extend([0xc4, extensions, operands | length << 2]),
        }
        (self.bytes).extend([code, mode << 6 | (first & 7) << 3 | last & 7]);
        let displacement_bytes = [0, 1, 4, 0][usize::from(mode)];
        (self.bytes).extend(&displacement.to_le_bytes()[..displacement_bytes]);
        self.bytes.extend(instruction.immediate);
    }

    fn address(&self, operand: Operand) -> Address {
        let row = match operand {
            Operand::Register(register) => return (3, register as u8, 0),
            Operand::Memory(row) => row.index(),
        };
        let number = row / self.width;
        // Only AVX-512 scales a short displacement by the size of a row.
        match BASES.get(number / 256) {
            Some(&base) if self.is_avx512 => (1, base, (number % 256) as i32 - 128),
            _ => {
                let bytes = i32::try_from(row * size_of::<u64>());
                (2, BLOCK, bytes.expect("a block's rows are far smaller"))
            }
        }
    }
}
