//! What can stop a program.

use crate::Id;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    CallOnNone,
    /// The subscript, and its bounds.
    Bounds(i32, i32, i32),
    /// An array's dimensions, and the subscripts that it was given.
    Dimensions(u32, u32),
    DivisionByZero,
    /// The object's class, and the one that was asked for.
    Qua(u16, u16),
    /// A class, and its virtual attribute that has no match.
    Unmatched(u16, u8),
    /// A root of a negative number, or a power that has no value.
    Domain,
    /// A real that no integer is near.
    Overflow,
    /// The object alone would outgrow a node.
    TooBig,
    /// An array that has bounds of its own was assigned one with others.
    OtherBounds,
    /// The bytes of a line, and their limit.
    LongLine(u32, u32),
    /// `OutFix` was asked for so many decimals.
    Decimals(i32),
    /// The target of a call has died with a processor.
    Lost(Id),
}

impl Fault {
    pub const WORDS: usize = 4;

    pub fn words(self) -> [u32; Self::WORDS] {
        match self {
            Self::CallOnNone => [0, 0, 0, 0],
            Self::Bounds(index, low, high) => [1, index as u32, low as u32, high as u32],
            Self::Dimensions(has, given) => [2, has, given, 0],
            Self::DivisionByZero => [3, 0, 0, 0],
            Self::Qua(class, wanted) => [4, class.into(), wanted.into(), 0],
            Self::Unmatched(class, attribute) => [5, class.into(), attribute.into(), 0],
            Self::Domain => [6, 0, 0, 0],
            Self::Overflow => [7, 0, 0, 0],
            Self::TooBig => [8, 0, 0, 0],
            Self::OtherBounds => [9, 0, 0, 0],
            Self::LongLine(bytes, most) => [10, bytes, most, 0],
            Self::Decimals(count) => [11, count as u32, 0, 0],
            Self::Lost(id) => [12, id.0, 0, 0],
        }
    }

    pub fn of([kind, first, second, third]: [u32; Self::WORDS]) -> Option<Self> {
        Some(match kind {
            0 => Self::CallOnNone,
            1 => Self::Bounds(first as i32, second as i32, third as i32),
            2 => Self::Dimensions(first, second),
            3 => Self::DivisionByZero,
            4 => Self::Qua(first as u16, second as u16),
            5 => Self::Unmatched(first as u16, second as u8),
            6 => Self::Domain,
            7 => Self::Overflow,
            8 => Self::TooBig,
            9 => Self::OtherBounds,
            10 => Self::LongLine(first, second),
            11 => Self::Decimals(first as i32),
            12 => Self::Lost(Id(first)),
            _ => return None,
        })
    }
}
