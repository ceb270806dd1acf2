//! The few 64-bit Arm instructions that a tape needs, after Arm's reference manual for the A profile.

use super::encoder::{Encoder, Operand, Register};
use crate::lanes::operation::{Arithmetic, Shift};
use crate::lanes::table::INPUTS;
use crate::lanes::tape::Row;

const A: u8 = INPUTS[0];
const B: u8 = INPUTS[1];
const C: u8 = INPUTS[2];

const AND: u32 = 0x4e20_1c00;
const OR: u32 = 0x4ea0_1c00;

/// `bsl`, `bit` and `bif`: the destination is the condition, the value where that is clear, or the other.
const SELECTS: [u32; 3] = [0x6e60_1c00, 0x6ea0_1c00, 0x6ee0_1c00];

/// With the destination as `A`.
const LOGIC: [(u8, u32); 7] = [
    (B & C, AND),
    (B & !C, 0x4e60_1c00),
    (B | C, OR),
    (B ^ C, 0x6e20_1c00),
    (A & B | !A & C, SELECTS[0]),
    (C & B | !C & A, SELECTS[1]),
    (C & A | !C & B, SELECTS[2]),
];

/// A store of `d` or `q` at an offset that is counted in rows, and at one that a register holds.
const STORE_AT_ROW: [u32; 2] = [0xfd00_0000, 0x3d80_0000];
const STORE_INDEXED: [u32; 2] = [0xfc20_6800, 0x3ca0_6800];

/// Makes a store a load.
const LOAD: u32 = 1 << 22;

/// The block's address arrives in `x0`. Each register up to this one reaches the next 4,096 rows.
const LAST_BASE: u32 = 8;
const ROWS_FOR_A_BASE: u32 = 1 << 12;

/// Two general registers and two vectors that hold nothing for long.
const SPARE: [u32; 2] = [9, 10];
const SPARE_VECTOR: u32 = 31;
const SPARE_DISTANCE: u32 = 30;

/// A function would have to save the vectors 8 to 15.
fn vector(register: Register) -> u32 {
    register as u32 + if register < 8 { 0 } else { 8 }
}

pub(super) struct Arm {
    bytes: Vec<u8>,
    /// The 64-bit words in a row: 1 or 2.
    width: u32,
}

impl Arm {
    pub fn new(width: usize) -> Self {
        assert!(width <= 2, "a vector has two words");
        let (bytes, width) = (Vec::new(), width as u32);
        Self { bytes, width }
    }

    fn emit(&mut self, instruction: u32) {
        self.bytes.extend(instruction.to_le_bytes());
    }

    fn compute(&mut self, opcode: u32, [to, first, second]: [u32; 3]) {
        self.emit(opcode | second << 16 | first << 5 | to);
    }

    /// The vector that holds it.
    fn fetch(&mut self, operand: Operand) -> u32 {
        match operand {
            Operand::Register(register) => vector(register),
            Operand::Memory(row) => {
                self.transfer(LOAD, SPARE_VECTOR, row);
                SPARE_VECTOR
            }
        }
    }

    /// `direction` is [`LOAD`] or zero.
    fn transfer(&mut self, direction: u32, vector: u32, row: Row) {
        let (size, number) = (self.width as usize - 1, row.0 / self.width);
        let (base, offset) = (number / ROWS_FOR_A_BASE, number % ROWS_FOR_A_BASE);
        if base <= LAST_BASE {
            return self.emit(STORE_AT_ROW[size] | direction | offset << 10 | base << 5 | vector);
        }
        let bytes = (row.0.checked_mul(8)).expect("a block's rows are far smaller");
        // movz, and movk with a shift of 16
        self.emit(0xd280_0000 | (bytes & 0xffff) << 5 | SPARE[0]);
        self.emit(0xf2a0_0000 | (bytes >> 16) << 5 | SPARE[0]);
        self.emit(STORE_INDEXED[size] | direction | SPARE[0] << 16 | vector);
    }
}

impl Encoder for Arm {
    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn registers(&self) -> usize {
        22
    }

    fn has(&self, table: u8) -> bool {
        LOGIC.iter().any(|known| known.0 == table)
    }

    fn begin(&mut self) -> usize {
        let entry = self.bytes.len();
        for base in 1..=LAST_BASE {
            // add base, x0, #bytes, where the immediate counts 4 KiB
            self.emit(0x9140_0000 | (base * self.width * 8) << 10 | base);
        }
        entry
    }

    fn end(&mut self) {
        // ret
        self.emit(0xd65f_03c0);
    }

    fn load(&mut self, to: Register, from: Operand) {
        match from {
            Operand::Memory(row) => self.transfer(LOAD, vector(to), row),
            Operand::Register(from) => self.compute(OR, [to, from, from].map(vector)),
        }
    }

    fn store(&mut self, to: Row, from: Register) {
        self.transfer(0, vector(from), to);
    }

    fn gate(&mut self, table: u8, to: Register, second: Register, third: Operand) {
        let third = self.fetch(third);
        let known = LOGIC.iter().find(|known| known.0 == table);
        let (_, opcode) = known.expect("the tape has only these gates");
        self.compute(*opcode, [vector(to), vector(second), third]);
    }

    fn select(&mut self, to: Register, condition: Register, then: Operand, otherwise: Register) {
        let ([to, condition, otherwise], then) =
            ([to, condition, otherwise].map(vector), self.fetch(then));
        if to == otherwise {
            return self.compute(SELECTS[1], [to, then, condition]);
        }
        if to == then {
            return self.compute(SELECTS[2], [to, otherwise, condition]);
        }
        if to != condition {
            self.compute(OR, [to, condition, condition]);
        }
        self.compute(SELECTS[0], [to, then, otherwise]);
    }

    fn arithmetic(&mut self, operation: Arithmetic, to: Register, a: Register, b: Operand) {
        let mut b = self.fetch(b);
        let opcode = match operation {
            Arithmetic::Add => 0x4ea0_8400,
            Arithmetic::Subtract => 0x6ea0_8400,
            Arithmetic::Multiply => 0x4ea0_9c00,
            Arithmetic::Equal => 0x6ea0_8c00,
            Arithmetic::SignedGreater => 0x4ea0_3400,
            Arithmetic::ShiftLeft | Arithmetic::ShiftRight => {
                // ushl looks only at a distance's low byte, and goes right if that is negative.
                // So: movi #32; umin; neg
                self.emit(0x4f01_0400 | SPARE_DISTANCE);
                self.compute(0x6ea0_6c00, [SPARE_DISTANCE, SPARE_DISTANCE, b]);
                if operation == Arithmetic::ShiftRight {
                    self.compute(0x6ea0_b800, [SPARE_DISTANCE, SPARE_DISTANCE, 0]);
                }
                b = SPARE_DISTANCE;
                0x6ea0_4400
            }
        };
        self.compute(opcode, [vector(to), vector(a), b]);
    }

    fn shift(&mut self, shift: Shift, places: u8, to: Register, from: Register) {
        let (opcode, distance) = match shift {
            Shift::Left => (0x4f00_5400, 32 + places),
            Shift::Right => (0x6f00_0400, 64 - places),
            Shift::SignedRight => (0x4f00_0400, 64 - places),
        };
        self.compute(opcode, [vector(to), vector(from), distance.into()]);
    }

    fn jump_if_zero(&mut self, row: Row) -> usize {
        let [low, high] = SPARE;
        // Loading one word clears the other.
        self.transfer(LOAD, SPARE_VECTOR, row);
        self.transfer(LOAD, SPARE_DISTANCE, Row::ones(self.width as usize));
        self.compute(AND, [SPARE_VECTOR, SPARE_VECTOR, SPARE_DISTANCE]);
        // umov of each word; orr; cbnz over the jump, which reaches further than cbz would; b
        self.emit(0x4e08_3c00 | SPARE_VECTOR << 5 | low);
        self.emit(0x4e18_3c00 | SPARE_VECTOR << 5 | high);
        self.emit(0xaa00_0000 | high << 16 | low << 5 | low);
        self.emit(0xb500_0000 | 2 << 5 | low);
        self.emit(0);
        self.bytes.len() - 4
    }

    fn land(&mut self, jump: usize) {
        let distance = (self.bytes.len() - jump) as u32 / 4;
        assert!(distance < 1 << 25, "a section is far shorter");
        self.bytes[jump..jump + 4].copy_from_slice(&(0x1400_0000 | distance).to_le_bytes());
    }
}
