//! Compiles predicates to bytecode.

mod body;
mod code;
mod emitter;
mod guard;

pub use code::{Code, Origin, Role, words};

use crate::check::Predicates;
use crate::syntax::{Checked, Clause, Form, Goal, Indicator, Relation, Term};
use code::Predicate;
use emitter::Emitter;
use ocube_fghc_machine::code::{NO_CLAUSE, PRINT, PROCEED};
use ocube_fghc_machine::layout::MOST_WAITS;

pub fn generate(predicates: &Predicates) -> Checked<Code> {
    let mut code = Code::default();
    code.atom("[]");
    for term in predicates.values().flatten().flat_map(Clause::terms) {
        term.visit(&mut |term| {
            if let Form::Structure(name, _) = &term.form {
                code.atom(name);
            }
        });
    }
    let no_clause = code.word(0);
    code.emit(NO_CLAUSE, [0; 3]);

    let print = Predicate {
        entry: code.word(no_clause),
        head: 0..0,
    };
    code.emit(PRINT, [0; 3]);
    code.emit(PROCEED, [0; 3]);
    code.predicates.insert(Indicator("print".into(), 1), print);

    let mut calls = Vec::new();
    for (indicator, clauses) in predicates {
        let predicate = Predicate {
            entry: code.here(),
            head: clauses[0].head.span.clone(),
        };
        code.predicates.insert(indicator.clone(), predicate);
        for (index, clause) in clauses.iter().enumerate() {
            let mut emitter = Emitter::new(&mut code, clause, no_clause);
            let (variables, links) = guard::compile(&mut emitter, clause)?;
            calls.extend(body::compile(&mut emitter, &clause.body, variables)?);
            let next = if index + 1 == clauses.len() {
                no_clause
            } else {
                code.here()
            };
            links.into_iter().for_each(|link| code.patch(link, next));
        }
        // A goal that waits for several variables takes a record, a flag and a hook for each.
        let waits = clauses.iter().map(most_waits).sum::<u32>().min(MOST_WAITS);
        code.needs.records = code.needs.records.max(2 + waits);
        code.needs.arguments = code.needs.arguments.max(indicator.1 as u32);
    }
    for (address, callee) in calls {
        code.patch(address, code.predicates[&callee].entry);
    }
    Ok(code)
}

/// A clause stops at the first test that must wait, but a comparison of terms may wait for two variables.
fn most_waits(clause: &Clause) -> u32 {
    let variables = Vec::from_iter(clause.head.arguments.iter().flat_map(Term::variables));
    let has_repeats = std::collections::HashSet::<_>::from_iter(&variables).len() < variables.len();
    let compares =
        |goal: &Goal| matches!(goal, Goal::Relation(Relation::Unify | Relation::Differ, ..));
    1 + u32::from(has_repeats || clause.guard.iter().any(compares))
}
