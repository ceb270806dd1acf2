//! The program that advances one block of instances.

use super::slot::{Size, Slot};
use ocube_netlist::ir::BinaryOp;

/// What a step computes in every lane, from its operands `a`, `b` and `c` and its constants `k` and
/// `mask`. Operands have the step's size unless they are said to be bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Opcode {
    /// `c ? a : b`, with a bit `c`. With constant operands this is also every gate on bits.
    Select,
    /// `c ? (a + k) & mask : b`, with a bit `c`.
    Count,
    /// `c ? a | k : a`, with a bit `c`.
    Deposit,
    /// `(a >> k) & mask`
    Extract,
    /// `a | b << k`
    Insert,
    And,
    Or,
    Xor,
    /// `(a + b) & mask`
    Add,
    /// `(a - b) & mask`
    Sub,
    /// The bit `a & mask == k`.
    Match,
    /// The bit `a == b`.
    Equal,
    /// The bit `a < b`.
    Less,
    /// `a`, from lanes of the given size.
    Resize(Size),
    /// `op(a, b) & mask` on 32-bit lanes, for what is too rare to have vector code of its own.
    Other(BinaryOp),
    /// Reads, then writes, the RAM whose ports are number `k`.
    Ram,
}

impl Opcode {
    /// Whether the result may overwrite an operand.
    pub fn works_in_place(self) -> bool {
        !matches!(self, Self::Resize(_) | Self::Other(_))
    }
}

/// `to`, `a`, `b` and `c` are byte offsets in the block.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Step {
    pub to: u32,
    pub a: u32,
    pub b: u32,
    pub c: u32,
    pub k: u32,
    pub mask: u32,
}

/// Steps of one sort, which are decoded once.
#[derive(Debug)]
pub(super) struct Run {
    pub opcode: Opcode,
    pub size: Size,
    pub steps: usize,
}

#[derive(Debug)]
pub(super) struct RamPorts {
    /// Where this RAM starts among the words of one instance.
    pub first_word: usize,
    pub address_mask: u32,
    pub read: Slot,
    pub read_address: Slot,
    pub read_data: Slot,
    pub write: Slot,
    pub write_address: Slot,
    pub write_data: Slot,
}

/// Only the scheduler makes tapes. Every offset in one is a slot of the right size that its
/// allocator gave out, which the kernel relies on.
#[derive(Debug, Default)]
pub(super) struct Tape {
    pub runs: Vec<Run>,
    pub steps: Vec<Step>,
    pub rams: Vec<RamPorts>,
    /// Slots that must hold a value in every lane before the tape runs.
    pub constants: Vec<(Slot, u32)>,
    /// The size of block that it needs.
    pub block_bytes: usize,
}
