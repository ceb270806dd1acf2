//! The names of values, and what is known of their kinds.

use super::blocks::{Block, Operand};
use super::operators::Kind;
use super::syntax::{Number, Word};
use super::wiring::Wire;
use ocube_config::{Diagnostic, Result, nearest};
use std::collections::HashMap;

#[derive(Clone, Copy)]
pub struct Value {
    pub operand: Operand,
    pub kind: Kind,
    /// It is 0 or 1.
    pub is_comparison: bool,
}

impl Value {
    pub fn token(wire: Wire, kind: Kind) -> Self {
        Self {
            operand: Operand::Token(wire),
            kind,
            is_comparison: false,
        }
    }

    pub fn number(number: Number) -> Self {
        let kind = if matches!(number, Number::Float(_)) {
            Kind::Float
        } else {
            Kind::Integer
        };
        Self {
            operand: Operand::Literal(number.bits()),
            kind,
            is_comparison: false,
        }
    }
}

struct Binding<'a> {
    name: &'a Word,
    value: Value,
    block: Block,
    /// An operation has given it, and nothing has used it yet.
    is_idle: bool,
}

#[derive(Default)]
pub struct Scopes<'a> {
    /// One for each body that is open.
    open: Vec<HashMap<&'a str, Binding<'a>>>,
    /// For each value of no known kind, its first use as each of the two.
    uses: HashMap<Wire, [Option<Word>; 2]>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Scopes<'a> {
    pub fn open(&mut self) {
        self.open.push(HashMap::new());
    }

    /// Warns of what looks like an assignment to a variable of an enclosing block.
    pub fn close(&mut self) {
        let closed = self.open.pop().expect("a body is open");
        let mut lost = Vec::from_iter(
            closed
                .values()
                .filter(|it| it.is_idle && self.has(&it.name.text))
                .map(|it| it.name),
        );
        lost.sort_by_key(|it| it.place.span.start);
        self.warnings.extend(lost.into_iter().map(|name| {
            (name.error(
                format!("this {} is lost as its block ends", name.quoted()),
                "nothing uses it, and the outer one stays as it was",
            ))
            .help("make it a variable of the loop, or `yield` it from both branches")
        }));
    }

    pub fn bind(
        &mut self,
        block: Block,
        names: impl IntoIterator<Item = (&'a Word, Value)>,
        is_idle: bool,
    ) {
        let scope = self.open.last_mut().expect("a body is open");
        scope.extend(names.into_iter().map(|(name, value)| {
            (
                &*name.text,
                Binding {
                    name,
                    value,
                    block,
                    is_idle,
                },
            )
        }));
    }

    pub fn has(&self, name: &str) -> bool {
        self.open.iter().any(|it| it.contains_key(name))
    }

    /// The value of a name that is used as a `kind`, with the block that it was given in.
    pub fn look_up(&mut self, name: &Word, kind: Kind) -> Result<(Value, Block)> {
        let Some(binding) = self
            .open
            .iter_mut()
            .rev()
            .find_map(|it| it.get_mut(&*name.text))
        else {
            let known = self.open.iter().flat_map(HashMap::keys).copied();
            return Err(unknown(
                name,
                "value",
                known,
                "a name must be given on an earlier line",
            ));
        };
        binding.is_idle = false;
        let Value {
            operand,
            kind: found,
            ..
        } = binding.value;
        match (operand, found, kind) {
            (_, _, Kind::Any) => {}
            (Operand::Token(wire), Kind::Any, _) => {
                _ = self.uses.entry(wire).or_default()[kind as usize]
                    .get_or_insert_with(|| name.clone())
            }
            (Operand::Literal(_), ..) => {
                require_kind(name, found, kind).map_err(|error| {
                    error.at(
                        &binding.name.place,
                        "this is its argument, as the run was given it",
                    )
                })?;
            }
            _ => require_kind(name, found, kind)?,
        }
        Ok((binding.value, binding.block))
    }

    /// Refuses an argument of one kind for a parameter that is used only as the other.
    pub fn require_argument(&self, argument: &Word, kind: Kind, parameter: Wire) -> Result<()> {
        let (wanted, usage) = match self.uses.get(&parameter) {
            Some([Some(usage), None]) => (Kind::Integer, usage),
            Some([None, Some(usage)]) => (Kind::Float, usage),
            _ => return Ok(()),
        };
        require_kind(argument, kind, wanted)
            .map_err(|error| error.at(&usage.place, "it is used here"))
    }
}

pub fn unknown<'a>(
    word: &Word,
    what: &str,
    known: impl Iterator<Item = &'a str>,
    otherwise: &str,
) -> Diagnostic {
    let mut known = Vec::from_iter(known);
    known.sort_unstable();
    let label =
        nearest(&word.text, known).map_or(otherwise.into(), |it| format!("did you mean `{it}`?"));
    word.error(format!("there is no {what} {}", word.quoted()), label)
}

pub fn require_kind(word: &Word, found: Kind, wanted: Kind) -> Result<()> {
    let (title, label) = match (found, wanted) {
        (Kind::Integer, Kind::Float) => (
            "an integer, where a float is needed",
            "convert it with `float`, or write it with a point",
        ),
        (Kind::Float, Kind::Integer) => (
            "a float, where an integer is needed",
            "convert it with `truncate`, or use floats throughout",
        ),
        _ => return Ok(()),
    };
    Err(word.error(format!("{} is {title}", word.quoted()), label))
}
