//! The top of a program: definitions, types, objects and roots.

use super::Parser;
use super::forms::{bind, block, literal, named};
use crate::Argument;
use crate::syntax::{
    Checked, DataDeclaration, Error, Expression, FieldDeclaration, Form, Literal, Name, Program,
    Statement, Written,
};
use crate::token::Class;

impl Parser<'_> {
    pub(super) fn program(&mut self, arguments: &[Argument]) -> Checked<Program> {
        let (mut data, mut objects, mut roots, mut definitions) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        while self.peek().class != Class::End {
            match () {
                () if self.eat("def") => definitions.push(self.definition()?),
                () if self.eat("type") => data.push(self.data()?),
                () if self.eat("object") => objects.push(self.object()?),
                () if self.eat("root") => roots.push(self.field()?),
                () => {
                    return Err(self.expected(
                        "`def`, `type`, `object` or `root`",
                        "a comment starts with `%`",
                    ));
                }
            }
            self.expect(";", "that ends each declaration")?;
        }
        let main = definitions.iter().find_map(|it| match it {
            Statement::Function(it) if it.name.text == "main" => {
                Some((it.name.clone(), it.parameters.len()))
            }
            Statement::Value(pattern, _) => pattern
                .names()
                .into_iter()
                .find(|it| it.text == "main")
                .map(|it| (it.clone(), 0)),
            Statement::Function(_) => None,
        });
        let (main, parameters) = main.ok_or_else(|| {
            Error::new(
                &self.peek().span,
                "the program has no `main`",
                "add `def main = …;`, whose value is printed",
            )
        })?;
        if parameters != arguments.len() {
            let title = format!(
                "the arguments of `main` number {parameters}, but the run has {}",
                arguments.len()
            );
            return Err(Error::new(
                &main.span,
                title,
                "set `traffic.arguments`; `ocube run` also takes them after `--`",
            ));
        }
        let value = |&it| match it {
            Argument::Integer(value) => literal(Literal::Integer(value), &main.span),
            Argument::Float(value) => literal(Literal::Float(value), &main.span),
        };
        let call = Expression::new(
            Form::Apply(named(&main).into(), arguments.iter().map(value).collect()),
            &main.span,
        );
        Ok(Program {
            data,
            objects,
            roots,
            body: block(definitions, call, &main.span).within_limit()?,
        })
    }

    /// What follows `def`.
    pub(super) fn definition(&mut self) -> Checked<Statement> {
        let name = self.name("write `def twice x = 2 * x;`")?;
        if name.is_constructor() {
            return Err(Error::new(
                &name.span,
                "only a constructor starts with a capital",
                "use a small letter",
            ));
        }
        let mut clauses = vec![self.clause()?];
        if clauses[0].0.is_empty() {
            return Ok(bind(&name, clauses.remove(0).1));
        }
        while self.eat("|") {
            let (again, clause) = (
                self.name("each clause repeats the function's name")?,
                self.clause()?,
            );
            if again.text != name.text || clause.0.len() != clauses[0].0.len() {
                return Err(Error::new(
                    &again.span,
                    "this clause is unlike the first",
                    "each has the same name and number of parameters",
                ));
            }
            clauses.push(clause);
        }
        Ok(self.function(name, clauses))
    }

    fn data(&mut self) -> Checked<DataDeclaration> {
        let example = "write `type tree = Leaf | Node tree int tree;`";
        let (name, mut parameters) = (self.name(example)?, Vec::new());
        while !self.eat("=") {
            parameters.push(self.name(example)?);
        }
        let constructors = self.separated("|", |it| {
            Ok(Written(it.name(example)?, it.type_arguments()?))
        })?;
        Ok(DataDeclaration {
            name,
            parameters,
            constructors,
        })
    }

    fn object(&mut self) -> Checked<(Name, Vec<FieldDeclaration>)> {
        let example = "write `object part = {id: int inverse; cost: int};`";
        let (name, mut fields) = (self.name(example)?, Vec::new());
        self.expect("=", example)?;
        self.expect("{", example)?;
        while !self.eat("}") {
            fields.push(self.field()?);
            if !self.is_at(&["}"]) {
                self.expect(";", "that separates fields")?;
            }
        }
        Ok((name, fields))
    }

    fn field(&mut self) -> Checked<FieldDeclaration> {
        let name = self.name("write a name, `:` and a type")?;
        self.expect(":", "its type follows that")?;
        Ok(FieldDeclaration {
            name,
            written: self.written()?,
            is_inverse: self.eat("inverse"),
        })
    }

    pub(super) fn written(&mut self) -> Checked<Written> {
        self.nested(|it| {
            let Written(name, mut arguments) = it.type_atom()?;
            arguments.extend(it.type_arguments()?);
            Ok(match it.eat("->") {
                true => Written(
                    Name::new("->", &name.span),
                    vec![Written(name, arguments), it.written()?],
                ),
                false => Written(name, arguments),
            })
        })
    }

    fn type_arguments(&mut self) -> Checked<Vec<Written>> {
        let mut arguments = Vec::new();
        while self.peek().class == Class::Name || self.is_at(&["(", "array", "matrix"]) {
            arguments.push(self.type_atom()?);
        }
        Ok(arguments)
    }

    fn type_atom(&mut self) -> Checked<Written> {
        let span = self.peek().span.clone();
        if self.is_at(&["array", "matrix"]) {
            return Ok(Written(Name::new(self.advance().text, &span), Vec::new()));
        }
        if !self.eat("(") {
            return Ok(Written(
                self.name("a type, such as `int` or `(list float)`")?,
                Vec::new(),
            ));
        }
        let mut parts = self.separated(",", Self::written)?;
        self.expect(")", "to close the parenthesis")?;
        Ok(if parts.len() == 1 {
            parts.remove(0)
        } else {
            Written(Name::new(",", &span), parts)
        })
    }
}
