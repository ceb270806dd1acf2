//! The few 64-bit Arm instructions that a tape needs, after Arm's reference manual for the A profile.

use super::encoder::{Encoder, Operand, Register};
use crate::lanes::table::INPUTS;
use crate::lanes::tape::Row;

const A: u8 = INPUTS[0];
const B: u8 = INPUTS[1];
const C: u8 = INPUTS[2];

const OR: u32 = 0x4ea0_1c00;

/// With the destination as `A`. The last three are `bsl`, `bit` and `bif`.
const LOGIC: [(u8, u32); 7] = [
    (B & C, 0x4e20_1c00),
    (B & !C, 0x4e60_1c00),
    (B | C, OR),
    (B ^ C, 0x6e20_1c00),
    (A & B | !A & C, 0x6e60_1c00),
    (C & B | !C & A, 0x6ea0_1c00),
    (C & A | !C & B, 0x6ee0_1c00),
];

/// A store of `d` or `q` at an offset that is counted in rows, and at one that a register holds.
const STORE_AT_ROW: [u32; 2] = [0xfd00_0000, 0x3d80_0000];
const STORE_INDEXED: [u32; 2] = [0xfc20_6800, 0x3ca0_6800];

/// Makes a store a load.
const LOAD: u32 = 1 << 22;

/// The block's address arrives in `x0`. Each register up to this one reaches the next 4,096 rows.
const LAST_BASE: u32 = 8;
const ROWS_FOR_A_BASE: u32 = 1 << 12;

/// Two general registers and a vector that hold nothing for long.
const SPARE: [u32; 2] = [9, 10];
const SPARE_VECTOR: u32 = 31;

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
        23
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
            Operand::Register(from) => {
                self.emit(OR | vector(from) << 16 | vector(from) << 5 | vector(to))
            }
        }
    }

    fn store(&mut self, to: Row, from: Register) {
        self.transfer(0, vector(from), to);
    }

    fn gate(&mut self, table: u8, to: Register, second: Register, third: Operand) {
        let third = match third {
            Operand::Register(register) => vector(register),
            Operand::Memory(row) => {
                self.transfer(LOAD, SPARE_VECTOR, row);
                SPARE_VECTOR
            }
        };
        let known = LOGIC.iter().find(|known| known.0 == table);
        let (_, opcode) = known.expect("the tape has only these gates");
        self.emit(opcode | third << 16 | vector(second) << 5 | vector(to));
    }

    fn jump_if_zero(&mut self, row: Row) -> usize {
        let [low, high] = SPARE;
        // Loading one word clears the other.
        self.transfer(LOAD, SPARE_VECTOR, row);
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
