//! Gives each statement its instructions, and checks names, counts and the kinds of values.

use super::blocks::{Block, Builder, Operand};
use super::calls::Callee;
use super::operators::{Form, Kind, OPERATORS, Operator};
use super::scopes::{Scopes, Value, require_kind, unknown};
use super::syntax::{Action, Body, Graph, Loop, Number, Statement, Word};
use super::wiring::Wire;
use super::{Author, Program};
use crate::monsoon::code::{Cause, Instruction, Opcode};
use ocube_config::{Diagnostic, Place, Result};
use std::collections::HashMap;

const DEFAULT_BOUND: u32 = 4;
/// A store's constant index has the place of a destination.
const LARGEST_OFFSET: u32 = u16::MAX as u32;

struct Lowering<'a> {
    builder: Builder,
    author: Author,

    /// Each but `main`.
    graphs: HashMap<&'a str, (Callee, &'a Graph)>,
    scopes: Scopes<'a>,
    /// Each argument of a call, with its kind and its parameter.
    arguments: Vec<(&'a Word, Kind, Wire)>,
}

pub fn lower(
    text: &Place,
    graphs: &[Graph],
    arguments: &[Number],
    author: Author,
) -> Result<Program> {
    let main = main_of(text, graphs, arguments)?;
    let mut builder = Builder::new(main.line.clone());
    // Instruction 0 is no destination, and the program starts at the next.
    let [_, start] = [(); 2].map(|()| {
        builder
            .wiring
            .add(Instruction::with_literal(Opcode::Copy, 0), &main.line)
    });
    let block = builder.graph();
    let trigger = builder.result(block, start, 2);
    builder.set_trigger(block, trigger);

    let mut lowering = Lowering {
        builder,
        author,
        graphs: HashMap::new(),
        scopes: Scopes::default(),
        arguments: Vec::new(),
    };
    let others = || graphs.iter().filter(|it| it.name.text != "main");
    for graph in others() {
        lowering.builder.line = graph.line.clone();
        let callee = lowering.builder.callee(graph.parameters.len());
        lowering.graphs.insert(&graph.name.text, (callee, graph));
    }
    for graph in others() {
        let callee = lowering.graphs[&*graph.name.text].0.clone();
        let parameters = callee
            .parameters
            .iter()
            .map(|&it| Value::token(it, Kind::Any));
        let (block, results) = lowering.graph(callee.block, graph, parameters)?;
        lowering
            .builder
            .give_back(block, &callee, &operands(&results));
    }
    let arguments = arguments.iter().copied().map(Value::number);
    let (block, results) = lowering.graph(block, main, arguments)?;
    for &(argument, kind, parameter) in &lowering.arguments {
        lowering
            .scopes
            .require_argument(argument, kind, parameter)?;
    }

    let mut builder = lowering.builder;
    let signal = Operand::Token(builder.signal(block));
    let finish = builder.instruction(block, Opcode::Finish, [results[0].operand, signal]);
    builder.free_after(block, finish);
    let slots = builder.most_slots();
    let (code, origins) = builder.wiring.finish(slots)?;
    Ok(Program {
        code: code.into(),
        origins,
        predicates: HashMap::new(),
        gives_float: main.gives_float || results[0].kind == Kind::Float,
        warnings: lowering.scopes.warnings,
    })
}

fn main_of<'a>(text: &Place, graphs: &'a [Graph], arguments: &[Number]) -> Result<&'a Graph> {
    let mut named = HashMap::new();
    for graph in graphs {
        if let Some(first) = named.insert(&*graph.name.text, graph) {
            let twice = format!("two graphs are named {}", graph.name.quoted());
            return Err(first
                .name
                .error(twice, "one here")
                .at(&graph.name.place, "and the other here"));
        }
    }
    let main = named.get("main").ok_or_else(|| {
        Diagnostic::bad_input(format!("{} has no `graph main`", text.file_name()))
            .help("the program starts there, and prints what that returns")
    })?;
    if main.parameters.len() != arguments.len() {
        let title = format!(
            "`main` takes {}, but is given {}",
            counted(main.parameters.len(), "argument"),
            arguments.len()
        );
        return Err(Diagnostic::bad_input(title)
            .at(&main.line, "here")
            .help("set `traffic.arguments`; `ocube run` also takes them after `--`"));
    }
    require_count(&main.body, 1, "`main` must return")?;
    Ok(main)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn require_count(body: &Body, count: usize, rule: &str) -> Result<()> {
    let label = format!(
        "there {} here",
        if body.results.len() == 1 {
            "is 1".into()
        } else {
            format!("are {}", body.results.len())
        }
    );
    match body.results.len() == count {
        true => Ok(()),
        false => Err(
            Diagnostic::bad_input(format!("{rule} {}", counted(count, "value")))
                .at(&body.last_line, label),
        ),
    }
}

fn result_kind(graph: &Graph) -> Kind {
    if graph.gives_float {
        Kind::Float
    } else {
        Kind::Any
    }
}

fn operands(values: &[Value]) -> Vec<Operand> {
    values.iter().map(|it| it.operand).collect()
}

impl<'a> Lowering<'a> {
    fn graph(
        &mut self,
        block: Block,
        graph: &'a Graph,
        arguments: impl Iterator<Item = Value>,
    ) -> Result<(Block, Vec<Value>)> {
        let (block, results) =
            self.scoped(block, graph.parameters.iter().zip(arguments), &graph.body)?;
        for (word, result) in graph.body.results.iter().zip(&results) {
            require_kind(word, result.kind, result_kind(graph))
                .map_err(|error| error.at(&graph.line, "this promises floats"))?;
        }
        Ok((block, results))
    }

    /// A body with names of its own. It gives its last block and its results.
    fn scoped(
        &mut self,
        block: Block,
        names: impl IntoIterator<Item = (&'a Word, Value)>,
        body: &'a Body,
    ) -> Result<(Block, Vec<Value>)> {
        self.scopes.open();
        self.scopes.bind(block, names, false);
        let ending = self.body(block, body);
        self.scopes.close();
        ending
    }

    fn body(&mut self, mut block: Block, body: &'a Body) -> Result<(Block, Vec<Value>)> {
        for statement in &body.statements {
            self.builder.line = statement.line.clone();
            block = self.statement(block, statement)?;
            self.builder.wiring.require_room()?;
        }
        self.builder.line = body.last_line.clone();
        Ok((block, self.values(block, &body.results, Kind::Any)?))
    }

    fn values(&mut self, block: Block, words: &[Word], kind: Kind) -> Result<Vec<Value>> {
        words
            .iter()
            .map(|word| self.value(block, word, kind))
            .collect()
    }

    fn value(&mut self, block: Block, word: &Word, kind: Kind) -> Result<Value> {
        match self.author {
            Author::User => self.checked_value(block, word, kind),
            Author::Compiler => Ok(Value {
                kind: Kind::Any,
                ..self.checked_value(block, word, Kind::Any)?
            }),
        }
    }

    fn checked_value(&mut self, block: Block, word: &Word, kind: Kind) -> Result<Value> {
        let value = match (Number::parse(&word.text), word.is_name()) {
            (_, true) => {
                let (value, from) = self.scopes.look_up(word, kind)?;
                Value {
                    operand: self.builder.import(value.operand, from, block),
                    ..value
                }
            }
            (Some(Number::Integer(whole)), _) if kind == Kind::Float => {
                Value::number(Number::Float(whole as f32))
            }
            (Some(number), _) => Value::number(number),
            (None, _) => {
                let label = "an operand is a name, an integer of 32 bits or a float";
                return Err(word.error(format!("{} is not a value", word.quoted()), label));
            }
        };
        require_kind(word, value.kind, kind).map(|()| value)
    }

    /// It gives the block in which the next statement is.
    fn statement(&mut self, block: Block, statement: &'a Statement) -> Result<Block> {
        let results = match &statement.action {
            Action::Barrier => return Ok(self.builder.barrier(block)),
            Action::Fault => {
                self.builder.triggered(
                    block,
                    Opcode::Fault,
                    Operand::Literal(Cause::Reached as u32),
                );
                return Ok(block);
            }
            Action::Loop(it) => {
                let results = self.looped(block, it, &statement.line)?;
                self.scopes.bind(
                    block,
                    it.variables.iter().map(|it| &it.0).zip(results),
                    false,
                );
                return Ok(block);
            }
            Action::Operation { operator, operands } => {
                vec![self.operation(block, operator, operands)?]
            }
            Action::Call { graph, arguments } => self.call(block, graph, arguments)?,
            Action::Entry(graph) => vec![self.entry(graph)?],
            Action::Choice { test, branches } => self.choice(block, test, branches, statement)?,
        };
        if !statement.names.is_empty() && statement.names.len() != results.len() {
            let title = format!(
                "this gives {}, but has {}",
                counted(results.len(), "value"),
                counted(statement.names.len(), "name")
            );
            return Err(
                Diagnostic::bad_input(title).at(&statement.line, "name each value, or none")
            );
        }
        self.scopes
            .bind(block, statement.names.iter().zip(results), true);
        Ok(block)
    }

    fn operation(&mut self, block: Block, name: &Word, words: &[Word]) -> Result<Value> {
        let found = OPERATORS.iter().find(|it| it.name == name.text);
        let &Operator {
            opcode,
            form,
            takes,
            gives,
            ..
        } = found.ok_or_else(|| {
            let one = "a line has one operation, before its operands: `x = add y 1`";
            match () {
                () if self.graphs.contains_key(&*name.text) => name.error(
                    format!("{} is a graph", name.quoted()),
                    "write `call` before it",
                ),
                () if self.scopes.has(&name.text) => name.error(
                    format!("{} is a value, and no operation", name.quoted()),
                    one,
                ),
                () => unknown(name, "operation", OPERATORS.iter().map(|it| it.name), one),
            }
        })?;
        let (least, most, expected) = form.operands();
        if !(least..=most).contains(&words.len()) {
            return Err(name.error(
                format!("{} takes {expected}", name.quoted()),
                format!("it is given {}", words.len()),
            ));
        }
        let (words, stored) = words.split_at(words.len() - usize::from(form == Form::Store));
        let (values, stored) = (
            self.values(block, words, takes)?,
            self.values(block, stored, Kind::Any)?,
        );
        let (left, right) = (
            values[0].operand,
            values.get(1).map_or(Operand::Literal(0), |it| it.operand),
        );
        let builder = &mut self.builder;
        let wire = match form {
            Form::Unary => builder.triggered(block, opcode, left),
            Form::Binary => builder.compute(block, opcode, [left, right]),
            Form::Mirrored => builder.compute(block, opcode, [right, left]),
            Form::Call => builder.apply(block, left, &operands(&values[1..])),
            Form::Check => builder.within(block, [left, right]),
            Form::Fetch => {
                let request = builder.instruction(block, opcode, [left, right]);
                builder.result(block, request, 1)
            }
            Form::Store => {
                let (cell, offset) = match right {
                    Operand::Literal(index @ ..=LARGEST_OFFSET) => (left, index),
                    index => (
                        Operand::Token(builder.compute(block, Opcode::Add, [left, index])),
                        0,
                    ),
                };
                let request = builder.instruction(block, opcode, [cell, stored[0].operand]);
                builder.wiring.offset(request, offset);
                builder.result(block, request, 1)
            }
        };
        let kind = if opcode == Opcode::Copy {
            values[0].kind
        } else {
            gives
        };
        Ok(Value {
            operand: Operand::Token(wire),
            kind,
            is_comparison: opcode.compares(),
        })
    }

    fn callee(&self, name: &Word) -> Result<(Callee, &'a Graph)> {
        self.graphs
            .get(&*name.text)
            .cloned()
            .ok_or_else(|| match &*name.text {
                "main" => name.error(
                    "`main` cannot be called",
                    "move its work into another graph",
                ),
                _ => unknown(
                    name,
                    "graph",
                    self.graphs.keys().copied(),
                    "no `graph` line has this name",
                ),
            })
    }

    fn entry(&mut self, name: &Word) -> Result<Value> {
        let (callee, graph) = self.callee(name)?;
        if (callee.parameters.len(), graph.body.results.len()) != (2, 1) {
            let title = "only a graph with two parameters and one result has an entry";
            return Err(name.error(title, "pass further values in the heap"));
        }
        Ok(Value {
            operand: self.builder.entry(&callee),
            kind: Kind::Integer,
            is_comparison: false,
        })
    }

    fn call(&mut self, block: Block, name: &Word, arguments: &'a [Word]) -> Result<Vec<Value>> {
        let (callee, graph) = self.callee(name)?;
        if callee.parameters.len() != arguments.len() {
            let title = format!(
                "{} takes {}",
                name.quoted(),
                counted(callee.parameters.len(), "argument")
            );
            return Err(name.error(title, format!("it is given {}", arguments.len())));
        }
        let values = self.values(block, arguments, Kind::Any)?;
        let given = arguments.iter().zip(&values).zip(&callee.parameters);
        self.arguments
            .extend(given.map(|((word, value), &parameter)| (word, value.kind, parameter)));
        let wires = self
            .builder
            .call(block, &callee, &operands(&values), graph.body.results.len());
        Ok(wires
            .into_iter()
            .map(|it| Value::token(it, result_kind(graph)))
            .collect())
    }

    fn choice(
        &mut self,
        block: Block,
        test: &Word,
        bodies: &'a [Body; 2],
        statement: &Statement,
    ) -> Result<Vec<Value>> {
        for body in bodies {
            require_count(body, statement.names.len(), "both branches must yield")?;
        }
        let test = self.value(block, test, Kind::Integer)?.operand;
        let test = self.builder.token(block, test);
        let branches = self.builder.choice(block, test);
        let merged = Vec::from_iter(statement.names.iter().map(|_| self.builder.wire(block, 2)));
        let (mut kinds, mut last_blocks) = (vec![Kind::Any; merged.len()], Vec::new());
        for (branch, body) in branches.into_iter().zip(bodies) {
            let (last, results) = self.scoped(branch, [], body)?;
            for (index, result) in results.into_iter().enumerate() {
                require_kind(&body.results[index], result.kind, kinds[index])?;
                kinds[index] = if result.kind == Kind::Any {
                    kinds[index]
                } else {
                    result.kind
                };
                let wire = self.builder.token(last, result.operand);
                self.builder.wiring.merge(wire, merged[index]);
            }
            last_blocks.push(last);
        }
        self.builder.line = statement.line.clone();
        self.builder
            .merge_signals(block, [last_blocks[0], last_blocks[1]]);
        Ok(merged
            .into_iter()
            .zip(kinds)
            .map(|(wire, kind)| Value::token(wire, kind))
            .collect())
    }

    fn looped(&mut self, block: Block, it: &'a Loop, line: &Place) -> Result<Vec<Value>> {
        require_count(
            &it.body,
            it.variables.len(),
            "`next` must give each variable its value, which is",
        )?;
        let first = it
            .variables
            .iter()
            .map(|(_, first)| self.value(block, first, Kind::Any));
        let (first, bound) = (first.collect::<Result<Vec<_>>>()?, self.bound(block, it)?);
        let typed = |wires: &[_]| {
            Vec::from_iter(
                wires
                    .iter()
                    .zip(&first)
                    .map(|(&wire, first)| Value::token(wire, first.kind)),
            )
        };
        let ring = self.builder.ring(block, first.len());

        self.scopes.open();
        self.scopes.bind(
            ring.iteration,
            it.variables
                .iter()
                .map(|it| &it.0)
                .zip(typed(&ring.variables)),
            false,
        );
        let (last, test) = self.body(ring.iteration, &it.test)?;
        require_kind(&it.test.results[0], test[0].kind, Kind::Integer)?;
        let test = match test[0] {
            Value {
                operand: Operand::Token(wire),
                is_comparison: true,
                ..
            } => wire,
            other => {
                self.builder
                    .compute(last, Opcode::Unequal, [other.operand, Operand::Literal(0)])
            }
        };
        let tested = self.builder.tested(ring, last, test);
        let (last, next) = self.body(tested.body, &it.body)?;
        self.scopes.close();
        for ((word, next), first) in it.body.results.iter().zip(&next).zip(&first) {
            require_kind(word, next.kind, first.kind)
                .map_err(|error| error.at(line, "a variable keeps the kind of its first value"))?;
        }

        self.builder.line = line.clone();
        let frames = if it.spreads || has_loop(&it.test) || has_loop(&it.body) {
            Opcode::Frame
        } else {
            Opcode::LocalFrame
        };
        Ok(typed(&self.builder.close_loop(
            tested,
            (last, &operands(&next)),
            &operands(&first),
            (bound, frames),
        )))
    }

    /// One that is known only as the program runs is checked then.
    fn bound(&mut self, block: Block, it: &Loop) -> Result<Operand> {
        let Some(word) = &it.bound else {
            return Ok(Operand::Literal(DEFAULT_BOUND));
        };
        let bound = self.value(block, word, Kind::Integer)?.operand;
        if let Operand::Literal(bound) = bound {
            let refusal = || {
                word.error(
                    "a loop's bound must be at least 1",
                    format!("this is {}", bound as i32),
                )
            };
            return (bound as i32 > 0)
                .then_some(Operand::Literal(bound))
                .ok_or_else(refusal);
        }
        Ok(Operand::Token(self.builder.checked_bound(block, bound)))
    }
}

fn has_loop(body: &Body) -> bool {
    body.statements
        .iter()
        .any(|statement| match &statement.action {
            Action::Loop(_) => true,
            Action::Choice { branches, .. } => branches.iter().any(has_loop),
            _ => false,
        })
}
