//! Builds the forms that longer constructs stand for, and reads an expression as a pattern.

use crate::syntax::{
    Block, Checked, Error, Expression, Form, Literal, Name, Pattern, Role, Span, Statement,
};

pub fn literal(value: Literal, span: &Span) -> Expression {
    Expression::new(Form::Literal(value), span)
}

pub fn named(name: &Name) -> Expression {
    Expression::new(Form::Name(name.clone()), &name.span)
}

/// A name of some role, applied to `arguments` if there are any.
pub fn applied(role: Role, name: &Name, arguments: Vec<Expression>, span: &Span) -> Expression {
    let head = named(&Name {
        role,
        ..name.clone()
    });
    if arguments.is_empty() {
        head
    } else {
        Expression::new(Form::Apply(head.into(), arguments), span)
    }
}

pub fn builtin(name: &str, arguments: Vec<Expression>, span: &Span) -> Expression {
    applied(Role::Builtin, &Name::new(name, span), arguments, span)
}

pub fn choice(test: Expression, [taken, otherwise]: [Expression; 2], span: &Span) -> Expression {
    let holds = Pattern::Literal(Literal::Bool(true), test.span.clone());
    Expression::new(
        Form::Case(
            vec![test],
            vec![(vec![holds], taken), (vec![Pattern::Any], otherwise)],
        ),
        span,
    )
}

pub fn bind(name: &Name, value: Expression) -> Statement {
    Statement::Value(Pattern::Name(name.clone()), value)
}

pub fn block(statements: Vec<Statement>, result: Expression, span: &Span) -> Expression {
    Expression::new(
        Form::Block(Block::new(vec![statements], vec![result]).into()),
        span,
    )
}

impl Expression {
    /// Its head and its arguments, if it is a name or applies one.
    pub fn as_call(&self) -> Option<(&Name, &[Self])> {
        match &self.form {
            Form::Name(name) => Some((name, &[])),
            Form::Apply(head, arguments) => match &head.form {
                Form::Name(name) => Some((name, arguments)),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn to_pattern(&self) -> Checked<Pattern> {
        let each = |parts: &[Self]| parts.iter().map(Self::to_pattern).collect::<Checked<_>>();
        Ok(match (&self.form, self.as_call()) {
            (Form::Literal(value), _) if !matches!(value, Literal::Float(_)) => {
                Pattern::Literal(*value, self.span.clone())
            }
            (Form::Tuple(parts), _) => Pattern::Tuple(each(parts)?, self.span.clone()),
            (_, Some((name, parts))) if name.is_constructor() => {
                Pattern::Constructor(name.clone(), each(parts)?)
            }
            (_, Some((name, []))) if name.text == "_" => Pattern::Any,
            (_, Some((name, []))) if name.role == Role::Plain => Pattern::Name(name.clone()),
            _ => {
                let label = "a pattern is made of names, integers, `true`, `false`, tuples and constructors";
                return Err(Error::new(&self.span, "this is no pattern", label));
            }
        })
    }
}
