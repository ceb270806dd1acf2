//! A clause's body. Its unifications and assignments are done at once, in order. Its other goals
//! are pushed, last first, but for the first, which is run next.

mod assignment;

use super::Role;
use super::emitter::{Emitter, Register};
use crate::syntax::{Call, Checked, Form, Goal, Indicator, Relation, Span, Term};
use ocube_fghc_machine::code;
use std::collections::HashMap;

pub type Variables = HashMap<String, Variable>;

#[derive(Clone, Copy)]
pub struct Variable {
    pub register: Register,
    /// Whether the register is known to hold the integer itself.
    pub is_integer: bool,
    /// The colour of its cell, while it is new and that has not been made.
    pub unmade: Option<Colour>,
}

#[derive(Clone, Copy)]
pub enum Colour {
    White = 0,
    Black = code::BLACK_VARIABLE as isize,
}

/// One for each copy of a variable that the body makes. An expression takes one of each of its variables.
pub fn occurrences(body: &[Goal]) -> impl Iterator<Item = &str> {
    body.iter().flat_map(|goal| match goal {
        Goal::Call(call) => call.arguments.iter().flat_map(Term::variables).collect(),
        Goal::Relation(Relation::Assign, [target, value], _) => {
            [target.variables(), value.distinct_variables()].concat()
        }
        Goal::Relation(_, [left, right], _) => [left.variables(), right.variables()].concat(),
    })
}

struct Body<'a, 'b> {
    emitter: &'a mut Emitter<'b>,
    variables: Variables,
    calls: Vec<(u32, Indicator)>,
    heap_words: u32,
    records: u32,
}

/// Returns the words that must hold the addresses of predicates.
pub fn compile(
    emitter: &mut Emitter,
    goals: &[Goal],
    mut variables: Variables,
) -> Checked<Vec<(u32, Indicator)>> {
    let mut counts = HashMap::<_, usize>::new();
    occurrences(goals).for_each(|name| *counts.entry(name).or_default() += 1);
    for name in occurrences(goals) {
        if !variables.contains_key(name) {
            // Rules 1 and 2.
            let unmade = Some(if counts[name] > 2 {
                Colour::Black
            } else {
                Colour::White
            });
            variables.insert(
                name.into(),
                Variable {
                    register: emitter.take(1)?,
                    is_integer: false,
                    unmade,
                },
            );
        }
    }
    let mut body = Body {
        emitter,
        variables,
        calls: Vec::new(),
        heap_words: 0,
        records: 0,
    };
    let mark = body.emitter.registers;
    let mut calls = Vec::new();
    for goal in goals {
        match goal {
            Goal::Call(call) if call.is("true", 0) => {}
            Goal::Call(call) => calls.push(call),
            Goal::Relation(Relation::Assign, [target, value], span) => {
                body.assign(target, value, span)?
            }
            Goal::Relation(_, sides, span) => body.unify(sides, span)?,
        }
        body.emitter.registers = mark;
    }
    for call in calls.iter().skip(1).rev() {
        let arguments = body.arguments(call)?;
        let link = body.spawn(&arguments, &call.span, Role::Call(call.indicator()));
        body.calls.push((link, call.indicator()));
        body.emitter.registers = mark;
    }
    match calls.first() {
        Some(call) => body.execute(call)?,
        None => _ = body.emitter.code.emit(code::PROCEED, [0; 3]),
    }
    let needs = &mut body.emitter.code.needs;
    needs.heap_words = needs.heap_words.max(body.heap_words);
    needs.records = needs.records.max(body.records);
    Ok(body.calls)
}

impl Body<'_, '_> {
    fn put_variable(&mut self, to: Register, colour: Colour) {
        self.emitter
            .code
            .emit(code::PUT_VARIABLE, [to, 0, colour as u32]);
        self.heap_words += 1;
    }

    fn take_unmade(&mut self, name: &str) -> Option<Colour> {
        self.variables.get_mut(name)?.unmade.take()
    }

    fn variable(&mut self, name: &str) -> Register {
        let register = self.variables[name].register;
        if let Some(colour) = self.take_unmade(name) {
            self.put_variable(register, colour);
        }
        register
    }

    /// Returns the register that holds it, which is new unless it is a named variable.
    fn build(&mut self, term: &Term) -> Checked<Register> {
        if let Form::Variable(name) = &term.form {
            return Ok(self.variable(name));
        }
        let to = self.emitter.take(1)?;
        if let Some(word) = self.emitter.constant(term) {
            self.emitter.put_constant(to, word);
        } else if let Form::Structure(name, arguments) = &term.form {
            let registers = self.build_all(arguments)?;
            let code = &mut *self.emitter.code;
            let functor = code.functor(name, arguments.len());
            code.emit(code::PUT_STRUCTURE, [to, arguments.len() as u32, 0]);
            code.word(functor);
            code.words.extend(registers.into_iter().map(code::operand));
            self.heap_words += 1 + arguments.len() as u32;
        } else if let Form::List(elements, tail) = &term.form {
            let mut tail = self.build(tail)?;
            for element in elements.iter().rev() {
                let head = self.build(element)?;
                self.emitter.code.emit(code::PUT_LIST, [to, head, tail]);
                self.heap_words += 2;
                (tail, self.emitter.registers) = (to, to + 1);
            }
        } else {
            self.put_variable(to, Colour::White);
        }
        self.emitter.registers = to + 1;
        Ok(to)
    }

    fn build_all(&mut self, terms: &[Term]) -> Checked<Vec<Register>> {
        terms.iter().map(|term| self.build(term)).collect()
    }

    fn unify(&mut self, sides: &[Term; 2], span: &Span) -> Checked {
        let registers = self.build_all(sides)?;
        self.emit_unify(registers[0], registers[1], span);
        Ok(())
    }

    fn emit_unify(&mut self, left: Register, right: Register, span: &Span) {
        self.emitter.blame(span, Role::Operation);
        self.emitter.code.emit(code::UNIFY, [left, right, 0]);
    }

    fn arguments(&mut self, call: &Call) -> Checked<Vec<Register>> {
        let registers = self.build_all(&call.arguments)?;
        // `print` keeps its place in a second argument. It frees nothing, so the copy may be white.
        Ok(registers.repeat(if call.is("print", 1) { 2 } else { 1 }))
    }

    /// Emits a call's first two words, and returns the address of the second.
    fn call(&mut self, operation: u32, [arity, moves]: [usize; 2], span: &Span, role: Role) -> u32 {
        self.emitter.blame(span, role);
        let code = &mut *self.emitter.code;
        code.needs.arguments = code.needs.arguments.max(arity as u32);
        code.emit(operation, [arity as u32, moves as u32, 0]);
        code.word(0)
    }

    fn spawn(&mut self, arguments: &[Register], span: &Span, role: Role) -> u32 {
        let link = self.call(code::SPAWN, [arguments.len(), 0], span, role);
        self.emitter
            .code
            .words
            .extend(arguments.iter().map(|&it| code::operand(it)));
        self.records += 1;
        link
    }

    fn execute(&mut self, call: &Call) -> Checked {
        let arguments = self.arguments(call)?;
        self.emitter.registers = self.emitter.registers.max(arguments.len() as Register);
        let moves = moves(&arguments, self.emitter.take(1)?);
        let link = self.call(
            code::EXECUTE,
            [arguments.len(), moves.len()],
            &call.span,
            Role::Call(call.indicator()),
        );
        self.calls.push((link, call.indicator()));
        self.emitter
            .code
            .words
            .extend(moves.into_iter().map(|(from, to)| code::pair(from, to)));
        Ok(())
    }
}

/// Orders the copies that put `sources` in the first registers, so that none is overwritten while needed.
fn moves(sources: &[Register], spare: Register) -> Vec<(Register, Register)> {
    let mut pending = Vec::from_iter(
        sources
            .iter()
            .copied()
            .zip(0..)
            .filter(|(from, to)| from != to),
    );
    let mut ordered = Vec::new();
    while let Some(&(first, _)) = pending.first() {
        match pending
            .iter()
            .position(|&(_, to)| pending.iter().all(|&(from, _)| from != to))
        {
            Some(free) => ordered.push(pending.remove(free)),
            None => {
                // Only cycles are left.
                ordered.push((first, spare));
                pending[0].0 = spare;
            }
        }
    }
    ordered
}
