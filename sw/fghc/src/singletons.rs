//! Finds variables that a body names only once, which are nearly always misspelt.

use crate::syntax::{Clause, Form, Span};
use std::collections::HashMap;

/// Each with its place, unless its name starts with `_`.
pub fn in_body(clause: &Clause) -> Vec<(String, Span)> {
    let mut occurrences = HashMap::<&str, (usize, &Span)>::new();
    for term in clause.terms() {
        term.visit(&mut |term| {
            if let Form::Variable(name) = &term.form {
                occurrences.entry(name).or_insert((0, &term.span)).0 += 1;
            }
        });
    }
    let in_body = clause
        .body
        .iter()
        .flat_map(|goal| goal.terms())
        .flat_map(|term| term.variables());
    let lone = in_body.filter(|name| occurrences[name].0 == 1 && !name.starts_with('_'));
    lone.map(|name| (name.into(), occurrences[name].1.clone()))
        .collect()
}
