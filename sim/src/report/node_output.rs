//! The final value of one output of a user's module.

use serde::Serialize;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum NodeOutput {
    /// Of a port of up to 64 bits, without a sign.
    Number(u64),
    /// Of a wider one: `0x` and its digits.
    Hexadecimal(String),
    /// The node is of another kind.
    Absent,
}

impl NodeOutput {
    /// `words` are of 32 bits, lowest first.
    pub(crate) fn of(words: Vec<u32>) -> Self {
        let highest_first = words.iter().rev();
        match words.len() {
            ..=2 => Self::Number(highest_first.fold(0, |high, &word| high << 32 | u64::from(word))),
            _ => Self::Hexadecimal(
                highest_first.fold("0x".into(), |high, word| format!("{high}{word:08x}")),
            ),
        }
    }
}

impl fmt::Display for NodeOutput {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Hexadecimal(digits) => digits.fmt(formatter),
            Self::Absent => "none".fmt(formatter),
        }
    }
}
