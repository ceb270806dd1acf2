//! Resolves what rust-hdl's syntax tree keeps as text: names, array indices and match labels.

use super::{Access, Lowering, Refusal};
use crate::ir::Note;
use crate::scope::{Scope, identifier};
use evalexpr::{ContextWithMutableVariables, HashMapContext};
use rust_hdl::prelude::AtomKind;

/// The module's name and the lines that head it.
pub(super) fn describe(scope: &Scope) -> (String, Vec<String>) {
    let Some(origin) = &scope.origin else {
        return (
            scope.key.split('$').next().unwrap_or_default().into(),
            Vec::new(),
        );
    };
    let type_path = origin._type_path.split('<').next().unwrap_or_default();
    let mut name = String::new();
    for letter in type_path.rsplit("::").next().unwrap_or_default().chars() {
        if letter.is_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.extend(letter.to_lowercase());
    }
    let summary = origin._summary.lines().map(|line| line.trim().to_owned());
    (
        name,
        summary
            .chain([format!("Described in {type_path}.")])
            .collect(),
    )
}

/// The value of a Rust integer or Boolean literal, such as `0x1f_u8`.
pub(super) fn parse_literal(text: &str) -> Option<i128> {
    if let Ok(flag) = text.parse::<bool>() {
        return Some(flag.into());
    }
    let digits = text.split(['u', 'i']).next()?.replace('_', "");
    let (radix, digits) = match digits.split_at_checked(2) {
        Some(("0x", rest)) => (16, rest),
        Some(("0o", rest)) => (8, rest),
        Some(("0b", rest)) => (2, rest),
        _ => (10, &digits[..]),
    };
    i128::from_str_radix(digits, radix).ok()
}

impl Lowering<'_> {
    /// The signal that `text`, such as `queues[i+1]$push$next`, refers to.
    pub(super) fn symbol(&self, text: &str) -> Result<usize, Refusal> {
        let text: String = text.split_whitespace().collect();
        let mut rest = text.strip_suffix("$next").unwrap_or(&text);
        let mut key = String::new();
        while let Some((before, bracketed)) = rest.split_once('[') {
            let (index, after) = bracketed.split_once(']').unwrap_or((bracketed, ""));
            key += &format!("{before}${}", self.array_index(index)?);
            rest = after;
        }
        key += rest;
        self.by_key.get(&key).copied().ok_or_else(|| {
            let name = key.replace('$', ".");
            format!("`{name}` is not a signal of this block or a port of its children; hold fixed values in a `Constant`")
        })
    }

    /// Where the source reads back an output or a part's input, that is its name for the value.
    pub(super) fn name_what_was_read(&mut self) {
        for &(index, value) in &self.reads {
            let (symbol, module) = (&self.symbols[index], &mut self.draft.module);
            let name = match identifier(&symbol.key).split_once('.') {
                Some((register, "d")) => format!("{register}_next"),
                Some((part, port)) => format!("{part}_{port}"),
                None => symbol.field.name(),
            };
            if symbol.access == Access::Write && value != self.assigned[&index].value {
                module.notes.push((value, Note::Version(name)));
            } else if symbol.field.role != AtomKind::LocalSignal {
                module.names.push((symbol.settled, name));
            }
        }
    }

    fn array_index(&self, text: &str) -> Result<i64, Refusal> {
        let mut context = HashMapContext::new();
        for (name, value) in &self.loop_indices {
            context
                .set_value(name.clone(), (*value as i64).into())
                .expect("all variables are integers");
        }
        evalexpr::eval_int_with_context(text, &context).map_err(|_| {
            format!(
                "the array index `{}` is not made of loop indices and numbers",
                text.replace('$', ".")
            )
        })
    }

    pub(super) fn loop_index(&self, name: &str) -> Option<usize> {
        self.loop_indices
            .iter()
            .rev()
            .find(|(index, _)| index == name)
            .map(|&(_, value)| value)
    }

    /// The width and value of an enum variant written as a path, such as `State$Idle`.
    pub(super) fn variant(&self, text: &str) -> Result<Option<(u32, u32)>, Refusal> {
        let mut segments = text.rsplit('$');
        let (Some(variant), Some(name)) = (segments.next(), segments.next()) else {
            return Ok(None);
        };
        let wanted = format!("{name}::{variant}");
        let mut found = self.symbols.iter().filter_map(|symbol| {
            let value = symbol
                .field
                .variants()
                .iter()
                .position(|variant| *variant == wanted)?;
            Some((symbol.field.width, value as u32))
        });
        let first = found.next();
        match found.all(|other| Some(other) == first) {
            true => Ok(first),
            false => Err(format!("two enums have a variant `{wanted}`; rename one")),
        }
    }
}
