//! Writes a graph for `main`, and one for each function and closure that it can reach.

mod arrays;
mod emitter;
mod functions;
mod patterns;
mod primitives;

pub use arrays::Checks;

use crate::resolve::Definition;
use crate::schema::Schema;
use crate::syntax::{
    Block, Checked, Error, Expression, Form, Function, Group, Literal, Loop, Span, Statement,
};
use emitter::{Atom, Counter, Emitter, Line, ONE, ZERO};
use functions::Graph;
use std::collections::{HashMap, HashSet};

/// More lines than Monsoon has instructions.
const MOST_LINES: usize = 1 << 15;

struct Generator<'a> {
    definitions: &'a [Definition],
    schema: &'a Schema,
    floats: &'a HashSet<usize>,
    checks: Checks,
    /// Those of the blocks that have been met.
    functions: HashMap<usize, &'a Function>,
    captures: HashMap<usize, Vec<usize>>,
    needed: HashSet<Graph>,
    pending: Vec<(Graph, Span)>,
    /// Of the graphs that are finished.
    lines: Vec<Line>,
    /// These two are of the graph that is being written.
    emitter: Emitter,
    values: HashMap<usize, Atom>,
}

/// The text, and the origin of each line.
pub fn generate(
    program: &Expression,
    (definitions, schema, floats): (&[Definition], &Schema, &HashSet<usize>),
    checks: Checks,
) -> Checked<(String, Vec<Span>)> {
    let mut it = Generator {
        definitions,
        schema,
        floats,
        checks,
        functions: HashMap::new(),
        captures: HashMap::new(),
        needed: HashSet::new(),
        pending: Vec::new(),
        lines: Vec::new(),
        emitter: Emitter::new(&program.span),
        values: HashMap::new(),
    };
    if schema.is_persistent() {
        it.emitter.line("allocate stored".into());
        it.emitter.line("---".into());
    }
    let result = it.expression(program)?;
    it.lines = it.finish("graph main stored".into(), result);
    while let Some((graph, span)) = it.pending.pop() {
        let lines = it.graph(graph, &span)?;
        it.lines.extend(lines);
        it.require_room(0)?;
    }
    Ok(it
        .lines
        .into_iter()
        .map(|(text, span)| (text + "\n", span))
        .unzip())
}

impl<'a> Generator<'a> {
    fn require_room(&self, unfinished: usize) -> Checked<()> {
        let error = || {
            Error::new(
                &self.emitter.span,
                format!("a program may have {MOST_LINES} instructions"),
                "this makes too many",
            )
        };
        if self.lines.len() + unfinished > MOST_LINES {
            Err(error())
        } else {
            Ok(())
        }
    }

    fn finish(&mut self, heading: String, result: Atom) -> Vec<Line> {
        self.emitter.line(format!("return {result}"));
        let span = self.emitter.span.clone();
        [
            vec![(heading, span.clone())],
            self.emitter.close(),
            vec![("end".into(), span)],
        ]
        .concat()
    }

    fn each(
        &mut self,
        expressions: impl IntoIterator<Item = &'a Expression>,
    ) -> Checked<Vec<Atom>> {
        expressions
            .into_iter()
            .map(|it| self.expression(it))
            .collect()
    }

    fn expression(&mut self, expression: &'a Expression) -> Checked<Atom> {
        let outer = std::mem::replace(&mut self.emitter.span, expression.span.clone());
        self.require_room(self.emitter.size())?;
        let value = match &expression.form {
            Form::Literal(Literal::Integer(value)) => Atom::Integer(*value),
            Form::Literal(Literal::Float(value)) => Atom::Float(*value),
            Form::Literal(Literal::Bool(true)) => ONE,
            Form::Literal(Literal::Bool(false) | Literal::Void) => ZERO,
            Form::Name(name) => self.apply_name(name, &[]),
            Form::Apply(head, arguments) => match (&head.form, self.each(arguments)?) {
                (Form::Name(name), arguments) => self.apply_name(name, &arguments),
                (_, arguments) => {
                    let closure = self.expression(head)?;
                    self.apply_closure(closure, &arguments)
                }
            },
            Form::Tuple(parts) => {
                let parts = self.each(parts)?;
                self.emitter.record(&parts)
            }
            Form::Case(subjects, clauses) => {
                let subjects = self.each(subjects)?;
                self.clauses(&subjects, clauses)?
            }
            Form::Block(block) if block.segments.len() == 1 => self.block(block)?[0],
            Form::Block(block) => {
                // A barrier holds back the rest of its scope, so this block needs one of its own.
                self.emitter.branch();
                let value = self.block(block)?[0];
                let taken = self.emitter.yielded(value);
                self.emitter.branch();
                let nothing = self.emitter.act("and", &[ZERO, ZERO]);
                let otherwise = self.emitter.yielded(nothing);
                self.emitter.join(ONE, [taken, otherwise])
            }
            Form::Loop(repeated) => self.repeat(repeated)?,
        };
        self.emitter.span = outer;
        Ok(value)
    }

    fn block(&mut self, block: &'a Block) -> Checked<Vec<Atom>> {
        for statement in block.statements() {
            if let Statement::Function(function) = statement {
                self.functions.insert(function.name.id, function);
            }
        }
        for (index, segment) in block.segments.iter().enumerate() {
            if index > 0 {
                self.emitter.line("---".into());
            }
            segment.iter().try_for_each(|it| self.group(it))?;
        }
        self.each(&block.results)
    }

    /// A value that is used before it is computed comes through a cell.
    fn group(
        &mut self,
        Group {
            statements,
            is_recursive,
        }: &'a Group,
    ) -> Checked<()> {
        let values = statements.iter().filter_map(|it| match it {
            Statement::Value(pattern, value) => Some((pattern, value)),
            Statement::Function(_) => None,
        });
        let (outer, mut cells) = (self.emitter.span.clone(), HashMap::new());
        for name in values
            .clone()
            .filter(|_| *is_recursive)
            .flat_map(|it| it.0.names())
        {
            self.emitter.span = name.span.clone();
            let cell = self.emitter.act("allocate", &[ONE]);
            self.values
                .insert(name.id, self.emitter.act("read", &[cell]));
            cells.insert(name.id, cell);
        }
        for (pattern, value) in values {
            let subject = self.expression(value)?;
            self.emitter.span = value.span.clone();
            self.bind_checked(pattern, subject);
            for (name, &cell) in pattern
                .names()
                .into_iter()
                .filter_map(|it| Some((it, cells.get(&it.id)?)))
            {
                self.emitter.act("write", &[cell, self.values[&name.id]]);
            }
        }
        self.emitter.span = outer;
        Ok(())
    }

    fn repeat(&mut self, repeated: &'a Loop) -> Checked<Atom> {
        let ids = || repeated.variables.iter().map(|it| it.0.id);
        let (firsts, bound) = (
            self.each(repeated.variables.iter().map(|it| &it.1))?,
            self.each(&repeated.bound)?.pop(),
        );
        if let (Some(Atom::Integer(value @ ..=0)), Some(given)) = (bound, &repeated.bound) {
            return Err(Error::new(
                &given.span,
                "a loop's bound must be at least 1",
                format!("this is {value}"),
            ));
        }
        let last = self.each(repeated.last_count.iter().map(|it| &it.0))?.pop();

        let variables = self.emitter.begin_loop(firsts.len());
        self.values.extend(ids().zip(variables.clone()));
        let test = self.expression(&repeated.test)?;
        self.emitter.line(format!("while {test}"));
        self.emitter.scope().counter =
            last.zip(repeated.last_count.as_ref())
                .map(|(last, &(_, step))| {
                    let [least, most] = if step > 0 {
                        [firsts[0], last]
                    } else {
                        [last, firsts[0]]
                    };
                    Counter {
                        least,
                        most,
                        offsets: vec![(variables[0], 0)],
                    }
                });
        let nexts = self.block(&repeated.body)?;
        let lasts = self.emitter.end_loop(&variables, [&firsts, &nexts], bound);
        self.values.extend(ids().zip(lasts));
        self.expression(&repeated.finally)
    }
}
