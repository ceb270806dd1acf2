//! Monsoon's instructions, and a program of them.
//!
//! | Word | Bits 31 to 0 |
//! | --- | --- |
//! | control | slot (24), mode (2), opcode (6) |
//! | destinations | second (16), first (16) |
//! | literal | the literal |
//!
//! A destination is an instruction above a port, or 0 for none. A continuation is a node, a frame
//! and a destination.

use ocube_netlist::prelude::*;

/// Its instruction must fit a destination.
pub const MOST_INSTRUCTIONS: usize = 1 << 15;

codes! {
    /// An opcode's operands are `left` and `right`. Those from 0x20 on send the
    /// [operation](crate::memory::Operation) in their lowest four bits.
    Opcode, decoded by OpcodeDecoder from 6 bits;
    /// Gives `left`. With two tokens, it is a gate.
    Copy = 0x00 => is_copy,
    /// Writes its token into its slot, and passes it on.
    Keep = 0x01 => is_keep,
    /// Gives `left` to the first destination, or to the second if `right` is 0.
    Switch = 0x02 => is_switch,
    /// Likewise, but to the second if `left` is negative.
    Split = 0x03 => is_split,
    Add = 0x04 => is_add,
    Subtract = 0x05 => is_subtract,
    Multiply = 0x06 => is_multiply,
    Divide = 0x07 => is_divide,
    Remainder = 0x08 => is_remainder,
    And = 0x09 => is_and,
    Or = 0x0a => is_or,
    Xor = 0x0b => is_xor,
    ShiftLeft = 0x0c => is_shift_left,
    ShiftRight = 0x0d => is_shift_right,
    Less = 0x0e => is_less,
    AtMost = 0x0f => is_at_most,
    Equal = 0x10 => is_equal,
    Unequal = 0x11 => is_unequal,
    FloatAdd = 0x12 => is_float_add,
    FloatSubtract = 0x13 => is_float_subtract,
    FloatMultiply = 0x14 => is_float_multiply,
    FloatDivide = 0x15 => is_float_divide,
    FloatLess = 0x16 => is_float_less,
    FloatAtMost = 0x17 => is_float_at_most,
    FloatEqual = 0x18 => is_float_equal,
    FloatUnequal = 0x19 => is_float_unequal,
    ToFloat = 0x1a => is_to_float,
    Truncate = 0x1b => is_truncate,
    /// Gives the continuation of the destination `left` in this frame.
    Continuation = 0x1c => is_continuation,
    /// Gives the address of `left` fresh words.
    Allocate = 0x1d => is_allocate,
    /// Frees this frame.
    Free = 0x1e => is_free,
    Fault = 0x1f => is_fault,
    /// Sends `right` to the continuation `left` plus the second destination, and also to the first.
    Send = 0x20 => is_send,
    /// These four ask for the cell `left + right`.
    Load = 0x21 => is_load,
    Clear = 0x23 => is_clear,
    Read = 0x24 => is_read,
    Take = 0x26 => is_take,
    /// These three give `right` to the cell `left` plus the second destination.
    Store = 0x22 => is_store,
    Write = 0x25 => is_write,
    Put = 0x27 => is_put,
    /// Asks each node in turn for a frame, whose continuation is the reply.
    Frame = 0x28 => is_frame,
    LocalFrame = 0x38 => is_local_frame,
    /// Makes `left` the program's result, and passes it on.
    Finish = 0x3f => is_finish,
    ;
    steers = is_switch | is_split,
    passes = is_copy | is_keep,
    divides = is_divide | is_remainder,
    is_integer = is_add | is_subtract | is_multiply | divides | is_and | is_or | is_xor | is_shift_left
        | is_shift_right | is_less | is_at_most | is_equal | is_unequal,
    is_float_sum = is_float_add | is_float_subtract,
    compares_floats = is_float_less | is_float_at_most | is_float_equal | is_float_unequal,
    is_float = is_float_sum | is_float_multiply | is_float_divide | compares_floats | is_to_float | is_truncate,
    fetches = is_load | is_clear | is_read | is_take,
    stores = is_store | is_write | is_put,
    asks_for_frame = is_frame | is_local_frame,
}

/// The literal of a `Fault`.
#[derive(Clone, Copy)]
pub enum Cause {
    Reached,
    BoundBelowOne,
    /// Its token is the operand of `within`.
    Outside,
}

/// Where an instruction finds the operand that its token does not bring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Literal = 0,
    /// In the slot, where the first of two tokens waits.
    Pair = 1,
    /// In the slot, which keeps it.
    Kept = 2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Port {
    Left = 0,
    Right = 1,
}

pub fn destination(instruction: usize, port: Port) -> u32 {
    (instruction as u32) << 1 | port as u32
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub opcode: Opcode,
    pub mode: Mode,
    pub slot: u32,
    pub destinations: [u32; 2],
    pub literal: u32,
}

impl Instruction {
    /// It has no destinations yet.
    pub fn with_literal(opcode: Opcode, literal: u32) -> Self {
        Self {
            opcode,
            mode: Mode::Literal,
            slot: 0,
            destinations: [0; 2],
            literal,
        }
    }

    pub fn control_word(&self) -> u32 {
        self.slot << 8 | (self.mode as u32) << 6 | self.opcode as u32
    }

    pub fn destinations_word(&self) -> u32 {
        self.destinations[1] << 16 | self.destinations[0]
    }
}

/// What every node holds. It starts with a token for the left of instruction 1, in frame 0 of node 0.
#[derive(Debug)]
pub struct Code {
    pub instructions: Vec<Instruction>,
    /// Of every frame: a power of two.
    pub slots: u32,
}

impl Code {
    pub fn destination_bits(&self) -> u32 {
        crate::memory::address_bits(self.instructions.len() as u32) + 1
    }
}
