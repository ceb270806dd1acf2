//! Terms and expressions.

use super::{Parser, integer, integer_range};
use crate::syntax::{Checked, DEEPEST, Error, Form, Operator, Span, Term};
use crate::token::{Class, Token};
use ocube_config::quoted;
use ocube_fghc_machine::layout::MOST_ARGUMENTS;

/// From the loosest.
const OPERATORS: [&[(&str, Operator)]; 2] = [
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[
        ("*", Operator::Multiply),
        ("/", Operator::Divide),
        ("mod", Operator::Modulo),
    ],
];

impl Parser<'_> {
    pub fn term(&mut self) -> Checked<Term> {
        self.operations(0)
    }

    fn operations(&mut self, level: usize) -> Checked<Term> {
        let Some(operators) = OPERATORS.get(level) else {
            return self.primary();
        };
        let start = self.peek().span.start;
        let mut left = self.operations(level + 1)?;
        while let Some(operator) = self.eat_one_of(operators) {
            let right = self.operations(level + 1)?;
            let form = Form::Operation(operator, Box::new([left, right]));
            left = Term {
                form,
                span: self.since(start),
            };
            if self.depth + height(&left) > DEEPEST {
                return Err(too_deep(&left.span));
            }
        }
        Ok(left)
    }

    pub fn primary(&mut self) -> Checked<Term> {
        let token = self.peek().clone();
        if self.depth > DEEPEST {
            return Err(too_deep(&token.span));
        }
        if token.class == Class::End || token.class == Class::Mark && !"([-".contains(token.text) {
            return Err(self.unexpected("a term", "such as `X`, `3`, `a`, `[H|T]` or `f(X)`"));
        }
        self.next += 1;
        self.depth += 1;
        let form = match (token.class, token.text) {
            (Class::Variable, "_") => Form::Anonymous,
            (Class::Variable, name) => Form::Variable(name.into()),
            (Class::Integer, digits) => literal(digits, &token.span)?,
            (Class::Mark, "-") => self.negative(&token.span)?,
            (Class::Mark, "[") => self.list()?,
            (Class::Mark, _) => {
                let inner = self.term()?;
                self.expect(")", "`)`", "brackets group arithmetic only")?;
                inner.form
            }
            _ => Form::Structure(token.name()?, self.arguments()?),
        };
        self.depth -= 1;
        Ok(Term {
            form,
            span: self.since(token.span.start),
        })
    }

    fn negative(&mut self, minus: &Span) -> Checked<Form> {
        if let Token {
            class: Class::Integer,
            text,
            span,
        } = self.peek().clone()
        {
            self.next += 1;
            return literal(&format!("-{text}"), &(minus.start..span.end));
        }
        let zero = Term {
            form: Form::Integer(0),
            span: minus.clone(),
        };
        Ok(Form::Operation(
            Operator::Subtract,
            Box::new([zero, self.primary()?]),
        ))
    }

    fn arguments(&mut self) -> Checked<Vec<Term>> {
        if !self.eat("(") {
            return Ok(Vec::new());
        } else if self.peek().text == ")" {
            return Err(self.unexpected("an argument", "without arguments, write no brackets"));
        }
        let arguments = self.separated(Self::term)?;
        self.expect(
            ")",
            "`,` or `)`",
            "a comma or bracket may be missing before this",
        )?;
        match arguments.get(MOST_ARGUMENTS as usize) {
            Some(extra) => Err(Error::new(
                &extra.span,
                format!("a goal or structure may have {MOST_ARGUMENTS} arguments"),
                "this is one more; gather some into a list or structure",
            )),
            None => Ok(arguments),
        }
    }

    fn list(&mut self) -> Checked<Form> {
        let nil = || Form::Structure("[]".into(), Vec::new());
        if self.eat("]") {
            return Ok(nil());
        }
        let elements = self.separated(Self::term)?;
        let tail = match self.eat("|") {
            true => self.term()?,
            false => Term {
                form: nil(),
                span: self.peek().span.clone(),
            },
        };
        self.expect("]", "`]`", "write `[A, B]` or `[A, B|Rest]`")?;
        Ok(Form::List(elements, Box::new(tail)))
    }
}

fn literal(text: &str, span: &Span) -> Checked<Form> {
    let too_large = || {
        Error::new(
            span,
            format!("{} is out of range", quoted(text)),
            integer_range(),
        )
    };
    integer(text).map(Form::Integer).ok_or_else(too_large)
}

/// A chain of operators makes a deep tree with no recursion in the parser.
fn height(term: &Term) -> usize {
    let tallest = |terms: &[Term]| terms.iter().map(height).max().unwrap_or(0);
    match &term.form {
        Form::Operation(_, operands) => 1 + tallest(&**operands),
        Form::Structure(_, arguments) => 1 + tallest(arguments),
        Form::List(elements, tail) => 1 + tallest(elements).max(height(tail)),
        _ => 0,
    }
}

fn too_deep(span: &Span) -> Error {
    let title = format!("terms and expressions may be written {DEEPEST} deep");
    Error::new(span, title, "this is deeper; give a part of it a name")
}
