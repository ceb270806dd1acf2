//! The bytes of the few x86-64 instructions that a tape needs, after Intel's manual, volume 2.
//!
//! The assembler crates that know AVX-512 take longer to build than all of this crate.

use super::Target;
use super::encoder::{Encoder, Operand, Register};
use crate::lanes::operation::{Arithmetic, Shift};
use crate::lanes::table::INPUTS;
use crate::lanes::tape::Row;

/// A prefix (1 is 66, 2 is F3), a map (1 is 0F, 2 is 0F38, 3 is 0F3A) and a byte.
#[derive(Clone, Copy)]
struct Opcode(u8, u8, u8);

const LOAD: Opcode = Opcode(2, 1, 0x6f);
const STORE: Opcode = Opcode(2, 1, 0x7f);
const LOAD_WORD: Opcode = Opcode(2, 1, 0x7e);
const STORE_WORD: Opcode = Opcode(1, 1, 0xd6);
const TERNARY_LOGIC: Opcode = Opcode(1, 3, 0x25);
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

/// The block's address arrives in `rdi`.
const BLOCK: u8 = 7;

/// The other registers that need no saving. Each points amid 256 rows, which a one-byte displacement
/// then reaches; fetching the code is much of its cost.
const BASES: [u8; 8] = [0, 1, 2, 6, 8, 9, 10, 11];

pub(super) struct X86 {
    bytes: Vec<u8>,
    /// Or else AVX2.
    is_avx512: bool,
    /// The 64-bit words in a row.
    width: usize,
}

impl X86 {
    pub fn new(target: Target, width: usize) -> Self {
        Self {
            bytes: Vec::new(),
            is_avx512: target == Target::Avx512,
            width,
        }
    }

    fn instruction(&mut self, opcode: Opcode, first: Register, second: Register, third: Operand) {
        let Opcode(prefix, map, code) = opcode;
        let (first, second) = (first as u8, second as u8);
        let (mode, last, displacement) = self.address(third);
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
    }

    /// The mode, register and displacement of an operand.
    fn address(&self, operand: Operand) -> (u8, u8, i32) {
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

    fn begin(&mut self) -> usize {
        let entry = self.bytes.len();
        for (index, base) in BASES.into_iter().enumerate() {
            // lea base, [rdi + middle]
            let middle = (256 * index + 128) * self.width * size_of::<u64>();
            (self.bytes).extend([0x48 | base >> 3 << 2, 0x8d, 0x80 | (base & 7) << 3 | BLOCK]);
            self.bytes.extend((middle as u32).to_le_bytes());
        }
        entry
    }

    fn end(&mut self) {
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
            return self.bytes.push(table);
        }
        let known = PAIR_LOGIC.iter().find(|known| known.0 == table);
        self.instruction(known.expect("the tape is in pairs").1, to, second, third);
    }

    fn select(&mut self, to: Register, condition: Register, then: Operand, otherwise: Register) {
        assert!(!self.is_avx512, "words are computed with AVX2");
        self.instruction(BLEND, to, otherwise, then);
        self.bytes.push((condition as u8) << 4);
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
        self.bytes.push(places);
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
                // kortestw k1, k1
                self.bytes.extend([0xc5, 0xf8, 0x98, 0xc9]);
            }
            false => self.instruction(TEST, 0, 0, ones),
        }
        // jz
        self.bytes.extend([0x0f, 0x84, 0, 0, 0, 0]);
        self.bytes.len()
    }

    fn land(&mut self, jump: usize) {
        let distance = (self.bytes.len() - jump) as u32;
        self.bytes[jump - 4..jump].copy_from_slice(&distance.to_le_bytes());
    }
}
