//! Integer operations, for guards and bodies alike.

use crate::code::{self, a, b, c};
use crate::term::{self, GREATEST_INTEGER, INTEGER, LEAST_INTEGER, tag};
use crate::{Core, Fault, Memory, Running};

impl<M: Memory> Core<M> {
    /// `None` if the register holds something else, or is unbound and now waited for.
    #[inline(always)]
    pub(crate) fn integer(self, register: u32) -> Option<i32> {
        let mut term = self.register(register);
        if tag(term) != INTEGER {
            term = self.dereference(term);
            if tag(term) != INTEGER {
                self.wait_if_unbound(term);
                return None;
            }
        }
        Some(term::value(term))
    }

    #[inline(always)]
    pub(crate) fn compare(self, instruction: u32) -> Option<bool> {
        let (left, right) = (self.integer(a(instruction))?, self.integer(b(instruction))?);
        let order = if left < right {
            code::LESS
        } else if left == right {
            code::EQUAL
        } else {
            code::GREATER
        };
        Some(instruction >> 24 & order != 0)
    }

    /// Runs the instruction at `place`. Returns false if an operand is not an integer.
    #[inline(always)]
    pub(crate) fn calculate(self, instruction: u32, place: u32) -> Running<bool> {
        let Some(left) = self.integer(b(instruction)) else {
            return Ok(false);
        };
        let Some(right) = self.integer(c(instruction)) else {
            return Ok(false);
        };
        let fail = |fault| self.fail(fault, place, term::integer(left), term::integer(right));
        let result = match code::operation(instruction) {
            code::ADD => left + right,
            code::SUBTRACT => left - right,
            code::MULTIPLY => left.checked_mul(right).unwrap_or(i32::MAX),
            _ if right == 0 => return Err(fail(Fault::DivisionByZero)),
            code::DIVIDE => left.wrapping_div(right),
            _ => match left.wrapping_rem(right) {
                rest if rest != 0 && (rest < 0) != (right < 0) => rest + right,
                rest => rest,
            },
        };
        if !(LEAST_INTEGER..=GREATEST_INTEGER).contains(&result) {
            return Err(fail(Fault::Overflow));
        }
        self.set_register(a(instruction), term::integer(result));
        Ok(true)
    }
}
