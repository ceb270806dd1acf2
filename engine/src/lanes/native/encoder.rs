//! What the register allocator needs of an instruction set.

use crate::lanes::operation::{Arithmetic, Shift};
use crate::lanes::tape::Row;

/// A vector register, counted among those that the allocator may use.
pub(super) type Register = usize;

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Register(Register),
    Memory(Row),
}

/// Writes functions that take the address of a block.
pub(super) trait Encoder {
    fn bytes(&self) -> &[u8];

    fn registers(&self) -> usize;

    /// Whether [`Self::gate`] can do this table.
    fn has(&self, table: u8) -> bool;

    /// Whether an operand in memory, unlike a load, also reads the row after it.
    fn operand_spans_two_rows(&self) -> bool {
        false
    }

    /// Starts a function, and gives its place.
    fn begin(&mut self) -> usize;

    fn end(&mut self);

    fn load(&mut self, to: Register, from: Operand);

    fn store(&mut self, to: Row, from: Register);

    /// `to` becomes `table` of itself, `second` and `third`.
    fn gate(&mut self, table: u8, to: Register, second: Register, third: Operand);

    fn select(&mut self, to: Register, condition: Register, then: Operand, otherwise: Register);

    fn arithmetic(&mut self, operation: Arithmetic, to: Register, a: Register, b: Operand);

    fn shift(&mut self, shift: Shift, places: u8, to: Register, from: Register);

    /// Jumps if `row` has no bit in common with [`Row::ones`]. It may overwrite any register. The
    /// result is for [`Self::land`].
    fn jump_if_zero(&mut self, row: Row) -> usize;

    /// Makes a jump go to the next instruction.
    fn land(&mut self, jump: usize);
}
