//! Writes the lines of one graph. It folds constants, shares common operations, and moves those that
//! do not change out of loops.

use crate::syntax::Span;
use std::collections::HashMap;
use std::fmt::{self, Display};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Atom {
    Integer(i32),
    Float(f32),
    /// Its number, and the depth of the scope in which it was given.
    Name(usize, usize),
}

pub const ZERO: Atom = Atom::Integer(0);
pub const ONE: Atom = Atom::Integer(1);

impl Atom {
    pub fn cell(number: u32) -> Self {
        Self::Integer(number as i32)
    }

    pub fn depth(self) -> usize {
        if let Self::Name(_, depth) = self {
            depth
        } else {
            0
        }
    }
}

impl Display for Atom {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer(value) => write!(out, "{value}"),
            Self::Float(value) => write!(out, "{value:?}"),
            Self::Name(number, _) => write!(out, "v{number}"),
        }
    }
}

pub fn listed(atoms: &[Atom]) -> String {
    String::from_iter(atoms.iter().map(|it| format!(" {it}")))
}

pub type Line = (String, Span);

/// The values that the counter of a `for` loop takes.
#[derive(Clone)]
pub struct Counter {
    pub least: Atom,
    pub most: Atom,
    /// The counter, and each value that is a constant more, with that constant.
    pub offsets: Vec<(Atom, i32)>,
}

#[derive(Default)]
pub struct Scope {
    pub lines: Vec<Line>,
    known: HashMap<String, Atom>,
    is_loop: bool,
    /// Present in the body of a `for` loop.
    pub counter: Option<Counter>,
}

pub struct Emitter {
    scopes: Vec<Scope>,
    /// What is being compiled.
    pub span: Span,
    names: usize,
}

impl Emitter {
    pub fn new(span: &Span) -> Self {
        Self {
            scopes: vec![Scope::default()],
            span: span.clone(),
            names: 0,
        }
    }

    /// Each line has a name of its own, or belongs to one that has.
    pub fn size(&self) -> usize {
        self.names
    }

    pub fn depth(&self) -> usize {
        self.scopes.len() - 1
    }

    pub fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("one is open")
    }

    pub fn open(&mut self, is_loop: bool) {
        self.scopes.push(Scope {
            is_loop,
            ..Scope::default()
        });
    }

    /// Its lines, indented.
    pub fn close(&mut self) -> Vec<Line> {
        let lines = self.scopes.pop().expect("one is open").lines;
        lines
            .into_iter()
            .map(|(text, span)| (format!("  {text}"), span))
            .collect()
    }

    /// Lets `emit` add lines before the construct that the scope of `depth` has open.
    pub fn at_depth<T>(&mut self, depth: usize, emit: impl FnOnce(&mut Self) -> T) -> T {
        let inner = self.scopes.split_off(depth + 1);
        let result = emit(self);
        self.scopes.extend(inner);
        result
    }

    pub fn name(&mut self) -> Atom {
        self.names += 1;
        Atom::Name(self.names, self.depth())
    }

    pub fn line(&mut self, text: String) {
        let span = self.span.clone();
        self.scope().lines.push((text, span));
    }

    /// An operation that has an effect, or whose result may differ from one time to the next.
    pub fn act(&mut self, operation: &str, operands: &[Atom]) -> Atom {
        let name = self.name();
        self.line(format!("{name} = {operation}{}", listed(operands)));
        name
    }

    /// Says what an operation would give, here and in the scopes within.
    pub fn know(&mut self, operation: &str, operands: &[Atom], value: Atom) {
        self.scope()
            .known
            .insert(format!("{operation}{}", listed(operands)), value);
    }

    /// One that always gives the same, but may fail or wait, and so must stay where it is.
    pub fn shared(&mut self, operation: &str, operands: &[Atom]) -> Atom {
        let text = format!("{operation}{}", listed(operands));
        self.scopes
            .iter()
            .find_map(|it| it.known.get(&text).copied())
            .unwrap_or_else(|| {
                let name = self.act(operation, operands);
                self.know(operation, operands, name);
                name
            })
    }

    /// One that can do no harm, and so goes outside the loops in which its operands stay the same.
    pub fn pure(&mut self, operation: &str, operands: &[Atom]) -> Atom {
        let (offset, base) = match (operation, operands) {
            ("add", &[Atom::Integer(a), Atom::Integer(b)]) => {
                return Atom::Integer(a.wrapping_add(b));
            }
            ("sub", &[Atom::Integer(a), Atom::Integer(b)]) => {
                return Atom::Integer(a.wrapping_sub(b));
            }
            ("mul", &[Atom::Integer(a), Atom::Integer(b)]) => {
                return Atom::Integer(a.wrapping_mul(b));
            }
            ("add" | "sub", &[it, ZERO])
            | ("add", &[ZERO, it])
            | ("mul", &[it, ONE] | &[ONE, it]) => return it,
            ("add", &[base, Atom::Integer(offset)] | &[Atom::Integer(offset), base]) => {
                (offset, Some(base))
            }
            ("sub", &[base, Atom::Integer(offset)]) => (offset.wrapping_neg(), Some(base)),
            _ => (0, None),
        };
        let newest = operands.iter().map(|it| it.depth()).max().unwrap_or(0);
        let outermost_loop = (newest + 1..self.scopes.len()).find(|&it| self.scopes[it].is_loop);
        let result = self.at_depth(outermost_loop.map_or(self.depth(), |it| it - 1), |it| {
            it.shared(operation, operands)
        });
        if let Some(counter) = &mut self.scope().counter {
            let earlier = counter
                .offsets
                .iter()
                .find(|it| Some(it.0) == base)
                .map(|it| it.1);
            counter
                .offsets
                .extend(earlier.map(|it| (result, it.wrapping_add(offset))));
        }
        result
    }

    /// Opens a branch. [`Self::yielded`] closes it.
    pub fn branch(&mut self) {
        self.open(false);
    }

    pub fn yielded(&mut self, value: Atom) -> Vec<Line> {
        self.line(format!("yield {value}"));
        self.close()
    }

    pub fn join(&mut self, test: Atom, [taken, otherwise]: [Vec<Line>; 2]) -> Atom {
        let name = self.act("if", &[test]);
        self.scope().lines.extend(taken);
        self.line("else".into());
        self.scope().lines.extend(otherwise);
        self.line("end".into());
        name
    }

    pub fn choose(
        &mut self,
        test: Atom,
        taken: impl FnOnce(&mut Self) -> Atom,
        otherwise: impl FnOnce(&mut Self) -> Atom,
    ) -> Atom {
        self.branch();
        let value = taken(self);
        let taken = self.yielded(value);
        self.branch();
        let value = otherwise(self);
        let otherwise = self.yielded(value);
        self.join(test, [taken, otherwise])
    }

    /// It gives a value of any kind, for a branch to yield.
    pub fn fault(&mut self, predicate: &str) -> Atom {
        self.line(format!("fault {predicate}"));
        self.act("and", &[ZERO, ZERO])
    }

    /// The address of new cells, which are given `values` as those come.
    pub fn cells(&mut self, values: &[Atom]) -> Atom {
        let address = self.act("allocate", &[Atom::cell(values.len() as u32)]);
        for (offset, &value) in (0..).zip(values) {
            self.act("write", &[address, Atom::cell(offset), value]);
        }
        address
    }

    /// Likewise, but a later read of one gives its value without a request.
    pub fn record(&mut self, values: &[Atom]) -> Atom {
        let address = self.cells(values);
        for (offset, &value) in (0..).zip(values) {
            self.know("read", &[address, Atom::cell(offset)], value);
        }
        address
    }

    pub fn field(&mut self, address: Atom, offset: u32) -> Atom {
        self.shared("read", &[address, Atom::cell(offset)])
    }

    /// Opens a loop, and gives its variables. [`Self::end_loop`] closes it.
    pub fn begin_loop(&mut self, variables: usize) -> Vec<Atom> {
        self.open(true);
        (0..variables).map(|_| self.name()).collect()
    }

    /// Gives the variables again, for their last values.
    pub fn end_loop(
        &mut self,
        variables: &[Atom],
        [firsts, nexts]: [&[Atom]; 2],
        bound: Option<Atom>,
    ) -> Vec<Atom> {
        self.line(format!("next{}", listed(nexts)));
        let lines = self.close();
        let starts = Vec::from_iter(
            variables
                .iter()
                .zip(firsts)
                .map(|(name, first)| format!("{name} = {first}")),
        );
        self.line(format!(
            "loop {}{}",
            starts.join(", "),
            bound.map_or(String::new(), |it| format!(" bound {it}"))
        ));
        self.scope().lines.extend(lines);
        self.line("end".into());
        let outside = |&it| {
            if let Atom::Name(number, _) = it {
                Atom::Name(number, self.depth())
            } else {
                it
            }
        };
        variables.iter().map(outside).collect()
    }
}
