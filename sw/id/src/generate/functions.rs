//! Calls and closures.
//!
//! A function is lifted: the values that it uses from outside become its first parameters. A closure
//! is a function with some of its arguments, and the entry of a graph that takes it and one more.

use super::Generator;
use super::emitter::{Atom, Emitter, Line, listed};
use crate::builtins::{BUILTINS, arity};
use crate::resolve::Definition;
use crate::syntax::{Checked, Name, Role, Span};
use std::collections::BTreeSet;

/// A graph that is needed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Graph {
    Function(usize),
    /// That of a closure of this definition, which has so many arguments.
    Closure(usize, usize),
}

impl Generator<'_> {
    /// The values that a function needs, for itself and for those that it calls.
    fn captured(&mut self, function: usize) -> Vec<usize> {
        let definitions = self.definitions;
        let search = || {
            let (mut reached, mut pending) = (BTreeSet::new(), vec![function]);
            while let Some(id) = pending.pop() {
                if let (true, Definition::Function { free, .. }) =
                    (reached.insert(id), &definitions[id])
                {
                    pending.extend(free);
                }
            }
            reached
                .into_iter()
                .filter(|&it| matches!(definitions[it], Definition::Value))
                .collect()
        };
        self.captures.entry(function).or_insert_with(search).clone()
    }

    fn arity(&mut self, id: usize) -> usize {
        match self.definitions[id] {
            Definition::Function { arity, .. } => self.captured(id).len() + arity,
            Definition::Constructor(data, number) => {
                self.schema.data[data].constructors[number].1.len()
            }
            Definition::Builtin(index) => arity(index),
            Definition::Stored(Role::Set | Role::LookUp, ..) => 2,
            Definition::Stored(Role::Get | Role::SetRoot | Role::Piece, ..) => 1,
            Definition::Stored(..) | Definition::Value => 0,
        }
    }

    /// Its name, by which it will be written in its turn.
    fn need(&mut self, graph: Graph) -> String {
        if self.needed.insert(graph) {
            self.pending.push((graph, self.emitter.span.clone()));
        }
        match graph {
            Graph::Function(id) => {
                let letters = self.functions[&id]
                    .name
                    .text
                    .chars()
                    .filter(char::is_ascii_alphabetic);
                format!("{}_{id}", String::from_iter(letters))
            }
            Graph::Closure(id, given) => format!("closure_{id}_{given}_"),
        }
    }

    pub(super) fn apply_name(&mut self, name: &Name, arguments: &[Atom]) -> Atom {
        let captured = match self.definitions[name.id] {
            Definition::Function { .. } => self.captured(name.id),
            _ => Vec::new(),
        };
        let all = Vec::from_iter(
            captured
                .iter()
                .map(|it| self.values[it])
                .chain(arguments.iter().copied()),
        );
        self.apply_definition(name.id, &all)
    }

    fn apply_definition(&mut self, id: usize, arguments: &[Atom]) -> Atom {
        let Some((own, further)) = arguments.split_at_checked(self.arity(id)) else {
            let graph = self.need(Graph::Closure(id, arguments.len()));
            let entry = self.emitter.act(&format!("entry {graph}"), &[]);
            return self.emitter.record(&[&[entry], arguments].concat());
        };
        let result = match self.definitions[id] {
            Definition::Value => self.values[&id],
            Definition::Function { .. } => {
                let graph = self.need(Graph::Function(id));
                self.emitter.act(&format!("call {graph}"), own)
            }
            Definition::Constructor(data, number) => {
                self.construct(&self.schema.data[data], number, own)
            }
            Definition::Builtin(index) => self.emitter.builtin(
                BUILTINS[index].0,
                self.floats.contains(&id),
                own,
                self.checks,
            ),
            Definition::Stored(role, object, field) => {
                self.emitter.stored(self.schema, (role, object, field), own)
            }
        };
        self.apply_closure(result, further)
    }

    pub(super) fn apply_closure(&mut self, closure: Atom, arguments: &[Atom]) -> Atom {
        arguments.iter().fold(closure, |closure, &argument| {
            let entry = self.emitter.field(closure, 0);
            self.emitter.act("apply", &[entry, closure, argument])
        })
    }

    /// `span` is where it was first needed.
    pub(super) fn graph(&mut self, graph: Graph, span: &Span) -> Checked<Vec<Line>> {
        self.emitter = Emitter::new(span);
        let (parameters, result) = match graph {
            Graph::Function(id) => {
                let function = self.functions[&id];
                self.emitter.span = function.name.span.clone();
                let ids = [
                    self.captured(id),
                    function.parameters.iter().map(|it| it.id).collect(),
                ]
                .concat();
                let parameters = Vec::from_iter(ids.iter().map(|_| self.emitter.name()));
                self.values = ids.into_iter().zip(parameters.clone()).collect();
                (parameters, self.expression(&function.body)?)
            }
            Graph::Closure(id, given) => {
                let [closure, argument] = [(); 2].map(|()| self.emitter.name());
                let held = (1..=given as u32).map(|it| self.emitter.field(closure, it));
                let arguments = Vec::from_iter(held.chain([argument]));
                (
                    vec![closure, argument],
                    self.apply_definition(id, &arguments),
                )
            }
        };
        let heading = format!("graph {}{}", self.need(graph), listed(&parameters));
        Ok(self.finish(heading, result))
    }
}
