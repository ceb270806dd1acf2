//! Infers types, in the way of Hindley and Milner. Only functions are polymorphic.

mod terms;

use crate::builtins::BUILTINS;
use crate::parser::signature;
use crate::resolve::Definition;
use crate::schema::{Schema, Shape};
use crate::syntax::{
    Block, Checked, Error, Expression, Form, Group, Literal, Name, Pattern, Role, Span, Statement,
    Written,
};
use std::collections::{HashMap, HashSet};
use terms::{Clash, Class, Terms, Type};

/// The most characters of a type in a message.
const LONGEST_SHOWN: usize = 120;

pub struct Types {
    pub result: Shape,
    /// The uses of overloaded builtins that are for floats.
    pub floats: HashSet<usize>,
}

struct Inference<'a> {
    terms: Terms,
    definitions: &'a [Definition],
    schema: &'a Schema,
    /// Of values and functions.
    types: HashMap<usize, Type>,
    /// Each use of an overloaded builtin, with the type of its operands.
    overloaded: Vec<(usize, Type)>,
}

pub fn infer(program: &Expression, definitions: &[Definition], schema: &Schema) -> Checked<Types> {
    let terms = Terms::new(schema.objects.iter().map(|it| it.name.clone()).collect());
    let mut inference = Inference {
        terms,
        definitions,
        schema,
        types: HashMap::new(),
        overloaded: Vec::new(),
    };
    let result = inference.expression(program)?;
    // What nothing has decided is an integer.
    let mut shape = |of| {
        inference
            .terms
            .shape(of, &mut Vec::new(), |_| "int", 0)
            .map_err(|_| too_large(&program.span))
    };
    let mut floats = HashSet::new();
    for &(id, operands) in &inference.overloaded {
        floats.extend((shape(operands)? == Shape::plain("float")).then_some(id));
    }
    Ok(Types {
        result: shape(result)?,
        floats,
    })
}

fn too_large(span: &Span) -> Error {
    Error::new(
        span,
        "the types of this program are too large to infer",
        "declare a `type` in place of deeply nested tuples and lists",
    )
}

impl Inference<'_> {
    fn require(&mut self, found: Type, wanted: Type, span: &Span) -> Checked<()> {
        match self.terms.unify(found, wanted, 0) {
            Ok(()) => return Ok(()),
            Err(Clash::TooLarge) => return Err(too_large(span)),
            Err(Clash::Circular) => {
                return Err(Error::new(
                    span,
                    "this would need a type that contains itself",
                    "look for a missing argument, or declare a recursive `type`",
                ));
            }
            Err(Clash::Unlike) => {}
        }
        let restricted = |class| match class {
            Class::Number => "a number",
            Class::Object => "an object",
            _ => "a number, a bool or an object",
        };
        let mut unknowns = Vec::new();
        let [found, wanted] = [found, wanted].map(|it| {
            let shown = self
                .terms
                .shape(it, &mut unknowns, restricted, 0)
                .map(|it| it.to_string());
            shown
                .ok()
                .filter(|it| it.len() <= LONGEST_SHOWN)
                .unwrap_or("a large type".into())
        });
        let label = match (&*found, &*wanted) {
            ("int", "float") | ("float", "int") => {
                "convert with `float` or `truncate`; a function that computes has one kind of number in the whole program"
            }
            ("void", _) => {
                "a block gives a value by `in`, a loop by `finally`, and an `if` needs an `else`"
            }
            (_, "void") => "without `else`, an `if` gives nothing",
            _ if wanted.contains("->") && !found.contains("->") => {
                "it is no function, or has too many arguments; is an operator or `;` missing?"
            }
            _ if found.contains("->") && !wanted.contains("->") => {
                "it is a function; is an argument missing?"
            }
            _ if found.contains("m_") != wanted.contains("m_") => {
                "an M-structure is indexed by `a![i]`, and an I-structure by `a[i]`"
            }
            _ => "change this, or what uses it",
        };
        Err(Error::new(
            span,
            format!("this is `{found}`, but `{wanted}` is needed"),
            label,
        ))
    }

    fn any(&mut self) -> Type {
        self.terms.variable(Class::Any)
    }

    fn plain(&mut self, name: &str) -> Type {
        self.terms.named(name, Vec::new())
    }

    fn literal(&mut self, literal: Literal) -> Type {
        self.plain(match literal {
            Literal::Integer(_) => "int",
            Literal::Float(_) => "float",
            Literal::Bool(_) => "bool",
            Literal::Void => "void",
        })
    }

    /// `variable` stands for each variable in it.
    fn signature(&mut self, Written(name, parts): &Written, variable: Type) -> Type {
        if ["a", "number", "scalar", "thing"].contains(&&*name.text) {
            return variable;
        }
        let parts = parts
            .iter()
            .map(|it| self.signature(it, variable))
            .collect();
        self.terms.named(&name.text, parts)
    }

    /// The types of a constructor's fields, and of what it makes.
    fn constructor(&mut self, data: usize, number: usize) -> (Vec<Type>, Type) {
        let data = &self.schema.data[data];
        let parameters = Vec::from_iter((0..data.parameters).map(|_| self.any()));
        let fields = data.constructors[number]
            .1
            .iter()
            .map(|it| self.terms.of_shape(it, &parameters))
            .collect();
        (fields, self.terms.named(&data.name, parameters))
    }

    fn name(&mut self, name: &Name) -> Checked<Type> {
        Ok(match self.definitions[name.id] {
            Definition::Value => self.types[&name.id],
            Definition::Function { .. } => self
                .terms
                .instantiate(self.types[&name.id], &mut HashMap::new(), 0)
                .map_err(|_| too_large(&name.span))?,
            Definition::Constructor(data, number) => {
                let (fields, made) = self.constructor(data, number);
                self.terms.function(&fields, made)
            }
            Definition::Builtin(index) => {
                let written = BUILTINS[index].1;
                let classes = [
                    ("number", Class::Number),
                    ("scalar", Class::Scalar),
                    ("thing", Class::Object),
                ];
                let class = classes
                    .iter()
                    .find(|it| written.starts_with(it.0))
                    .map(|it| it.1);
                let variable = self.terms.variable(class.unwrap_or(Class::Any));
                self.overloaded.extend(class.map(|_| (name.id, variable)));
                self.signature(&signature(written), variable)
            }
            Definition::Stored(role, object, field) => {
                let declared = &self.schema.objects[object];
                let [object, void, int] = [&*declared.name, "void", "int"].map(|it| self.plain(it));
                let all = self.terms.named("list", vec![object]);
                let field = declared
                    .fields
                    .get(field)
                    .map_or(void, |it| self.terms.of_shape(&it.shape, &[]));
                match role {
                    Role::Plain | Role::Builtin => field,
                    Role::Get => self.terms.function(&[object], field),
                    Role::Set => self.terms.function(&[object, field], void),
                    Role::SetRoot => self.terms.function(&[field], void),
                    Role::LookUp => self.terms.function(&[all, field], all),
                    Role::All => all,
                    Role::Piece => self.terms.function(&[int], all),
                    Role::New => object,
                }
            }
        })
    }

    /// Gives its names their types.
    fn pattern(&mut self, pattern: &Pattern, subject: Type) -> Checked<()> {
        let (parts, (fields, whole), span) = match pattern {
            Pattern::Any => return Ok(()),
            Pattern::Name(name) => return Ok(_ = self.types.insert(name.id, subject)),
            Pattern::Literal(literal, span) => {
                let wanted = self.literal(*literal);
                return self.require(subject, wanted, span);
            }
            Pattern::Tuple(parts, span) => {
                let fields = Vec::from_iter(parts.iter().map(|_| self.any()));
                (parts, (fields.clone(), self.terms.named(",", fields)), span)
            }
            Pattern::Constructor(name, parts) => {
                let Definition::Constructor(data, number) = self.definitions[name.id] else {
                    unreachable!("it has been resolved")
                };
                (parts, self.constructor(data, number), &name.span)
            }
        };
        self.require(whole, subject, span)?;
        parts
            .iter()
            .zip(fields)
            .try_for_each(|(part, field)| self.pattern(part, field))
    }

    fn check(&mut self, expression: &Expression, wanted: Type) -> Checked<()> {
        let found = self.expression(expression)?;
        self.require(found, wanted, &expression.span)
    }

    fn each(&mut self, expressions: &[Expression]) -> Checked<Vec<Type>> {
        expressions.iter().map(|it| self.expression(it)).collect()
    }

    fn expression(&mut self, expression: &Expression) -> Checked<Type> {
        Ok(match &expression.form {
            Form::Literal(literal) => self.literal(*literal),
            Form::Name(name) => self.name(name)?,
            Form::Apply(head, arguments) => {
                let mut applied = self.expression(head)?;
                for argument in arguments {
                    let [parameter, result] = [(); 2].map(|()| self.any());
                    let function = self.terms.function(&[parameter], result);
                    self.require(applied, function, &head.span)?;
                    self.check(argument, parameter)?;
                    applied = result;
                }
                applied
            }
            Form::Tuple(parts) => {
                let parts = self.each(parts)?;
                self.terms.named(",", parts)
            }
            Form::Case(subjects, clauses) => {
                let (subjects, result) = (self.each(subjects)?, self.any());
                for (patterns, body) in clauses {
                    patterns
                        .iter()
                        .zip(&subjects)
                        .try_for_each(|(pattern, &subject)| self.pattern(pattern, subject))?;
                    self.check(body, result)?;
                }
                result
            }
            Form::Block(block) => {
                self.statements(block)?;
                self.expression(&block.results[0])?
            }
            Form::Loop(repeated) => {
                for (name, first) in &repeated.variables {
                    let first = self.expression(first)?;
                    self.types.insert(name.id, first);
                }
                let [int, bool] = ["int", "bool"].map(|it| self.plain(it));
                repeated
                    .bound
                    .iter()
                    .try_for_each(|it| self.check(it, int))?;
                self.check(&repeated.test, bool)?;
                self.statements(&repeated.body)?;
                for ((name, _), next) in repeated.variables.iter().zip(&repeated.body.results) {
                    self.check(next, self.types[&name.id])?;
                }
                self.expression(&repeated.finally)?
            }
        })
    }

    fn statements(&mut self, block: &Block) -> Checked<()> {
        block
            .segments
            .iter()
            .flatten()
            .try_for_each(|it| self.group(it))
    }

    fn group(
        &mut self,
        Group {
            statements,
            is_recursive,
        }: &Group,
    ) -> Checked<()> {
        if let ([Statement::Value(pattern, value)], false) = (&statements[..], is_recursive) {
            let found = self.expression(value)?;
            return self.pattern(pattern, found);
        }
        self.terms.level += 1;
        let mut results = Vec::new();
        for statement in statements {
            let result = self.any();
            results.push(result);
            match statement {
                Statement::Value(pattern, _) => self.pattern(pattern, result)?,
                Statement::Function(function) => {
                    let parameters = Vec::from_iter(function.parameters.iter().map(|_| self.any()));
                    self.types.extend(
                        function
                            .parameters
                            .iter()
                            .map(|it| it.id)
                            .zip(parameters.clone()),
                    );
                    self.types
                        .insert(function.name.id, self.terms.function(&parameters, result));
                }
            }
        }
        for (statement, &result) in statements.iter().zip(&results) {
            match statement {
                Statement::Value(_, body) => self.check(body, result)?,
                Statement::Function(function) => self.check(&function.body, result)?,
            }
        }
        self.terms.level -= 1;

        // The values come first, so that no function generalises what it shares with one.
        for generalises in [false, true] {
            for (statement, &result) in statements.iter().zip(&results) {
                let (settled, span) = match statement {
                    Statement::Value(_, body) if !generalises => (result, &body.span),
                    Statement::Function(function) if generalises => {
                        (self.types[&function.name.id], &function.name.span)
                    }
                    _ => continue,
                };
                self.terms
                    .settle(settled, generalises, 0)
                    .map_err(|_| too_large(span))?;
            }
        }
        Ok(())
    }
}
