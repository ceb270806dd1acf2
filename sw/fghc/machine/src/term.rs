//! A term is one word: the multiple reference bit, 29 bits of address or integer, and a tag.
//!
//! | Tag | Points at |
//! | --- | --- |
//! | Variable | One word. Once bound, that is the value; until then, 0 or the first waiting record |
//! | List | The head and the tail |
//! | Structure | A functor and the arguments |
//!
//! An atom is a structure without arguments. It lies in the bytecode, followed by the length of
//! its name in bytes and then the name.

use crate::layout::CODE;

/// Set if there may be other references to what the term points at.
pub const BLACK: u32 = 1 << 31;

pub const VARIABLE: u32 = 0;
pub const LIST: u32 = 1;
pub const STRUCTURE: u32 = 2;
pub const INTEGER: u32 = 3;

/// A variable's cell holds this while nothing waits for it.
pub const UNBOUND: u32 = 0;
/// `[]` is every program's first atom.
pub const NIL: u32 = CODE | STRUCTURE;

pub const LEAST_INTEGER: i32 = -(1 << 28);
pub const GREATEST_INTEGER: i32 = (1 << 28) - 1;

pub fn tag(term: u32) -> u32 {
    term & 3
}

pub fn address(term: u32) -> u32 {
    term & !(BLACK | 3)
}

pub fn is_white(term: u32) -> bool {
    term & BLACK == 0
}

/// Whether they are the same word but for colour.
pub fn identical(left: u32, right: u32) -> bool {
    (left ^ right) << 1 == 0
}

pub fn integer(value: i32) -> u32 {
    (value as u32) << 3 >> 1 | INTEGER
}

pub fn value(integer: u32) -> i32 {
    (integer << 1) as i32 >> 3
}

/// It is tagged as an integer, so that the collector's scan passes over it.
pub fn functor(atom: u32, arity: u32) -> u32 {
    address(atom) << 5 | arity << 2 | INTEGER
}

pub fn arity(functor: u32) -> u32 {
    functor >> 2 & 31
}

/// The address of the atom that names it.
pub fn name(functor: u32) -> u32 {
    functor >> 7 << 2
}

/// Whether a variable's cell that holds `content` is unbound. Records lie below the `heap`.
pub fn is_unbound(content: u32, heap: u32) -> bool {
    tag(content) == VARIABLE && content < heap
}
