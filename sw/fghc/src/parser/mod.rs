//! Reads clauses. Terms and expressions share one grammar, and `check` says where each belongs.

mod terms;

use crate::syntax::{Call, Checked, Clause, Error, Form, Goal, Relation, Span, Term};
use crate::token::{Class, Token, tokens};
use ocube_config::quoted;
use ocube_fghc_machine::code::{EQUAL, GREATER, LESS};
use ocube_fghc_machine::term::{GREATEST_INTEGER, LEAST_INTEGER};

const RELATIONS: [(&str, Relation); 9] = [
    ("=", Relation::Unify),
    ("\\=", Relation::Differ),
    (":=", Relation::Assign),
    ("<", Relation::Compare(LESS)),
    ("=<", Relation::Compare(LESS | EQUAL)),
    (">", Relation::Compare(GREATER)),
    (">=", Relation::Compare(GREATER | EQUAL)),
    ("=:=", Relation::Compare(EQUAL)),
    ("=\\=", Relation::Compare(LESS | GREATER)),
];

pub fn parse(source: &str) -> Checked<Vec<Clause>> {
    let mut parser = Parser {
        tokens: tokens(source)?,
        next: 0,
        depth: 0,
    };
    let mut clauses = Vec::new();
    while parser.peek().class != Class::End {
        clauses.push(parser.clause()?);
    }
    Ok(clauses)
}

/// `None` if it is out of range, or no integer.
pub fn integer(text: &str) -> Option<i32> {
    let value = text.parse().ok()?;
    (LEAST_INTEGER..=GREATEST_INTEGER)
        .contains(&value)
        .then_some(value)
}

pub fn integer_range() -> String {
    format!("integers run from {LEAST_INTEGER} to {GREATEST_INTEGER}")
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &Token<'a> {
        &self.tokens[self.next]
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek().text == text;
        self.next += usize::from(is_next);
        is_next
    }

    fn eat_one_of<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        choices.iter().find(|it| self.eat(it.0)).map(|it| it.1)
    }

    /// From `start` to the end of the last token read.
    fn since(&self, start: usize) -> Span {
        start..self.tokens[self.next - 1].span.end
    }

    fn unexpected(&self, wanted: &str, hint: &str) -> Error {
        let Token { class, text, span } = self.peek();
        let previous = self.next.checked_sub(1).map(|it| self.tokens[it].class);
        let hint = match (*text, previous) {
            ("is", Some(Class::Variable)) => {
                return Error::new(span, "Flat GHC has no `is`", "write `X := Expression`");
            }
            ("(", Some(Class::Variable)) => {
                "a predicate's or structure's name starts with a small letter"
            }
            _ => hint,
        };
        let found = if *class == Class::End {
            "the end of the file".into()
        } else {
            quoted(text)
        };
        Error::new(span, format!("expected {wanted}, but found {found}"), hint)
    }

    fn expect(&mut self, text: &str, wanted: &str, hint: &str) -> Checked {
        match self.eat(text) {
            true => Ok(()),
            false => Err(self.unexpected(wanted, hint)),
        }
    }

    fn clause(&mut self) -> Checked<Clause> {
        if self.peek().text == ":-" {
            let hint = "a program is only clauses, and starts from the goal `main`";
            return Err(Error::new(
                &self.peek().span,
                "Flat GHC has no directives",
                hint,
            ));
        }
        let term = self.primary()?;
        let head = call(term, "a clause must start with a predicate's name")?;
        let (mut guard, mut body) = (Vec::new(), Vec::new());
        if self.eat(":-") {
            body = self.goals()?;
            if self.eat("|") {
                guard = std::mem::replace(&mut body, self.goals()?);
            }
            let hint = match self.peek().text {
                "|" => "a clause has only one `|`",
                _ => "a comma or full stop may be missing before this",
            };
            self.expect(".", "`,` or `.`", hint)?;
        } else {
            self.expect(".", "`:-` or `.`", "write `Head :- Guard | Body.`")?;
        }
        Ok(Clause { head, guard, body })
    }

    fn goals(&mut self) -> Checked<Vec<Goal>> {
        self.separated(Self::goal)
    }

    fn separated<T>(&mut self, item: fn(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn goal(&mut self) -> Checked<Goal> {
        if matches!(self.peek().text, "|" | "." | "") {
            return Err(self.unexpected("a goal", "write `true` for an empty guard or body"));
        }
        let start = self.peek().span.start;
        let left = self.term()?;
        match self.eat_one_of(&RELATIONS) {
            Some(relation) => {
                let right = self.term()?;
                Ok(Goal::Relation(relation, [left, right], self.since(start)))
            }
            None if self.peek().text == "is" => {
                Err(self.unexpected("`:=`", "write `X := Expression`"))
            }
            None => call(left, "this is not a goal").map(Goal::Call),
        }
    }
}

fn call(Term { form, span }: Term, otherwise: &str) -> Checked<Call> {
    match form {
        Form::Structure(name, arguments) => Ok(Call {
            name,
            arguments,
            span,
        }),
        _ => Err(Error::new(
            &span,
            otherwise,
            "a predicate's name starts with a small letter",
        )),
    }
}
