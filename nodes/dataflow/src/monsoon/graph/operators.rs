//! The operations that a line can name, with the kinds of their operands and results.

use crate::monsoon::code::Opcode;

/// What is known of a value. Memory, calls and parameters give `Any`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Integer,
    Float,
    Any,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Unary,
    Binary,
    /// Its opcode takes the operands the other way round.
    Mirrored,
    /// An address, and optionally an index.
    Fetch,
    /// Likewise, and then a value.
    Store,
    /// It faults unless the first is from 0 to below the second.
    Check,
    /// An entry and two arguments.
    Call,
}

#[derive(Clone, Copy)]
pub struct Operator {
    pub name: &'static str,
    pub opcode: Opcode,
    pub form: Form,
    /// Of its operands, but for a value that it stores.
    pub takes: Kind,
    pub gives: Kind,
}

const fn operator(
    name: &'static str,
    opcode: Opcode,
    form: Form,
    takes: Kind,
    gives: Kind,
) -> Operator {
    Operator {
        name,
        opcode,
        form,
        takes,
        gives,
    }
}

#[rustfmt::skip]
pub const OPERATORS: &[Operator] = {
    use {Form::*, Kind::*};
    &[
        operator("copy", Opcode::Copy, Unary, Any, Any),
        operator("gate", Opcode::Copy, Binary, Any, Any),
        operator("add", Opcode::Add, Binary, Integer, Integer),
        operator("sub", Opcode::Subtract, Binary, Integer, Integer),
        operator("mul", Opcode::Multiply, Binary, Integer, Integer),
        operator("div", Opcode::Divide, Binary, Integer, Integer),
        operator("rem", Opcode::Remainder, Binary, Integer, Integer),
        operator("and", Opcode::And, Binary, Any, Any),
        operator("or", Opcode::Or, Binary, Any, Any),
        operator("xor", Opcode::Xor, Binary, Any, Any),
        operator("shl", Opcode::ShiftLeft, Binary, Any, Any),
        operator("shr", Opcode::ShiftRight, Binary, Any, Any),
        operator("lt", Opcode::Less, Binary, Integer, Integer),
        operator("le", Opcode::AtMost, Binary, Integer, Integer),
        operator("gt", Opcode::Less, Mirrored, Integer, Integer),
        operator("ge", Opcode::AtMost, Mirrored, Integer, Integer),
        operator("eq", Opcode::Equal, Binary, Integer, Integer),
        operator("ne", Opcode::Unequal, Binary, Integer, Integer),
        operator("fadd", Opcode::FloatAdd, Binary, Float, Float),
        operator("fsub", Opcode::FloatSubtract, Binary, Float, Float),
        operator("fmul", Opcode::FloatMultiply, Binary, Float, Float),
        operator("fdiv", Opcode::FloatDivide, Binary, Float, Float),
        operator("flt", Opcode::FloatLess, Binary, Float, Integer),
        operator("fle", Opcode::FloatAtMost, Binary, Float, Integer),
        operator("fgt", Opcode::FloatLess, Mirrored, Float, Integer),
        operator("fge", Opcode::FloatAtMost, Mirrored, Float, Integer),
        operator("feq", Opcode::FloatEqual, Binary, Float, Integer),
        operator("fne", Opcode::FloatUnequal, Binary, Float, Integer),
        operator("float", Opcode::ToFloat, Unary, Integer, Float),
        operator("truncate", Opcode::Truncate, Unary, Float, Integer),
        operator("within", Opcode::Less, Check, Integer, Integer),
        operator("apply", Opcode::Send, Call, Any, Any),
        operator("allocate", Opcode::Allocate, Unary, Integer, Integer),
        operator("load", Opcode::Load, Fetch, Integer, Any),
        operator("read", Opcode::Read, Fetch, Integer, Any),
        operator("take", Opcode::Take, Fetch, Integer, Any),
        operator("clear", Opcode::Clear, Fetch, Integer, Any),
        operator("store", Opcode::Store, Store, Integer, Any),
        operator("write", Opcode::Write, Store, Integer, Any),
        operator("put", Opcode::Put, Store, Integer, Any),
    ]
};

impl Form {
    /// The least and the most operands, and what they are.
    pub fn operands(self) -> (usize, usize, &'static str) {
        match self {
            Self::Unary => (1, 1, "one value"),
            Self::Binary | Self::Mirrored | Self::Check => (2, 2, "two values"),
            Self::Call => (3, 3, "an entry and two arguments"),
            Self::Fetch => (1, 2, "an address, and optionally an index"),
            Self::Store => (2, 3, "an address, optionally an index, and a value"),
        }
    }
}

impl Opcode {
    /// It sends a request, whose reply goes to its first destination.
    pub fn has_reply(self) -> bool {
        use Opcode::*;
        matches!(
            self,
            Load | Clear | Read | Take | Store | Write | Put | Frame | LocalFrame
        )
    }

    /// Its result is 0 or 1.
    pub fn compares(self) -> bool {
        use Opcode::*;
        matches!(
            self,
            Less | AtMost | Equal | Unequal | FloatLess | FloatAtMost | FloatEqual | FloatUnequal
        )
    }
}
