//! Gathers clauses into predicates, and checks that each goal and term is where it may be.

use crate::syntax::{Call, Checked, Clause, Error, Form, Goal, Indicator, Relation, Term};
use ocube_config::{nearest, quoted};
use std::collections::BTreeMap;

pub type Predicates = BTreeMap<Indicator, Vec<Clause>>;

const TESTS: [(&str, usize); 5] = [
    ("true", 0),
    ("otherwise", 0),
    ("integer", 1),
    ("atom", 1),
    ("wait", 1),
];
const BODY_BUILT_INS: [(&str, usize); 2] = [("true", 0), ("print", 1)];

fn is_among(call: &Call, built_ins: &[(&str, usize)]) -> bool {
    built_ins.iter().any(|&(name, arity)| call.is(name, arity))
}

pub fn predicates(clauses: Vec<Clause>) -> Checked<Predicates> {
    let mut predicates = Predicates::new();
    for clause in clauses {
        predicates
            .entry(clause.head.indicator())
            .or_default()
            .push(clause);
    }
    let mut clauses = Vec::from_iter(predicates.values().flatten());
    clauses.sort_by_key(|it| it.head.span.start);
    for clause in clauses {
        head(&clause.head)?;
        clause.guard.iter().try_for_each(test)?;
        clause
            .body
            .iter()
            .try_for_each(|goal| body_goal(goal, &predicates))?;
    }
    if !predicates.keys().any(|it| it.0 == "main") {
        return Err(Error::new(
            &(0..0),
            "there is no `main`",
            "a program starts from it: write `main :- ...`",
        ));
    }
    Ok(predicates)
}

fn head(head: &Call) -> Checked {
    if is_among(head, &TESTS) || is_among(head, &BODY_BUILT_INS) {
        let hint = match head.name.as_str() {
            "otherwise" => "it is a guard: write `Head :- otherwise | Body.`",
            _ => "choose another name",
        };
        return Err(Error::new(
            &head.span,
            format!("{} is built in", head.indicator()),
            hint,
        ));
    }
    head.arguments.iter().try_for_each(data)
}

fn test(goal: &Goal) -> Checked {
    match goal {
        Goal::Call(call) if is_among(call, &TESTS) => call.arguments.iter().try_for_each(data),
        Goal::Call(call) => {
            let hint = match nearest(&call.name, TESTS.map(|it| it.0)) {
                Some(name) if name != call.name => format!("did you mean `{name}`?"),
                _ => "a guard has only comparisons, `=`, `\\=`, `integer/1`, `atom/1`, `wait/1` and `otherwise`; \
                      call this in a body, and test its result in another predicate"
                    .into(),
            };
            Err(Error::new(
                &call.span,
                format!("a guard cannot call {}", call.indicator()),
                hint,
            ))
        }
        Goal::Relation(Relation::Assign, _, span) => Err(Error::new(
            span,
            "a guard cannot assign",
            "move this after the `|`, or compare with `=:=`",
        )),
        Goal::Relation(Relation::Compare(_), sides, _) => sides.iter().try_for_each(expression),
        Goal::Relation(_, sides, _) => sides.iter().try_for_each(data),
    }
}

fn body_goal(goal: &Goal, predicates: &Predicates) -> Checked {
    let misplaced = |span| {
        Err(Error::new(
            span,
            "a test belongs in a guard",
            "write `Head :- Test | Body.`",
        ))
    };
    match goal {
        Goal::Call(call)
            if is_among(call, &BODY_BUILT_INS) || predicates.contains_key(&call.indicator()) =>
        {
            call.arguments.iter().try_for_each(data)
        }
        Goal::Call(call) if is_among(call, &TESTS) => misplaced(&call.span),
        Goal::Call(call) => Err(undefined(call, predicates)),
        Goal::Relation(Relation::Unify, sides, _) => sides.iter().try_for_each(data),
        Goal::Relation(Relation::Assign, [target, value], _) => match target.form {
            Form::Variable(_) | Form::Anonymous | Form::Integer(_) => expression(value),
            _ => Err(Error::new(
                &target.span,
                "this cannot take the result of `:=`",
                "write a variable",
            )),
        },
        Goal::Relation(_, _, span) => misplaced(span),
    }
}

fn undefined(call: &Call, predicates: &Predicates) -> Error {
    let known = predicates
        .keys()
        .map(|it| (it.0.as_str(), it.1))
        .chain(BODY_BUILT_INS);
    let namesakes = known.clone().filter(|it| it.0 == call.name);
    let namesakes = Vec::from_iter(namesakes.map(|it| Indicator(it.0.into(), it.1).to_string()));
    let hint = if !namesakes.is_empty() {
        format!(
            "the number of arguments differs from {}",
            namesakes.join(" and ")
        )
    } else if matches!(call.name.as_str(), "write" | "writeln" | "nl" | "format") {
        "`print(X)` writes a term and ends the line".into()
    } else if let Some(name) = nearest(&call.name, known.map(|it| it.0)) {
        format!("did you mean {}?", quoted(name))
    } else {
        "no clause defines it".into()
    };
    Error::new(
        &call.span,
        format!("there is no predicate {}", call.indicator()),
        hint,
    )
}

fn data(term: &Term) -> Checked {
    match term.find(|form| matches!(form, Form::Operation(..))) {
        Some(operation) => Err(Error::new(
            &operation.span,
            "arithmetic is done only by `:=` and comparisons",
            "compute it with `X := Expression`, or for data write a structure such as `pair(A, B)`",
        )),
        None => Ok(()),
    }
}

fn expression(term: &Term) -> Checked {
    match term.find(|form| matches!(form, Form::Anonymous | Form::Structure(..) | Form::List(..))) {
        Some(other) => Err(Error::new(
            &other.span,
            "this is not an integer expression",
            "use integers, named variables, `+`, `-`, `*`, `/` and `mod`; other terms take `=`",
        )),
        None => Ok(()),
    }
}
