//! The few forms to which the parser reduces a program, and errors that point into its text.

use ocube_config::{Diagnostic, Place, nearest, quoted};
use std::fmt::Display;

/// Bytes of the source.
pub type Span = std::ops::Range<usize>;
pub type Checked<T> = Result<T, Error>;

/// The deepest that forms may nest. Every pass recurses that far.
pub const DEEPEST: usize = 250;
/// Of brackets, for each of which the parser recurses.
pub const DEEPEST_TEXT: usize = 60;

pub struct Error(Box<(Span, String, String)>);

impl Error {
    /// `label` says how to mend it.
    pub fn new(span: &Span, title: impl Display, label: impl Display) -> Self {
        Self(Box::new((
            span.clone(),
            title.to_string(),
            label.to_string(),
        )))
    }

    pub fn too_deep(span: &Span) -> Self {
        Self::new(
            span,
            format!("brackets may be {DEEPEST_TEXT} deep, and expressions and types {DEEPEST}"),
            "this is deeper; give a part of it a name",
        )
    }

    pub fn unknown<'a>(
        name: &Name,
        what: &str,
        known: impl Iterator<Item = &'a str>,
        otherwise: &str,
    ) -> Self {
        let mut known = Vec::from_iter(known.filter(|it| it.starts_with(char::is_alphabetic)));
        known.sort_unstable();
        let label = nearest(&name.text, known)
            .map_or(otherwise.into(), |it| format!("did you mean `{it}`?"));
        Self::new(
            &name.span,
            format!("there is no {what} {}", quoted(&name.text)),
            label,
        )
    }

    /// At `main`'s name, it is the run's arguments that do not fit.
    pub fn of_arguments(mut self, main: &Span) -> Self {
        if self.0.0 == *main {
            self.0.2 =
                "the run's arguments must suit how `main` uses them; write a float with a point"
                    .into();
        }
        self
    }

    pub fn in_source(self, source: &Place) -> Diagnostic {
        let (span, title, label) = *self.0;
        Diagnostic::bad_input(title).at(&source.part(span), label)
    }
}

/// What a name is looked up among.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// One that the program cannot hide.
    Builtin,
    /// These three name a field, and the next a root.
    Get,
    Set,
    LookUp,
    SetRoot,
    /// These three name a type of object.
    All,
    Piece,
    New,
}

#[derive(Clone, Debug)]
pub struct Name {
    /// Those that the parser makes up start with `#`.
    pub text: String,
    pub span: Span,
    pub role: Role,
    /// Its definition, once it has been resolved.
    pub id: usize,
}

impl Name {
    pub fn new(text: impl Into<String>, span: &Span) -> Self {
        Self {
            text: text.into(),
            span: span.clone(),
            role: Role::Plain,
            id: 0,
        }
    }

    pub fn is_constructor(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    Integer(i32),
    Float(f32),
    Bool(bool),
    Void,
}

#[derive(Clone)]
pub struct Expression {
    pub form: Form,
    pub span: Span,
    pub height: usize,
}

#[derive(Clone)]
pub enum Form {
    Literal(Literal),
    Name(Name),
    Apply(Box<Expression>, Vec<Expression>),
    Tuple(Vec<Expression>),
    /// The first clause whose patterns all match their subjects.
    Case(Vec<Expression>, Vec<Clause>),
    Block(Box<Block>),
    Loop(Box<Loop>),
}

pub type Clause = (Vec<Pattern>, Expression);

#[derive(Clone)]
pub enum Pattern {
    Any,
    Name(Name),
    Literal(Literal, Span),
    Tuple(Vec<Pattern>, Span),
    Constructor(Name, Vec<Pattern>),
}

#[derive(Clone)]
pub enum Statement {
    Value(Pattern, Expression),
    Function(Function),
}

#[derive(Clone)]
pub struct Function {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Expression,
}

/// Statements that use each other, or just one.
#[derive(Clone)]
pub struct Group {
    pub statements: Vec<Statement>,
    pub is_recursive: bool,
}

#[derive(Clone)]
pub struct Block {
    /// Barriers lie between them. Each is one group until it has been resolved, and then has its
    /// groups in an order in which none uses a later one.
    pub segments: Vec<Vec<Group>>,
    /// One, but for the body of a loop, which has one for each variable.
    pub results: Vec<Expression>,
}

#[derive(Clone)]
pub struct Loop {
    /// Each with its first value.
    pub variables: Vec<(Name, Expression)>,
    /// If the first variable counts, its last value, which is a name, and its step of 1 or −1.
    pub last_count: Option<(Expression, i32)>,
    pub bound: Option<Expression>,
    pub test: Expression,
    pub body: Block,
    pub finally: Expression,
}

/// A type as it is written: a name with its arguments. `->` and `,` are such names.
#[derive(Clone)]
pub struct Written(pub Name, pub Vec<Written>);

pub struct DataDeclaration {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub constructors: Vec<Written>,
}

#[derive(Clone)]
pub struct FieldDeclaration {
    pub name: Name,
    pub written: Written,
    pub is_inverse: bool,
}

pub struct Program {
    pub data: Vec<DataDeclaration>,
    pub objects: Vec<(Name, Vec<FieldDeclaration>)>,
    pub roots: Vec<FieldDeclaration>,
    /// The definitions, as a block whose result is that of `main`.
    pub body: Expression,
}

impl Expression {
    pub fn new(form: Form, span: &Span) -> Self {
        let tallest =
            |parts: &mut dyn Iterator<Item = &Self>| parts.map(|it| it.height).max().unwrap_or(0);
        let below = match &form {
            Form::Literal(_) | Form::Name(_) => 0,
            Form::Apply(head, parts) => head.height.max(tallest(&mut parts.iter())),
            Form::Tuple(parts) => tallest(&mut parts.iter()),
            // Each clause is tried within the failure of the one before.
            Form::Case(subjects, clauses) => {
                clauses.len() - 1
                    + tallest(&mut subjects.iter().chain(clauses.iter().map(|it| &it.1)))
            }
            Form::Block(block) => tallest(&mut block.parts()),
            Form::Loop(it) => {
                let firsts = it.variables.iter().map(|it| &it.1);
                tallest(
                    &mut firsts
                        .chain(&it.bound)
                        .chain([&it.test, &it.finally])
                        .chain(it.body.parts()),
                )
            }
        };
        Self {
            form,
            span: span.clone(),
            height: below + 1,
        }
    }

    pub fn within_limit(self) -> Checked<Self> {
        if self.height > DEEPEST {
            Err(Error::too_deep(&self.span))
        } else {
            Ok(self)
        }
    }
}

impl Block {
    pub fn new(segments: Vec<Vec<Statement>>, results: Vec<Expression>) -> Self {
        let group = |statements| {
            vec![Group {
                statements,
                is_recursive: false,
            }]
        };
        Self {
            segments: segments.into_iter().map(group).collect(),
            results,
        }
    }

    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.segments.iter().flatten().flat_map(|it| &it.statements)
    }

    fn parts(&self) -> impl Iterator<Item = &Expression> {
        let bodies = self.statements().map(|it| match it {
            Statement::Value(_, body) | Statement::Function(Function { body, .. }) => body,
        });
        bodies.chain(&self.results)
    }
}

impl Pattern {
    /// Those that it binds.
    pub fn names(&self) -> Vec<&Name> {
        match self {
            Self::Any | Self::Literal(..) => Vec::new(),
            Self::Name(name) => vec![name],
            Self::Tuple(parts, _) | Self::Constructor(_, parts) => {
                parts.iter().flat_map(Self::names).collect()
            }
        }
    }
}
