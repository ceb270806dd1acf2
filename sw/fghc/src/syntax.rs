//! Clauses as they are written, and errors that point into them.

use ocube_config::{Diagnostic, Place, quoted};
use std::fmt::{self, Display};
use std::ops::Range;

pub type Span = Range<usize>;

/// Of brackets and operators. A list's length does not count.
pub const DEEPEST: usize = 100;
pub const LONGEST_NAME: usize = 255;

#[derive(Debug)]
pub struct Error(Box<(Span, String, String)>);

pub type Checked<T = ()> = Result<T, Error>;

impl Error {
    /// `label` says how to mend it.
    pub fn new(span: &Span, title: impl Display, label: impl Display) -> Self {
        Self(Box::new((
            span.clone(),
            title.to_string(),
            label.to_string(),
        )))
    }

    pub fn in_source(self, source: &Place) -> Diagnostic {
        let (span, title, label) = *self.0;
        Diagnostic::bad_input(title).at(&source.part(span), label)
    }
}

#[derive(Debug)]
pub struct Term {
    pub form: Form,
    pub span: Span,
}

#[derive(Debug)]
pub enum Form {
    Variable(String),
    /// `_`.
    Anonymous,
    Integer(i32),
    /// An atom has no arguments.
    Structure(String, Vec<Term>),
    /// At least one element, and the tail.
    List(Vec<Term>, Box<Term>),
    Operation(Operator, Box<[Term; 2]>),
}

#[derive(Clone, Copy, Debug)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}

impl Term {
    /// Visits it and everything inside it, from left to right.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Term)) {
        visitor(self);
        match &self.form {
            Form::Structure(_, arguments) => arguments.iter().for_each(|it| it.visit(visitor)),
            Form::List(elements, tail) => elements
                .iter()
                .chain([&**tail])
                .for_each(|it| it.visit(visitor)),
            Form::Operation(_, operands) => operands.iter().for_each(|it| it.visit(visitor)),
            _ => {}
        }
    }

    pub fn find(&self, is_wanted: impl Fn(&Form) -> bool) -> Option<&Term> {
        let mut found = None;
        self.visit(&mut |term| found = found.or(is_wanted(&term.form).then_some(term)));
        found
    }

    /// Each occurrence of a named variable.
    pub fn variables(&self) -> Vec<&str> {
        let mut names = Vec::new();
        self.visit(&mut |term| {
            if let Form::Variable(name) = &term.form {
                names.push(name.as_str());
            }
        });
        names
    }

    pub fn distinct_variables(&self) -> Vec<&str> {
        let mut seen = std::collections::HashSet::new();
        let mut names = self.variables();
        names.retain(|&name| seen.insert(name));
        names
    }
}

/// A predicate's name and arity.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Indicator(pub String, pub usize);

impl Display for Indicator {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&quoted(&format!("{}/{}", self.0, self.1)))
    }
}

#[derive(Debug)]
pub struct Call {
    pub name: String,
    pub arguments: Vec<Term>,
    pub span: Span,
}

impl Call {
    pub fn indicator(&self) -> Indicator {
        Indicator(self.name.clone(), self.arguments.len())
    }

    pub fn is(&self, name: &str, arity: usize) -> bool {
        self.name == name && self.arguments.len() == arity
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Unify,
    Differ,
    Assign,
    /// With the orders that satisfy it, as the bytecode has them.
    Compare(u32),
}

#[derive(Debug)]
pub enum Goal {
    Call(Call),
    Relation(Relation, [Term; 2], Span),
}

#[derive(Debug)]
pub struct Clause {
    pub head: Call,
    pub guard: Vec<Goal>,
    pub body: Vec<Goal>,
}

impl Goal {
    pub fn terms(&self) -> &[Term] {
        match self {
            Self::Call(call) => &call.arguments,
            Self::Relation(_, sides, _) => &sides[..],
        }
    }
}

impl Clause {
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        let goals = self.guard.iter().chain(&self.body);
        self.head
            .arguments
            .iter()
            .chain(goals.flat_map(Goal::terms))
    }
}
