//! Comprehensions and `++`, as loops.
//!
//! A list grows at a *hole*: the empty cell that its next link will fill. So it can be read while it is made.

use super::Parser;
use super::expressions::COMPARISONS;
use super::forms::{applied, bind, block, builtin, choice, literal, named};
use super::loops::{Bound, Iterations, Source};
use crate::schema::PIECES;
use crate::syntax::{Checked, Expression, Form, Literal, Name, Pattern, Role, Span, Statement};

struct Generator {
    pattern: Pattern,
    source: Source,
    /// What `and` joins in its `when`.
    conditions: Vec<Expression>,
    bound: Bound,
    span: Span,
}

impl Parser<'_> {
    fn generators(&mut self) -> Checked<Vec<Generator>> {
        self.separated("&", |it| {
            let (start, (pattern, source)) = (it.start(), it.generator()?);
            let (span, bound, mut conditions) = (it.since(start), it.bound()?, Vec::new());
            if it.eat("when") {
                let position = it.position;
                conditions = it.separated("and", |it| it.nested(|it| it.operation(COMPARISONS)))?;
                if it.is_at(&["or"]) {
                    it.position = position;
                    conditions = vec![it.single()?];
                }
            }
            Ok(Generator {
                pattern,
                source,
                conditions,
                bound,
                span,
            })
        })
    }

    /// Loops that carry the value of `carried` through `step`, which may use that name.
    /// Without one, no iteration waits for the last.
    fn nest(
        &mut self,
        generators: Vec<Generator>,
        carried: Option<&Name>,
        step: Expression,
    ) -> Checked<Expression> {
        generators
            .into_iter()
            .rev()
            .try_fold(step, |step, mut generator| {
                let key = self.use_index(&mut generator);
                let Generator {
                    pattern,
                    source,
                    conditions,
                    bound,
                    span,
                } = generator;
                let unchanged = || carried.map_or_else(|| literal(Literal::Void, &span), named);
                let guard =
                    |step, condition| choice(condition, [step, unchanged()], &span).within_limit();
                let (step, next) = (
                    conditions.into_iter().rev().try_fold(step, guard)?,
                    self.made_up(&span),
                );
                let variables =
                    Vec::from_iter(carried.map(|it| (it.clone(), [named(it), named(&next)])));
                let iterations = Iterations {
                    variables,
                    body: vec![vec![bind(&next, step)]],
                    bound,
                    finally: unchanged(),
                    span: span.clone(),
                };
                block(
                    Vec::from_iter(key),
                    self.over((pattern, source), iterations)?,
                    &span,
                )
                .within_limit()
            })
    }

    /// If a generator keeps only the objects with some value of an inverse field, it gets just those
    /// that have that value's hash. This gives the statement that computes the value.
    fn use_index(&mut self, generator: &mut Generator) -> Option<Statement> {
        let (Pattern::Name(variable), Some(_)) = (&generator.pattern, extent(&generator.source))
        else {
            return None;
        };
        let is_variable = |it: &Expression| matches!(it.as_call(), Some((name, [])) if name.text == variable.text);
        let mentions_variable = |span: &Span| {
            let first = self.tokens.partition_point(|it| it.span.start < span.start);
            self.tokens[first..]
                .iter()
                .take_while(|it| it.span.end <= span.end)
                .any(|it| it.text == variable.text)
        };
        let (index, side, field) =
            generator
                .conditions
                .iter()
                .enumerate()
                .find_map(|(index, condition)| {
                    let (_, sides) = condition.as_call().filter(|it| it.0.text == "==")?;
                    [0, 1].into_iter().find_map(|side| {
                        let (field, [object]) = sides[side].as_call()? else {
                            return None;
                        };
                        // An earlier condition may be what makes the value safe to compute.
                        let is_safe = index == 0 || sides[1 - side].height == 1;
                        let is_indexed = field.role == Role::Get
                            && self.inverses.contains(&&*field.text)
                            && is_variable(object);
                        (is_indexed && is_safe && !mentions_variable(&sides[1 - side].span))
                            .then(|| (index, 1 - side, field.clone()))
                    })
                })?;
        let key = self.made_up(&generator.span);
        let (Form::Apply(_, sides), Source::List(all)) =
            (&mut generator.conditions[index].form, &generator.source)
        else {
            return None;
        };
        let value = std::mem::replace(&mut sides[side], named(&key));
        generator.source = Source::List(applied(
            Role::LookUp,
            &field,
            vec![all.clone(), named(&key)],
            &generator.span,
        ));
        Some(bind(&key, value))
    }

    /// A list whose first hole is named `hole`. `fill` gives its last hole, which gets `rest`.
    fn listed(
        &mut self,
        hole: &Name,
        fill: Expression,
        rest: Expression,
        span: &Span,
    ) -> Expression {
        let close = Statement::Value(Pattern::Any, builtin("#close", vec![fill, rest], span));
        block(
            vec![bind(hole, builtin("#hole", Vec::new(), span)), close],
            builtin("#contents", vec![named(hole)], span),
            span,
        )
    }

    pub(super) fn appended(
        &mut self,
        left: Expression,
        right: Expression,
        span: &Span,
    ) -> Checked<Expression> {
        let [hole, element] = [(); 2].map(|()| self.made_up(span));
        let step = builtin("#emit", vec![named(&hole), named(&element)], span);
        let generator = Generator {
            pattern: Pattern::Name(element),
            source: Source::List(left),
            conditions: Vec::new(),
            bound: Bound::Default,
            span: span.clone(),
        };
        let fill = self.nest(vec![generator], Some(&hole), step)?;
        Ok(self.listed(&hole, fill, right, span))
    }

    pub(super) fn list_comprehension(&mut self) -> Checked<Expression> {
        let (start, element) = (self.advance().span.start, self.expression()?);
        self.expect("||", "write `{: x * x || x <- xs when x > 0}`")?;
        let (mut generators, span) = (self.generators()?, self.since(start));
        let hole = self.made_up(&span);
        let (key, step) = (
            self.use_index(&mut generators[0]),
            builtin("#emit", vec![named(&hole), element], &span),
        );
        let fill = match extent(&generators[0].source).cloned() {
            Some(objects) => self.in_pieces(&objects, generators, &hole, step)?,
            None => self.nest(generators, Some(&hole), step)?,
        };
        let list = self.listed(&hole, fill, named(&Name::new("Nil", &span)), &span);
        Ok(block(Vec::from_iter(key), list, &span))
    }

    /// Scans each piece of a type's objects into a list of its own, and links those.
    fn in_pieces(
        &mut self,
        objects: &Name,
        mut generators: Vec<Generator>,
        hole: &Name,
        step: Expression,
    ) -> Checked<Expression> {
        let span = generators[0].span.clone();
        let [piece, earlier] = [(); 2].map(|()| self.made_up(&span));
        generators[0].source =
            Source::List(applied(Role::Piece, objects, vec![named(&piece)], &span));
        let link = builtin(
            "#close",
            vec![
                named(&earlier),
                builtin("#contents", vec![named(hole)], &span),
            ],
            &span,
        );
        let own = vec![
            bind(hole, builtin("#hole", Vec::new(), &span)),
            Statement::Value(Pattern::Any, link),
        ];
        let scan = block(
            vec![bind(&earlier, named(hole))],
            block(own, self.nest(generators, Some(hole), step)?, &span),
            &span,
        );
        // If nothing matches, no piece finishes before the last test, which needs a place too.
        let [first, last, bound] =
            [0, PIECES - 1, PIECES + 1].map(|it| literal(Literal::Integer(it as i32), &span));
        let pieces = Generator {
            pattern: Pattern::Name(piece),
            source: Source::Range([first, last], 1),
            conditions: Vec::new(),
            bound: Bound::Given(bound),
            span,
        };
        self.nest(vec![pieces], Some(hole), scan)
    }

    pub(super) fn array_comprehension(&mut self) -> Checked<Expression> {
        let (keyword, bounds) = (self.advance(), self.single()?);
        let span = self.since(keyword.span.start);
        self.expect("of", "write `{array (1, n) of [i] = i * i || i <- 1 to n}`")?;
        self.eat("|");
        let array = self.made_up(&span);
        let mut statements = self.separated("|", |it| {
            let start = it.start();
            it.expect("[", "a clause starts with the index that it fills")?;
            let indices = it.indices()?;
            it.expect("=", "the element follows that")?;
            let (value, span) = (it.expression()?, it.since(start));
            let store = builtin(
                &format!("#write{}", indices.len()),
                [vec![named(&array)], indices, vec![value]].concat(),
                &span,
            );
            let generators = if it.eat("||") {
                it.generators()?
            } else {
                Vec::new()
            };
            Ok(Statement::Value(
                Pattern::Any,
                it.nest(generators, None, store)?,
            ))
        })?;
        statements.push(bind(
            &array,
            builtin(&format!("I_{}", keyword.text), vec![bounds], &span),
        ));

        Ok(block(statements, named(&array), &span))
    }
}

/// The type of object, if the source is `all` of one.
fn extent(source: &Source) -> Option<&Name> {
    let Source::List(list) = source else {
        return None;
    };
    list.as_call()
        .map(|it| it.0)
        .filter(|it| it.role == Role::All)
}
