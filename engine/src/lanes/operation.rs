//! What a step of a tape can do to rows.

use super::table::{INPUTS, compose, depends_on};

/// All but a gate take a row as lanes of 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    /// The truth table of each bit.
    Gate(u8),
    /// The second input where the first is all ones, and the third where it is zero.
    Select,
    Arithmetic(Arithmetic),
    /// Of the first input, by 1 to 31 places.
    Shift(Shift, u8),
}

/// A comparison gives all ones or zero, and a shift by 32 or more gives zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Equal,
    SignedGreater,
    ShiftLeft,
    ShiftRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shift {
    Left,
    Right,
    SignedRight,
}

impl Operation {
    pub const COPY: Self = Self::Gate(INPUTS[0]);
    pub const AND: Self = Self::Gate(INPUTS[0] & INPUTS[1]);
    pub const OR: Self = Self::Gate(INPUTS[0] | INPUTS[1]);
    pub const XOR: Self = Self::Gate(INPUTS[0] ^ INPUTS[1]);

    /// The second input without the bits of the first.
    pub const AND_NOT: Self = Self::Gate(!INPUTS[0] & INPUTS[1]);

    pub fn reads(self, input: usize) -> bool {
        match self {
            Self::Gate(table) => depends_on(table, input),
            Self::Select => true,
            Self::Arithmetic(_) => input < 2,
            Self::Shift(..) => input == 0,
        }
    }

    #[inline(always)]
    pub fn apply(self, [a, b, c]: [u32; 3]) -> u32 {
        let all = |holds: bool| 0u32.wrapping_sub(holds.into());
        match self {
            Self::Gate(table) => {
                let [a, b, c] = [a, b, c].map(u32::to_le_bytes);
                u32::from_le_bytes(std::array::from_fn(|it| {
                    compose(table, [a[it], b[it], c[it]])
                }))
            }
            Self::Select => a & b | !a & c,
            Self::Arithmetic(Arithmetic::Add) => a.wrapping_add(b),
            Self::Arithmetic(Arithmetic::Subtract) => a.wrapping_sub(b),
            Self::Arithmetic(Arithmetic::Multiply) => a.wrapping_mul(b),
            Self::Arithmetic(Arithmetic::Equal) => all(a == b),
            Self::Arithmetic(Arithmetic::SignedGreater) => all(a.cast_signed() > b.cast_signed()),
            Self::Arithmetic(Arithmetic::ShiftLeft) => a.unbounded_shl(b),
            Self::Arithmetic(Arithmetic::ShiftRight) => a.unbounded_shr(b),
            Self::Shift(Shift::Left, places) => a << places,
            Self::Shift(Shift::Right, places) => a >> places,
            Self::Shift(Shift::SignedRight, places) => (a.cast_signed() >> places).cast_unsigned(),
        }
    }
}
