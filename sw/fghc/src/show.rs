//! Terms in a cluster's memory, shortened for messages.

use crate::generate::Code;
use ocube_fghc_machine::term::{self, INTEGER, LIST, NIL, VARIABLE, address, identical, tag};

const DEEPEST: u32 = 4;
const MOST_ELEMENTS: u32 = 6;
/// Of one term. After so many, the rest are dots.
const MOST_PARTS: u32 = 24;

pub struct Terms<'a> {
    pub code: &'a Code,
    pub read: &'a dyn Fn(u32) -> u32,
    pub heap: std::ops::Range<u32>,
}

impl Terms<'_> {
    /// An unbound variable is `_`.
    pub fn show(&self, term: u32) -> String {
        self.part(term, 0, &mut { MOST_PARTS })
    }

    fn dereference(&self, mut term: u32) -> u32 {
        // A run that was cut short may have left anything, even a loop.
        for _ in 0..self.heap.len() / 8 {
            if tag(term) != VARIABLE
                || term::is_unbound((self.read)(address(term)), self.heap.start)
            {
                break;
            }
            term = (self.read)(address(term));
        }
        term
    }

    fn part(&self, term: u32, depth: u32, budget: &mut u32) -> String {
        let mut term = self.dereference(term);
        let word = |term, index: u32| (self.read)(address(term) + 4 * index);
        *budget = budget.saturating_sub(1);
        match tag(term) {
            VARIABLE => "_".into(),
            INTEGER => term::value(term).to_string(),
            LIST if depth == DEEPEST => "[...]".into(),
            LIST => {
                let mut elements = Vec::new();
                while tag(term) == LIST && elements.len() < MOST_ELEMENTS as usize && *budget > 0 {
                    elements.push(self.part(word(term, 0), depth + 1, budget));
                    term = self.dereference(word(term, 1));
                }
                let mut tail = String::new();
                if tag(term) == LIST {
                    elements.push("...".into());
                } else if !identical(term, NIL) {
                    tail = format!("|{}", self.part(term, depth + 1, budget));
                }
                format!("[{}{tail}]", elements.join(","))
            }
            _ => {
                let functor = word(term, 0);
                let mut arguments = Vec::new();
                for index in 1..=term::arity(functor) {
                    if depth == DEEPEST || *budget == 0 {
                        arguments.push("...".into());
                        break;
                    }
                    arguments.push(self.part(word(term, index), depth + 1, budget));
                }
                structure(
                    self.code.name(term::name(functor)).unwrap_or("?"),
                    &arguments,
                    ",",
                )
            }
        }
    }
}

/// With its name in quotes if the source would need them.
pub fn structure(name: &str, arguments: &[String], comma: &str) -> String {
    let is_plain = name.starts_with(|it: char| it.is_ascii_lowercase())
        && name
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || it == '_');
    let name = if is_plain || name == "[]" {
        name.into()
    } else {
        format!("'{}'", name.escape_debug())
    };
    match arguments {
        [] => name,
        _ => format!("{name}({})", arguments.join(comma)),
    }
}
