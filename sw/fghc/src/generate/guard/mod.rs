//! A clause's head and guard.

mod commit;

use super::Role;
use super::body::Variables;
use super::emitter::{Emitter, Register};
use crate::syntax::{Call, Checked, Clause, Error, Form, Goal, Relation, Span, Term};
use ocube_config::quoted;
use ocube_fghc_machine::code;
use std::collections::HashMap;

/// An argument, or a part of one. Its index is its register.
#[derive(Clone, Default)]
struct Part {
    parent: Option<usize>,
    /// Whether a test has dereferenced it.
    is_examined: bool,
    is_integer: bool,
    is_atomic: bool,
    shape: Option<Shape>,
    /// In the body.
    uses: usize,
}

#[derive(Clone, Copy)]
struct Shape {
    /// `None` for a list.
    functor: Option<u32>,
    first_argument: usize,
    words: u32,
}

struct Guard<'a, 'b> {
    emitter: &'a mut Emitter<'b>,
    parts: Vec<Part>,
    names: HashMap<&'a str, usize>,
    /// The words that must hold the address of the next clause.
    links: Vec<u32>,
    /// Within `\=`, a pattern names no new variable.
    is_negated: bool,
}

/// Returns the variables that the body may use, and the words that must point at the next clause.
pub fn compile(emitter: &mut Emitter, clause: &Clause) -> Checked<(Variables, Vec<u32>)> {
    let links = vec![emitter.code.word(0)];
    let mut guard = Guard {
        emitter,
        parts: Vec::new(),
        names: HashMap::new(),
        links,
        is_negated: false,
    };
    guard.new_parts(clause.head.arguments.len(), None)?;
    for (part, pattern) in clause.head.arguments.iter().enumerate() {
        guard.matches(part, pattern)?;
    }
    for goal in &clause.guard {
        match goal {
            Goal::Call(call) => guard.built_in(call)?,
            Goal::Relation(Relation::Compare(orders), sides, _) => guard.compare(*orders, sides)?,
            Goal::Relation(Relation::Differ, sides, span) => guard.differ(sides, span)?,
            Goal::Relation(_, sides, span) => guard.equal(sides, span)?,
        }
    }
    Ok((guard.commit(&clause.body), guard.links))
}

impl<'a> Guard<'a, '_> {
    fn new_parts(&mut self, count: usize, parent: Option<usize>) -> Checked<usize> {
        let first = self.emitter.take(count)? as usize;
        self.parts.resize(
            first + count,
            Part {
                parent,
                ..Part::default()
            },
        );
        Ok(first)
    }

    fn matches(&mut self, mut part: usize, pattern: &'a Term) -> Checked {
        if let Some(word) = self.emitter.constant(pattern) {
            self.emitter
                .code
                .emit(code::GET_CONSTANT, [part as Register, 0, 0]);
            self.emitter.code.word(word);
            self.learn(part, true, matches!(pattern.form, Form::Integer(_)));
            return Ok(());
        }
        match &pattern.form {
            Form::Variable(name) if !self.is_negated && !self.names.contains_key(name.as_str()) => {
                self.names.insert(name, part);
            }
            Form::Variable(_) => {
                let other = self.known(pattern)?;
                self.emitter.blame(&pattern.span, Role::Operation);
                self.emitter
                    .code
                    .emit(code::SAME, [other as Register, part as Register, 0]);
                self.learn(part, false, false);
                self.learn(other, false, false);
            }
            Form::Structure(name, arguments) => {
                let functor = self.emitter.code.functor(name, arguments.len());
                let first = self.take_apart(part, Some(functor), arguments.len())?;
                for (index, argument) in arguments.iter().enumerate() {
                    self.matches(first + index, argument)?;
                }
            }
            Form::List(elements, tail) => {
                for element in elements {
                    let head = self.take_apart(part, None, 2)?;
                    self.matches(head, element)?;
                    part = head + 1;
                }
                self.matches(part, tail)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn learn(&mut self, part: usize, is_atomic: bool, is_integer: bool) {
        let part = &mut self.parts[part];
        part.is_examined = true;
        part.is_atomic |= is_atomic;
        part.is_integer |= is_integer;
    }

    /// Returns the first argument's part. A second pattern shares the first's parts, so that uses add up.
    fn take_apart(&mut self, part: usize, functor: Option<u32>, arity: usize) -> Checked<usize> {
        if let Some(shape) = self.parts[part].shape.filter(|it| it.functor == functor) {
            return Ok(shape.first_argument);
        }
        let first_argument = self.new_parts(arity, Some(part))?;
        let operation = functor.map_or(code::GET_LIST, |_| code::GET_STRUCTURE);
        self.emitter
            .code
            .emit(operation, [part, first_argument, arity].map(|it| it as u32));
        self.emitter.code.words.extend(functor);
        let words = arity as u32 + u32::from(functor.is_some());
        self.parts[part].shape = Some(Shape {
            functor,
            first_argument,
            words,
        });
        self.learn(part, false, false);
        Ok(first_argument)
    }

    fn known(&self, term: &Term) -> Checked<usize> {
        let Form::Variable(name) = &term.form else {
            return Err(Error::new(
                &term.span,
                "this test takes a variable",
                "name one from the head",
            ));
        };
        self.names.get(name.as_str()).copied().ok_or_else(|| {
            let hint = match self.is_negated {
                true => "write `_` for a part that may be anything",
                false => "a guard can test only what the head or an earlier `=` has matched",
            };
            Error::new(
                &term.span,
                format!("{} has no value here", quoted(name)),
                hint,
            )
        })
    }

    fn built_in(&mut self, call: &Call) -> Checked {
        let operation = match call.name.as_str() {
            "true" => return Ok(()),
            "otherwise" => code::OTHERWISE,
            "integer" => code::IS_INTEGER,
            "atom" => code::IS_ATOM,
            _ => code::IS_BOUND,
        };
        let part = call
            .arguments
            .first()
            .map(|it| self.known(it))
            .transpose()?;
        self.emitter
            .code
            .emit(operation, [part.unwrap_or(0) as Register, 0, 0]);
        if let Some(part) = part {
            self.learn(
                part,
                operation != code::IS_BOUND,
                operation == code::IS_INTEGER,
            );
        }
        Ok(())
    }

    fn compare(&mut self, orders: u32, sides: &[Term; 2]) -> Checked {
        let mut terms = Vec::new();
        sides
            .iter()
            .for_each(|side| side.visit(&mut |term| terms.push(term)));
        for variable in terms
            .into_iter()
            .filter(|it| matches!(it.form, Form::Variable(_)))
        {
            self.learn(self.known(variable)?, true, true);
        }
        let lookup = |name: &str| self.names[name] as Register;
        let left = self.emitter.operand(&sides[0], &lookup)?;
        let right = self.emitter.operand(&sides[1], &lookup)?;
        self.emitter.code.emit(code::COMPARE, [left, right, orders]);
        self.emitter.registers = self.parts.len() as Register;
        Ok(())
    }

    fn equal(&mut self, [left, right]: &'a [Term; 2], span: &Span) -> Checked {
        match (self.known(left), self.known(right)) {
            (Ok(part), _) => self.matches(part, right),
            (_, Ok(part)) => self.matches(part, left),
            _ => Err(Error::new(
                span,
                "neither side is a variable that has a value here",
                "a guard compares a variable from the head with a pattern, and binds nothing",
            )),
        }
    }

    fn differ(&mut self, sides: &'a [Term; 2], span: &Span) -> Checked {
        self.emitter.code.emit(code::NEGATE, [0; 3]);
        let on_failure = self.emitter.code.word(0);
        // The clause goes on only if these tests fail, so what they would show is forgotten.
        let parts = self.parts.clone();
        self.is_negated = true;
        self.equal(sides, span)?;
        self.is_negated = false;
        self.emitter.registers = parts.len() as Register;
        self.parts = parts;

        let code = &mut *self.emitter.code;
        code.emit(code::ENTER, [0; 3]);
        self.links.push(code.word(0));
        code.patch(on_failure, code.here());
        self.links.push(code.word(0));
        code.emit(code::REFUTED, [0; 3]);
        for part in sides
            .iter()
            .filter_map(|it| self.known(it).ok())
            .collect::<Vec<_>>()
        {
            self.learn(part, false, false);
        }
        Ok(())
    }
}
