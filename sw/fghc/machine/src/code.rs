//! The bytecode. An instruction's first word holds the operation and the bytes `a`, `b` and `c`,
//! which are registers unless stated. A goal's arguments are in the first registers.
//!
//! A clause starts with the address of the clause to try next. A test that fails, or that meets an
//! unbound variable, goes there. Tests change neither the arguments nor the heap.

/// Tests that `a` is a list, and puts its head and tail in `b` and the register after.
pub const GET_LIST: u32 = 0;
/// Tests that `a` has the functor in the next word, and puts its `c` arguments in `b` onwards.
pub const GET_STRUCTURE: u32 = 1;
/// Tests that `a` is the atom or integer in the next word.
pub const GET_CONSTANT: u32 = 2;
pub const IS_INTEGER: u32 = 3;
pub const IS_ATOM: u32 = 4;
pub const IS_BOUND: u32 = 5;
/// Tests that `a` and `b` are equal terms.
pub const SAME: u32 = 6;
/// Tests that the order of the integers `a` and `b` is in the set `c`.
pub const COMPARE: u32 = 7;
pub const LESS: u32 = 1;
pub const EQUAL: u32 = 2;
pub const GREATER: u32 = 4;
/// Tests that no earlier clause is waiting.
pub const OTHERWISE: u32 = 8;
/// Makes the following tests fail to the clause in the next word, which starts with [`REFUTED`].
pub const NEGATE: u32 = 9;
/// Tests that the negated tests failed, and did not wait.
pub const REFUTED: u32 = 10;
/// Goes to the clause in the next word.
pub const ENTER: u32 = 11;
/// Ends a predicate: the goal is suspended, or fails if no clause is waiting.
pub const NO_CLAUSE: u32 = 12;

/// Counts `b` reductions. Each of the next `a` words is a [`pair`] of a register to dereference,
/// freeing what the MRB allows, and the words in the structure to free there, or 0.
pub const COMMIT: u32 = 13;
pub const BLACKEN: u32 = 14;
/// Puts the next word in `a`.
pub const PUT_CONSTANT: u32 = 15;
/// Puts a new variable in `a`, black if `c` is [`BLACK_VARIABLE`].
pub const PUT_VARIABLE: u32 = 16;
pub const BLACK_VARIABLE: u32 = 0x80;
/// Puts `[b|c]` in `a`.
pub const PUT_LIST: u32 = 17;
/// Puts a structure in `a`. A functor and `b` [`operand`]s follow.
pub const PUT_STRUCTURE: u32 = 18;
pub const UNIFY: u32 = 19;
/// Dereferences `a`, freeing what the MRB allows. Unless it is an integer, jumps to the next word's address.
pub const NEED_INTEGER: u32 = 20;
pub const JUMP: u32 = 21;

/// Puts `b + c` in `a`. Like the next four, it first tests that they are integers.
pub const ADD: u32 = 22;
pub const SUBTRACT: u32 = 23;
pub const MULTIPLY: u32 = 24;
pub const DIVIDE: u32 = 25;
pub const MODULO: u32 = 26;

/// Pushes a goal of `a` arguments. Its first clause's address and its [`operand`]s follow.
pub const SPAWN: u32 = 27;
/// Goes on with a goal of `a` arguments. Its first clause's address follows, and then `b`
/// [`pair`]s of registers, each to be copied from the first to the second.
pub const EXECUTE: u32 = 28;
/// Goes on with the newest goal on the stack.
pub const PROCEED: u32 = 29;
/// Tests that register 0 has no unbound variable, and prints it. Register 1 is the part still to check.
pub const PRINT: u32 = 30;

pub fn instruction(operation: u32, a: u32, b: u32, c: u32) -> u32 {
    operation | a << 8 | b << 16 | c << 24
}

pub fn operand(register: u32) -> u32 {
    4 * register
}

pub fn pair(first: u32, second: u32) -> u32 {
    (4 * first) << 16 | (4 * second)
}

/// The number of arguments of a `SPAWN` or `EXECUTE`.
pub fn arguments(instruction: u32) -> u32 {
    a(instruction) / 4
}

/// With five bits, a jump table has every value and needs no bounds check.
pub(crate) fn operation(instruction: u32) -> u32 {
    instruction & 31
}

// These give four times the field, which is an offset among the registers.

pub(crate) fn a(instruction: u32) -> u32 {
    instruction >> 6 & 0x3fc
}

pub(crate) fn b(instruction: u32) -> u32 {
    instruction >> 14 & 0x3fc
}

pub(crate) fn c(instruction: u32) -> u32 {
    instruction >> 22 & 0x3fc
}
