//! What stands between braces: blocks and their statements, `fun` and `case`.

use super::Parser;
use super::forms::{applied, block, builtin, literal, named};
use crate::syntax::{
    Block, Checked, Clause, Error, Expression, Form, Function, Literal, Name, Pattern, Role, Span,
    Statement,
};

impl Parser<'_> {
    pub(super) fn braces(&mut self) -> Checked<Expression> {
        let start = self.advance().span.start;
        let inner = match self.peek().text {
            "fun" => self.lambda()?,
            "case" => self.case()?,
            "for" | "while" => self.looped()?,
            ":" => self.list_comprehension()?,
            "array" | "matrix" => self.array_comprehension()?,
            _ => {
                let segments = self.statements()?;
                let result = if self.eat("in") {
                    self.expression()?
                } else {
                    literal(Literal::Void, &self.since(start))
                };
                Expression::new(
                    Form::Block(Block::new(segments, vec![result]).into()),
                    &self.since(start),
                )
            }
        };
        self.expect("}", "to close the brace; `;` separates statements")?;
        Ok(Expression {
            span: self.since(start),
            ..inner
        })
    }

    fn lambda(&mut self) -> Checked<Expression> {
        let span = self.advance().span;
        let (name, clause) = (self.made_up(&span), self.clause()?);
        if clause.0.is_empty() {
            return Err(Error::new(
                &span,
                "a function needs a parameter",
                "write `{fun x = x + 1}`",
            ));
        }
        Ok(block(
            vec![self.function(name.clone(), vec![clause])],
            named(&name),
            &span,
        ))
    }

    fn case(&mut self) -> Checked<Expression> {
        let (start, subject) = (self.advance().span.start, self.expression()?);
        let span = self.since(start);
        self.expect("of", "write `{case xs of Nil = 0 | x : rest = x}`")?;
        self.eat("|");
        let clauses = self.separated("|", |it| {
            let pattern = it.expression()?.to_pattern()?;
            it.expect("=", "a clause is a pattern, `=` and its value")?;
            Ok((vec![pattern], it.expression()?))
        })?;
        Ok(Expression::new(Form::Case(vec![subject], clauses), &span))
    }

    /// Parameters, `=` and a body.
    pub(super) fn clause(&mut self) -> Checked<Clause> {
        let patterns = self
            .arguments()?
            .iter()
            .map(Expression::to_pattern)
            .collect::<Checked<_>>()?;
        self.expect("=", "the parameters come first, and then `=` and the body")?;
        Ok((patterns, self.expression()?))
    }

    /// Its clauses have the same number of patterns, and at least one.
    pub(super) fn function(&mut self, name: Name, clauses: Vec<Clause>) -> Statement {
        let parameters = Vec::from_iter(clauses[0].0.iter().map(|_| self.made_up(&name.span)));
        let body = Expression::new(
            Form::Case(parameters.iter().map(named).collect(), clauses),
            &name.span,
        );
        Statement::Function(Function {
            name,
            parameters,
            body,
        })
    }

    /// In segments, between which are barriers.
    pub(super) fn statements(&mut self) -> Checked<Vec<Vec<Statement>>> {
        let mut segments = vec![Vec::new()];
        while !self.is_at(&["}", "in", "finally"]) {
            if self.eat("---") {
                segments.push(Vec::new());
            } else if !self.eat(";") {
                segments
                    .last_mut()
                    .expect("there is one")
                    .push(self.statement()?);
                if !self.is_at(&[";", "---"]) {
                    break;
                }
            }
        }
        Ok(segments)
    }

    fn statement(&mut self) -> Checked<Statement> {
        if self.eat("def") {
            return self.definition();
        }
        let (start, is_choice, left) = (self.start(), self.is_at(&["if"]), self.expression()?);
        if !self.is_at(&["=", ":="]) {
            return Ok(Statement::Value(Pattern::Any, left));
        }
        if is_choice {
            let label = "write `if p then {a[i] = x}`, or `next s = if p then s + 1 else s`";
            return Err(Error::new(
                &self.since(start),
                "a branch is an expression, and no statement",
                label,
            ));
        }
        let (mark, right) = (self.advance().text, self.expression()?);
        let span = self.since(start);
        Ok(match (mark, left.as_call()) {
            (":=", target) => Statement::Value(Pattern::Any, update(target, right, &span)?),
            (_, Some((name, parts)))
                if name.text.starts_with("#read") || name.text.starts_with("#take") =>
            {
                let store = name.text.replace("read", "write").replace("take", "put");
                Statement::Value(
                    Pattern::Any,
                    builtin(&store, [parts, &[right]].concat(), &span),
                )
            }
            (_, Some((name, _))) if name.role == Role::Get => {
                return Err(Error::new(&span, "`=` cannot change a field", "write `:=`"));
            }
            (_, Some((name, parts @ [_, ..])))
                if name.role == Role::Plain && !name.is_constructor() =>
            {
                let patterns = parts
                    .iter()
                    .map(Expression::to_pattern)
                    .collect::<Checked<_>>()?;
                self.function(name.clone(), vec![(patterns, right)])
            }
            _ => Statement::Value(left.to_pattern()?, right),
        })
    }
}

fn update(
    target: Option<(&Name, &[Expression])>,
    value: Expression,
    span: &Span,
) -> Checked<Expression> {
    match target {
        Some((field, [object])) if field.role == Role::Get => {
            Ok(applied(Role::Set, field, vec![object.clone(), value], span))
        }
        Some((root, [])) if root.role == Role::Plain => {
            Ok(applied(Role::SetRoot, root, vec![value], span))
        }
        _ => Err(Error::new(
            span,
            "`:=` changes only a field or a root",
            "write `=` for an element of an array",
        )),
    }
}
