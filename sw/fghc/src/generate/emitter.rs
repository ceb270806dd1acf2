//! What a clause's guard and body share: its registers, and arithmetic.

use super::{Code, Origin, Role};
use crate::syntax::{Checked, Clause, Error, Form, Indicator, Operator, Span, Term};
use ocube_fghc_machine::layout::MOST_REGISTERS;
use ocube_fghc_machine::{code, term};

pub type Register = u32;

/// Finds the register of a variable in an expression.
pub type Lookup<'a> = &'a dyn Fn(&str) -> Register;

pub struct Emitter<'a> {
    pub code: &'a mut Code,
    /// Registers are taken and given back like a stack. This is the first free one.
    pub registers: Register,
    /// The clause that ends every predicate.
    pub no_clause: u32,
    predicate: Indicator,
    head: Span,
}

impl<'a> Emitter<'a> {
    pub fn new(code: &'a mut Code, clause: &Clause, no_clause: u32) -> Self {
        Self {
            code,
            registers: 0,
            no_clause,
            predicate: clause.head.indicator(),
            head: clause.head.span.clone(),
        }
    }

    /// Returns the first of `count` new registers.
    pub fn take(&mut self, count: usize) -> Checked<Register> {
        let first = self.registers;
        self.registers += count as u32;
        if self.registers > MOST_REGISTERS {
            return Err(Error::new(
                &self.head,
                format!("a clause may hold {MOST_REGISTERS} variables and parts of terms at once"),
                "this one needs more; move some of its work to another predicate",
            ));
        }
        Ok(first)
    }

    /// Notes where the next instruction comes from.
    pub fn blame(&mut self, span: &Span, role: Role) {
        let origin = Origin {
            span: span.clone(),
            within: self.predicate.clone(),
            role,
        };
        self.code.origins.insert(self.code.here(), origin);
    }

    /// Its word, if it is an integer or an atom.
    pub fn constant(&mut self, term: &Term) -> Option<u32> {
        match &term.form {
            Form::Integer(value) => Some(term::integer(*value)),
            Form::Structure(name, arguments) if arguments.is_empty() => Some(self.code.atom(name)),
            _ => None,
        }
    }

    pub fn put_constant(&mut self, to: Register, word: u32) {
        self.code.emit(code::PUT_CONSTANT, [to, 0, 0]);
        self.code.word(word);
    }

    /// Returns a register with the expression's value, which for a variable is not yet dereferenced.
    pub fn operand(&mut self, expression: &Term, lookup: Lookup) -> Checked<Register> {
        if let Form::Variable(name) = &expression.form {
            return Ok(lookup(name));
        }
        let to = self.take(1)?;
        self.evaluate(expression, to, lookup)?;
        Ok(to)
    }

    pub fn evaluate(&mut self, expression: &Term, to: Register, lookup: Lookup) -> Checked {
        let mark = self.registers;
        match &expression.form {
            Form::Integer(value) => self.put_constant(to, term::integer(*value)),
            Form::Operation(operator, operands) => {
                let left = self.operand(&operands[0], lookup)?;
                let right = self.operand(&operands[1], lookup)?;
                let operation = match operator {
                    Operator::Add => code::ADD,
                    Operator::Subtract => code::SUBTRACT,
                    Operator::Multiply => code::MULTIPLY,
                    Operator::Divide => code::DIVIDE,
                    Operator::Modulo => code::MODULO,
                };
                self.blame(&expression.span, Role::Operation);
                self.code.emit(operation, [to, left, right]);
            }
            _ => {
                let variable = self.operand(expression, lookup)?;
                self.put_constant(to, term::integer(0));
                self.code.emit(code::ADD, [to, to, variable]);
            }
        }
        self.registers = mark;
        Ok(())
    }
}
