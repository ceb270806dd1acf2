//! Operators, applications and what they apply to.

use super::Parser;
use super::forms::{applied, builtin, choice, literal, named};
use crate::syntax::{Checked, Error, Expression, Form, Literal, Name, Role};
use crate::token::Class;

/// From the loosest on. Those that make lists group to the right.
const OPERATORS: [&[&str]; 6] = [
    &["or"],
    &["and"],
    &["==", "<>", "<", "<=", ">", ">="],
    &[":", "++"],
    &["+", "-"],
    &["*", "/"],
];
pub const COMPARISONS: usize = 2;
const LISTS: usize = 3;
const MOST_ARGUMENTS: usize = 64;

impl Parser<'_> {
    /// It may be a tuple without parentheses.
    pub(super) fn expression(&mut self) -> Checked<Expression> {
        let start = self.start();
        let mut parts = self.separated(",", Self::single)?;
        Ok(if parts.len() == 1 {
            parts.remove(0)
        } else {
            Expression::new(Form::Tuple(parts), &self.since(start))
        })
    }

    pub(super) fn single(&mut self) -> Checked<Expression> {
        self.nested(|it| it.operation(0)?.within_limit())
    }

    pub(super) fn operation(&mut self, level: usize) -> Checked<Expression> {
        let Some(operators) = OPERATORS.get(level) else {
            return self.unary();
        };
        let (mut operands, mut marks) = (vec![self.operation(level + 1)?], Vec::new());
        while self.is_at(operators) {
            marks.push(self.advance().text);
            operands.push(self.operation(level + 1)?);
        }
        if level == LISTS {
            let last = operands.pop().expect("there is one");
            return operands
                .into_iter()
                .zip(marks)
                .rev()
                .try_fold(last, |right, (left, mark)| self.joined(left, mark, right));
        }
        let first = operands.remove(0);
        operands
            .into_iter()
            .zip(marks)
            .try_fold(first, |left, (right, mark)| self.joined(left, mark, right))
    }

    pub(super) fn joined(
        &mut self,
        left: Expression,
        mark: &str,
        right: Expression,
    ) -> Checked<Expression> {
        let span = left.span.start..right.span.end;
        let truth = |value| literal(Literal::Bool(value), &span);
        match mark {
            "and" => choice(left, [right, truth(false)], &span),
            "or" => choice(left, [truth(true), right], &span),
            ":" => applied(
                Role::Plain,
                &Name::new("Cons", &span),
                vec![left, right],
                &span,
            ),
            "++" => self.appended(left, right, &span)?,
            _ => builtin(mark, vec![left, right], &span),
        }
        .within_limit()
    }

    fn unary(&mut self) -> Checked<Expression> {
        let start = self.start();
        if self.eat("if") {
            let test = self.single()?;
            self.expect("then", "write `if test then a else b`")?;
            let taken = self.single()?;
            let otherwise = match self.eat("else") {
                true => self.single()?,
                false => literal(Literal::Void, &self.since(start)),
            };
            return Ok(choice(test, [taken, otherwise], &self.since(start)));
        }
        if self.eat("-") {
            let operand = self.nested(Self::unary)?;
            return Ok(match operand.form {
                Form::Literal(Literal::Integer(value)) => {
                    literal(Literal::Integer(value.wrapping_neg()), &self.since(start))
                }
                Form::Literal(Literal::Float(value)) => {
                    literal(Literal::Float(-value), &self.since(start))
                }
                _ => builtin("#negate", vec![operand], &self.since(start)),
            });
        }
        let head = self.postfixed()?;
        let arguments = self.arguments()?;
        Ok(if arguments.is_empty() {
            head
        } else {
            Expression::new(Form::Apply(head.into(), arguments), &self.since(start))
        })
    }

    pub(super) fn arguments(&mut self) -> Checked<Vec<Expression>> {
        let mut arguments = Vec::new();
        while matches!(
            self.peek().class,
            Class::Name | Class::Integer | Class::Float
        ) || self.is_at(&["(", "{", "true", "false", "all", "new", "next"])
        {
            if arguments.len() == MOST_ARGUMENTS {
                return Err(self.expected("an operator", "a function takes at most 64 arguments"));
            }
            arguments.push(self.postfixed()?);
        }
        Ok(arguments)
    }

    fn postfixed(&mut self) -> Checked<Expression> {
        let (start, mut value) = (self.start(), self.atom()?);
        loop {
            value = if self.eat(".") {
                let field = self.name("a field follows the point")?;
                applied(Role::Get, &field, vec![value], &self.since(start))
            } else if self.is_at(&["[", "!["]) {
                let operation = if self.advance().text == "[" {
                    "read"
                } else {
                    "take"
                };
                let indices = self.indices()?;
                builtin(
                    &format!("#{operation}{}", indices.len()),
                    [vec![value], indices].concat(),
                    &self.since(start),
                )
            } else {
                return Ok(value);
            }
            .within_limit()?;
        }
    }

    /// One or two, and their closing bracket.
    pub(super) fn indices(&mut self) -> Checked<Vec<Expression>> {
        let indices = self.separated(",", Self::single)?;
        self.expect("]", "to close the index")?;
        match indices.get(2) {
            Some(third) => Err(Error::new(
                &third.span,
                "an array has one index, and a matrix two",
                "use an array of matrices",
            )),
            None => Ok(indices),
        }
    }

    fn atom(&mut self) -> Checked<Expression> {
        let (start, token) = (self.start(), self.peek().clone());
        let too_large = |label| Error::new(&token.span, "this number is too large", label);
        let value = match (token.class, token.text) {
            (Class::Name, _) => return Ok(named(&self.name("")?)),
            (Class::Integer, digits) => Literal::Integer(
                digits
                    .parse()
                    .map_err(|_| too_large("an integer is at most 2147483647"))?,
            ),
            (Class::Float, digits) => Literal::Float(
                digits
                    .parse()
                    .ok()
                    .filter(|it: &f32| it.is_finite())
                    .ok_or_else(|| too_large("a float is at most 3.4e38"))?,
            ),
            (_, truth @ ("true" | "false")) => Literal::Bool(truth == "true"),
            (_, "(") => return self.parenthesised(),
            (_, "{") => return self.nested(Self::braces)?.within_limit(),
            (_, keyword @ ("all" | "new" | "next")) => {
                self.advance();
                let name = self.name(if keyword == "next" {
                    "that of a loop's variable"
                } else {
                    "that of a type of object"
                })?;
                return Ok(match keyword {
                    "next" => named(&Name::new(
                        format!("next {}", name.text),
                        &self.since(start),
                    )),
                    "all" => applied(Role::All, &name, Vec::new(), &name.span),
                    _ => applied(Role::New, &name, Vec::new(), &name.span),
                });
            }
            (_, "[") => return Err(self.expected("a value", "write a list as `1 : 2 : Nil`")),
            _ => return Err(self.expected("a value", "such as a name, a number or a block")),
        };
        self.advance();
        Ok(literal(value, &token.span))
    }

    fn parenthesised(&mut self) -> Checked<Expression> {
        let start = self.advance().span.start;
        if self.eat(")") {
            return Ok(literal(Literal::Void, &self.since(start)));
        }
        let inner = self.expression()?;
        self.expect(")", "to close the parenthesis")?;
        Ok(Expression {
            span: self.since(start),
            ..inner
        })
    }
}
