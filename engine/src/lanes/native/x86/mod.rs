//! The few x86-64 instructions that a tape needs.
//!
//! The assembler crates that know AVX-512 take longer to build than all of this crate.

mod assembler;
mod windows;

pub(super) use assembler::X86;

use super::encoder::{Encoder, Operand, Register};
use crate::lanes::operation::{Arithmetic, Shift};
use crate::lanes::table::INPUTS;
use crate::lanes::tape::Row;
use assembler::{BASES, Opcode, TERNARY_LOGIC};

const LOAD: Opcode = Opcode(2, 1, 0x6f);
const STORE: Opcode = Opcode(2, 1, 0x7f);
const LOAD_WORD: Opcode = Opcode(2, 1, 0x7e);
const STORE_WORD: Opcode = Opcode(1, 1, 0xd6);
const TEST_INTO_MASK: Opcode = Opcode(1, 2, 0x27);
const TEST: Opcode = Opcode(1, 2, 0x17);
const BLEND: Opcode = Opcode(1, 3, 0x4c);
const SHIFT: Opcode = Opcode(1, 1, 0x72);

const B: u8 = INPUTS[1];
const C: u8 = INPUTS[2];
const PAIR_LOGIC: [(u8, Opcode); 4] = [
    (B & C, Opcode(1, 1, 0xdb)),
    (!B & C, Opcode(1, 1, 0xdf)),
    (B | C, Opcode(1, 1, 0xeb)),
    (B ^ C, Opcode(1, 1, 0xef)),
];

/// Two of the [`BASES`] are the caller's.
const PUSH_RBX_AND_RBP: [u8; 2] = [0x53, 0x55];
const POP_RBP_AND_RBX: [u8; 2] = [0x5d, 0x5b];

impl Encoder for X86 {
    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn registers(&self) -> usize {
        if self.is_avx512 { 32 } else { 16 }
    }

    fn has(&self, table: u8) -> bool {
        self.is_avx512 || PAIR_LOGIC.iter().any(|known| known.0 == table)
    }

    fn operand_spans_two_rows(&self) -> bool {
        !self.is_avx512 && self.width == 1
    }

    fn begin(&mut self) -> usize {
        let entry = self.bytes.len();
        self.bytes.extend(PUSH_RBX_AND_RBP);
        let bases = if self.is_avx512 { &BASES[..] } else { &[] };
        for (index, &base) in bases.iter().enumerate() {
            self.point(base, (256 * index + 128) * self.width * size_of::<u64>());
        }
        entry
    }

    fn end(&mut self) {
        self.encode_waiting();
        self.bytes.extend(POP_RBP_AND_RBX);
        // vzeroupper; ret
        self.bytes.extend([0xc5, 0xf8, 0x77, 0xc3]);
    }

    fn load(&mut self, to: Register, from: Operand) {
        let is_word = self.width == 1 && matches!(from, Operand::Memory(_));
        self.instruction(if is_word { LOAD_WORD } else { LOAD }, to, 0, from);
    }

    fn store(&mut self, to: Row, from: Register) {
        let opcode = if self.width == 1 { STORE_WORD } else { STORE };
        self.instruction(opcode, from, 0, Operand::Memory(to));
    }

    fn gate(&mut self, table: u8, to: Register, second: Register, third: Operand) {
        if self.is_avx512 {
            self.instruction(TERNARY_LOGIC, to, second, third);
            return self.immediate(table);
        }
        let known = PAIR_LOGIC.iter().find(|known| known.0 == table);
        let opcode = known.expect("the tape is in pairs").1;
        match third {
            // The short form needs a low last register.
            Operand::Register(high @ 8..) if table != !B & C => {
                self.instruction(opcode, to, high, Operand::Register(second))
            }
            _ => self.instruction(opcode, to, second, third),
        }
    }

    fn select(&mut self, to: Register, condition: Register, then: Operand, otherwise: Register) {
        assert!(!self.is_avx512, "words are computed with AVX2");
        self.instruction(BLEND, to, otherwise, then);
        self.immediate((condition as u8) << 4);
    }

    fn arithmetic(&mut self, operation: Arithmetic, to: Register, a: Register, b: Operand) {
        assert!(!self.is_avx512, "words are computed with AVX2");
        let opcode = match operation {
            Arithmetic::Add => Opcode(1, 1, 0xfe),
            Arithmetic::Subtract => Opcode(1, 1, 0xfa),
            Arithmetic::Multiply => Opcode(1, 2, 0x40),
            Arithmetic::Equal => Opcode(1, 1, 0x76),
            Arithmetic::SignedGreater => Opcode(1, 1, 0x66),
            Arithmetic::ShiftLeft => Opcode(1, 2, 0x47),
            Arithmetic::ShiftRight => Opcode(1, 2, 0x45),
        };
        self.instruction(opcode, to, a, b);
    }

    fn shift(&mut self, shift: Shift, places: u8, to: Register, from: Register) {
        // It stands where the first register would.
        let direction = match shift {
            Shift::Left => 6,
            Shift::Right => 2,
            Shift::SignedRight => 4,
        };
        self.instruction(SHIFT, direction, to, Operand::Register(from));
        self.immediate(places);
    }

    fn jump_if_zero(&mut self, row: Row) -> usize {
        self.load(0, Operand::Memory(row));
        // Of a row of one word, the other is now zero.
        let ones = Operand::Memory(Row::ones(self.width));
        match self.is_avx512 {
            true => {
                // From memory, its displacement would be scaled by a whole vector.
                self.load(1, ones);
                self.instruction(TEST_INTO_MASK, 1, 0, Operand::Register(1));
            }
            false => self.instruction(TEST, 0, 0, ones),
        }
        self.encode_waiting();
        if self.is_avx512 {
            // kortestw k1, k1
            self.bytes.extend([0xc5, 0xf8, 0x98, 0xc9]);
        }
        // jz
        self.bytes.extend([0x0f, 0x84, 0, 0, 0, 0]);
        self.bytes.len()
    }

    fn land(&mut self, jump: usize) {
        self.encode_waiting();
        let distance = (self.bytes.len() - jump) as u32;
        self.bytes[jump - 4..jump].copy_from_slice(&distance.to_le_bytes());
    }
}
