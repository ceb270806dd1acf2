//! Types with unknown parts, and their unification.

use crate::schema::Shape;
use crate::syntax::DEEPEST;
use std::collections::HashMap;

/// A few lines can make types of any size, so the work on them has a limit.
const MOST_STEPS: u32 = 5_000_000;
/// The level of a variable that each use of a function replaces.
const GENERAL: usize = usize::MAX;

pub type Type = usize;

/// What a variable may still become. Only one of `Any` is ever generalised, so an overloaded
/// function resolves one way for the whole program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Any,
    Scalar,
    Number,
    Object,
}

#[derive(Clone)]
enum Term {
    Variable { level: usize, class: Class },
    Link(Type),
    Named(String, Vec<Type>),
}

pub enum Clash {
    Unlike,
    Circular,
    TooLarge,
}

pub struct Terms {
    terms: Vec<Term>,
    objects: Vec<String>,
    /// The functions that are being inferred, one within another.
    pub level: usize,
    steps: u32,
}

impl Terms {
    pub fn new(objects: Vec<String>) -> Self {
        Self {
            terms: Vec::new(),
            objects,
            level: 0,
            steps: 0,
        }
    }

    fn add(&mut self, term: Term) -> Type {
        self.terms.push(term);
        self.terms.len() - 1
    }

    pub fn variable(&mut self, class: Class) -> Type {
        self.add(Term::Variable {
            level: self.level,
            class,
        })
    }

    pub fn named(&mut self, name: &str, arguments: Vec<Type>) -> Type {
        self.add(Term::Named(name.into(), arguments))
    }

    pub fn function(&mut self, parameters: &[Type], result: Type) -> Type {
        parameters
            .iter()
            .rev()
            .fold(result, |result, &it| self.named("->", vec![it, result]))
    }

    pub fn of_shape(&mut self, shape: &Shape, parameters: &[Type]) -> Type {
        match shape {
            Shape::Parameter(index) => parameters[*index],
            Shape::Named(name, parts) => {
                let parts = parts
                    .iter()
                    .map(|it| self.of_shape(it, parameters))
                    .collect();
                self.named(name, parts)
            }
        }
    }

    /// What a type stands for, as one step of a walk that is `depth` deep.
    fn visit(&mut self, start: Type, depth: usize) -> Result<(Type, Term), Clash> {
        let mut end = start;
        while let Term::Link(next) = self.terms[end] {
            (end, self.steps) = (next, self.steps + 1);
        }
        if end != start {
            self.terms[start] = Term::Link(end);
        }
        self.steps += 1;
        if depth > DEEPEST || self.steps > MOST_STEPS {
            Err(Clash::TooLarge)
        } else {
            Ok((end, self.terms[end].clone()))
        }
    }

    pub fn unify(&mut self, a: Type, b: Type, depth: usize) -> Result<(), Clash> {
        match (self.visit(a, depth)?, self.visit(b, depth)?) {
            ((a, _), (b, _)) if a == b => Ok(()),
            ((variable, Term::Variable { level, class }), (other, _))
            | ((other, _), (variable, Term::Variable { level, class })) => {
                self.restrict(other, class)?;
                self.lower(other, (variable, level), depth)?;
                self.terms[variable] = Term::Link(other);
                Ok(())
            }
            ((_, Term::Named(a, of_a)), (_, Term::Named(b, of_b)))
                if a == b && of_a.len() == of_b.len() =>
            {
                of_a.into_iter()
                    .zip(of_b)
                    .try_for_each(|(a, b)| self.unify(a, b, depth + 1))
            }
            _ => Err(Clash::Unlike),
        }
    }

    fn restrict(&mut self, found: Type, wanted: Class) -> Result<(), Clash> {
        let fits = match (&mut self.terms[found], wanted) {
            (_, Class::Any) | (Term::Link(_), _) => true,
            (
                Term::Variable {
                    class: class @ (Class::Any | Class::Scalar),
                    ..
                },
                _,
            ) => {
                *class = wanted;
                true
            }
            (Term::Variable { class, .. }, _) => wanted == Class::Scalar || wanted == *class,
            (Term::Named(name, _), _) => match &**name {
                "int" | "float" => wanted != Class::Object,
                "bool" => wanted == Class::Scalar,
                _ => wanted != Class::Number && self.objects.contains(name),
            },
        };
        if fits { Ok(()) } else { Err(Clash::Unlike) }
    }

    /// Brings a type's variables down to the level of the `variable` that is to become it.
    fn lower(&mut self, within: Type, variable: (Type, usize), depth: usize) -> Result<(), Clash> {
        match self.visit(within, depth)? {
            (found, _) if found == variable.0 => return Err(Clash::Circular),
            (found, Term::Variable { level, class }) => {
                self.terms[found] = Term::Variable {
                    level: level.min(variable.1),
                    class,
                }
            }
            (_, Term::Named(_, parts)) => {
                return parts
                    .into_iter()
                    .try_for_each(|it| self.lower(it, variable, depth + 1));
            }
            (_, Term::Link(_)) => {}
        }
        Ok(())
    }

    /// With `generalises` false, it only keeps the variables from being generalised at this level.
    pub fn settle(&mut self, within: Type, generalises: bool, depth: usize) -> Result<(), Clash> {
        match self.visit(within, depth)? {
            (found, Term::Variable { level, class }) if level > self.level && level != GENERAL => {
                let level = if generalises && class == Class::Any {
                    GENERAL
                } else {
                    self.level
                };
                self.terms[found] = Term::Variable { level, class };
            }
            (_, Term::Named(_, parts)) => {
                return parts
                    .into_iter()
                    .try_for_each(|it| self.settle(it, generalises, depth + 1));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn instantiate(
        &mut self,
        general: Type,
        fresh: &mut HashMap<Type, Type>,
        depth: usize,
    ) -> Result<Type, Clash> {
        Ok(match self.visit(general, depth)? {
            (
                found,
                Term::Variable {
                    level: GENERAL,
                    class,
                },
            ) => *fresh.entry(found).or_insert_with(|| self.variable(class)),
            (_, Term::Named(name, parts)) if !parts.is_empty() => {
                let parts = parts
                    .into_iter()
                    .map(|it| self.instantiate(it, fresh, depth + 1))
                    .collect::<Result<_, _>>()?;
                self.named(&name, parts)
            }
            (found, _) => found,
        })
    }

    /// `unknowns` numbers the variables. `restricted` names those of a class.
    pub fn shape(
        &mut self,
        of: Type,
        unknowns: &mut Vec<Type>,
        restricted: fn(Class) -> &'static str,
        depth: usize,
    ) -> Result<Shape, Clash> {
        Ok(match self.visit(of, depth)? {
            (_, Term::Named(name, parts)) => Shape::Named(
                name,
                parts
                    .into_iter()
                    .map(|it| self.shape(it, unknowns, restricted, depth + 1))
                    .collect::<Result<_, _>>()?,
            ),
            (_, Term::Variable { class, .. }) if class != Class::Any => {
                Shape::plain(restricted(class))
            }
            (found, _) => Shape::Parameter(
                unknowns
                    .iter()
                    .position(|&it| it == found)
                    .unwrap_or_else(|| {
                        unknowns.push(found);
                        unknowns.len() - 1
                    }),
            ),
        })
    }
}
