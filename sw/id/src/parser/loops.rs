//! `for` and `while`. A bounded loop stays one, and an unbounded one becomes a recursive function.

use super::Parser;
use super::forms::{bind, block, builtin, choice, literal, named};
use crate::syntax::{
    Block, Checked, Error, Expression, Form, Function, Literal, Loop, Name, Pattern, Span,
    Statement,
};

pub enum Source {
    /// With the step, which is 1 or −1.
    Range([Expression; 2], i32),
    List(Expression),
}

pub enum Bound {
    Default,
    Given(Expression),
    Unbounded,
}

/// All of a loop but its generator or its test.
pub struct Iterations {
    /// Each with its first value and its next.
    pub variables: Vec<(Name, [Expression; 2])>,
    pub body: Vec<Vec<Statement>>,
    pub bound: Bound,
    pub finally: Expression,
    pub span: Span,
}

impl Parser<'_> {
    pub(super) fn looped(&mut self) -> Checked<Expression> {
        let keyword = self.advance();
        if keyword.text == "while" {
            let test = self.single()?;
            let iterations = self.iterations(keyword.span.start)?;
            return self.repeated(iterations, test, None);
        }
        let generator = self.generator()?;
        let iterations = self.iterations(keyword.span.start)?;
        self.over(generator, iterations)
    }

    pub(super) fn generator(&mut self) -> Checked<(Pattern, Source)> {
        let pattern = self.single()?.to_pattern()?;
        self.expect("<-", "write `i <- 1 to n`, or `x <- list`")?;
        let first = self.single()?;
        if !self.is_at(&["to", "downto"]) {
            return Ok((pattern, Source::List(first)));
        }
        let step = if self.advance().text == "to" { 1 } else { -1 };
        Ok((pattern, Source::Range([first, self.single()?], step)))
    }

    pub(super) fn bound(&mut self) -> Checked<Bound> {
        Ok(match () {
            () if self.eat("bound") => Bound::Given(self.single()?),
            () if self.eat("unbounded") => Bound::Unbounded,
            () => Bound::Default,
        })
    }

    fn iterations(&mut self, start: usize) -> Checked<Iterations> {
        let (bound, span) = (self.bound()?, self.since(start));
        self.expect("do", "the loop's statements follow that")?;
        let body = self.statements()?;
        let finally = if self.eat("finally") {
            self.expression()?
        } else {
            literal(Literal::Void, &span)
        };
        let patterns = body.iter().flatten().filter_map(|it| match it {
            Statement::Value(pattern, _) => Some(pattern),
            Statement::Function(_) => None,
        });
        let variable = |next: &Name| {
            let name = Name::new(next.text.strip_prefix("next ")?, &next.span);
            Some((name.clone(), [named(&name), named(next)]))
        };
        let variables = patterns
            .flat_map(Pattern::names)
            .filter_map(variable)
            .collect();
        Ok(Iterations {
            variables,
            body,
            bound,
            finally,
            span,
        })
    }

    /// The generator's own variable comes first, since the first to arrive starts an iteration.
    pub(super) fn over(
        &mut self,
        (pattern, source): (Pattern, Source),
        mut it: Iterations,
    ) -> Checked<Expression> {
        let (span, cursor) = (it.span.clone(), self.made_up(&it.span));
        if let Some(name) = pattern
            .names()
            .into_iter()
            .find(|name| it.variables.iter().any(|it| it.0.text == name.text))
        {
            return Err(Error::new(
                &name.span,
                "`for` gives this variable its values",
                "remove its `next`, or use `while`",
            ));
        }
        let of_cursor = |name| builtin(name, vec![named(&cursor)], &span);
        match source {
            Source::List(list) => {
                it.body[0].insert(0, Statement::Value(pattern, of_cursor("#head")));
                it.variables
                    .insert(0, (cursor.clone(), [list, of_cursor("#tail")]));
                self.repeated(it, of_cursor("#is_cons"), None)
            }
            Source::Range([first, last], step) => {
                let limit = self.made_up(&last.span);
                let next = builtin(
                    "#plus",
                    vec![named(&cursor), literal(Literal::Integer(step), &span)],
                    &span,
                );
                let ends = if step > 0 {
                    [&cursor, &limit]
                } else {
                    [&limit, &cursor]
                };
                it.body[0].insert(0, Statement::Value(pattern, named(&cursor)));
                it.variables.insert(
                    0,
                    (cursor.clone(), [builtin("#int", vec![first], &span), next]),
                );
                let repeated = self.repeated(
                    it,
                    builtin("#at_most", ends.map(named).into(), &span),
                    Some((named(&limit), step)),
                )?;
                block(
                    vec![bind(&limit, builtin("#int", vec![last], &span))],
                    repeated,
                    &span,
                )
                .within_limit()
            }
        }
    }

    fn repeated(
        &mut self,
        mut it: Iterations,
        test: Expression,
        last_count: Option<(Expression, i32)>,
    ) -> Checked<Expression> {
        let span = it.span;
        if it.variables.is_empty() {
            it.variables.push((
                self.made_up(&span),
                [(); 2].map(|()| literal(Literal::Void, &span)),
            ));
        }
        let (variables, nexts): (Vec<_>, _) = it
            .variables
            .into_iter()
            .map(|(name, [first, next])| ((name, first), next))
            .unzip();
        let bound = match it.bound {
            Bound::Default => None,
            Bound::Given(bound) => Some(bound),
            Bound::Unbounded => {
                let (name, (parameters, firsts)) =
                    (self.made_up(&span), variables.into_iter().unzip());
                let call =
                    |arguments| Expression::new(Form::Apply(named(&name).into(), arguments), &span);
                let again = Expression::new(
                    Form::Block(Block::new(it.body, vec![call(nexts)]).into()),
                    &span,
                );
                let function = Function {
                    name: name.clone(),
                    parameters,
                    body: choice(test, [again, it.finally], &span),
                };
                return block(vec![Statement::Function(function)], call(firsts), &span)
                    .within_limit();
            }
        };
        let repeated = Loop {
            variables,
            last_count,
            bound,
            test,
            body: Block::new(it.body, nexts),
            finally: it.finally,
        };
        Expression::new(Form::Loop(repeated.into()), &span).within_limit()
    }
}
