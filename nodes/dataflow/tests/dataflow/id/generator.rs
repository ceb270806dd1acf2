//! Draws a well-typed program that ends, with a strict evaluator of it that shares nothing with the compiler.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Int,
    Float,
    Bool,
    /// Of integers.
    List,
    /// From integers to integers.
    Function,
}

#[derive(Clone)]
enum Value {
    Int(i32),
    Float(f32),
    Bool(bool),
    List(Vec<i32>),
    Function(Rc<dyn Fn(i32) -> i32>),
}

const TYPES: [Type; 5] = [
    Type::Int,
    Type::Float,
    Type::Bool,
    Type::List,
    Type::Function,
];
const PRELUDE: &str = "type either a b = Left a | Right b;
def first (a, _) = a;
def twice f x = f (f x);
def plus a b = a + b;
";

/// It takes the variables in scope, of which the nth is named `vn`.
type Meaning = Rc<dyn Fn(&[Value]) -> Value>;
type Term = (String, Meaning);

/// The text, and what it prints.
pub fn program(seed: u64) -> (String, String) {
    let mut random = Generator(Xoshiro256PlusPlus::seed_from_u64(seed));
    let terms = TYPES[..4].iter().map(|&it| random.term(it, &[], 4));
    let (texts, values): (Vec<_>, Vec<_>) = terms
        .map(|(text, meaning)| (text, meaning(&[]).printed()))
        .unzip();
    (
        format!("{PRELUDE}def main = ({});", texts.join(",\n")),
        format!("({})", values.join(", ")),
    )
}

impl Value {
    fn printed(&self) -> String {
        match self {
            Self::Int(it) => it.to_string(),
            Self::Float(it) => format!("{it:?}"),
            Self::Bool(it) => it.to_string(),
            Self::List(it) => format!("{it:?}"),
            Self::Function(_) => unreachable!(),
        }
    }

    fn int(self) -> i32 {
        let Self::Int(it) = self else { unreachable!() };
        it
    }

    fn list(self) -> Vec<i32> {
        let Self::List(it) = self else { unreachable!() };
        it
    }

    fn holds(self) -> bool {
        matches!(self, Self::Bool(true))
    }
}

fn with<T: Clone>(scope: &[T], more: &[T]) -> Vec<T> {
    [scope, more].concat()
}

fn term(text: String, meaning: impl Fn(&[Value]) -> Value + 'static) -> Term {
    (format!("({text})"), Rc::new(meaning))
}

/// An operation's text with `$` for each operand, its result, its operands and its meaning.
type Operation = (&'static str, Type, &'static [Type], fn(&[Value]) -> Value);

macro_rules! operations {
    ($($text:literal ($($kind:ident $name:ident),*) $result:ident $value:expr;)*) => {
        &[$(($text, Type::$result, &[$(Type::$kind),*], |operands| {
            let [$(Value::$kind($name)),*] = operands else { unreachable!() };
            Value::$result($value)
        })),*]
    };
}

const OPERATIONS: &[Operation] = operations! {
    "$ + $" (Int a, Int b) Int a.wrapping_add(*b);
    "$ - $" (Int a, Int b) Int a.wrapping_sub(*b);
    "$ * $" (Int a, Int b) Int a.wrapping_mul(*b);
    "$ / 3" (Int a) Int a / 3;
    "mod $ (-5)" (Int a) Int a % -5;
    "min (abs $) (-$)" (Int a, Int b) Int a.wrapping_abs().min(b.wrapping_neg());
    "truncate $" (Float a) Int *a as i32;
    "length $" (List a) Int a.len() as i32;
    "$ $" (Function f, Int a) Int f(*a);
    "$ + $" (Float a, Float b) Float a + b;
    "$ * $ - 0.5" (Float a, Float b) Float a * b - 0.5;
    "float $ / 4.0" (Int a) Float *a as f32 / 4.0;
    "abs (-$)" (Float a) Float a.abs();
    "$ < $" (Int a, Int b) Bool a < b;
    "$ >= $" (Float a, Float b) Bool a >= b;
    "$ <> $" (Bool a, Bool b) Bool a != b;
    "$ and not $ or $" (Bool a, Bool b, Bool c) Bool *a && !b || *c;
    "$ : $" (Int a, List b) List with(&[*a], b);
    "$ ++ $" (List a, List b) List with(a, b);
    "plus $" (Int a) Function { let a = *a; Rc::new(move |b| a.wrapping_add(b)) };
    "twice $" (Function f) Function { let f = f.clone(); Rc::new(move |a| f(f(a))) };
};

struct Generator(Xoshiro256PlusPlus);

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.random_range(0..choices.len())].clone()
    }

    fn leaf(&mut self, kind: Type, scope: &[Type]) -> Term {
        let variables = Vec::from_iter((0..scope.len()).filter(|&it| scope[it] == kind));
        if !variables.is_empty() && self.0.random_bool(0.8) {
            let variable = self.pick(&variables);
            return term(format!("v{variable}"), move |it| it[variable].clone());
        }
        let n = self.0.random_range(-4..9_i32);
        let (text, value) = match kind {
            Type::Int => (n.to_string(), Value::Int(n)),
            Type::Float => (
                format!("{n}.5"),
                Value::Float(format!("{n}.5").parse().unwrap()),
            ),
            Type::Bool => ((n > 1).to_string(), Value::Bool(n > 1)),
            Type::List if n < 0 => ("Nil".into(), Value::List(Vec::new())),
            Type::List => (format!("{n} : 2 : Nil"), Value::List(vec![n, 2])),
            Type::Function => (
                format!("max ({n})"),
                Value::Function(Rc::new(move |it| it.max(n))),
            ),
        };
        term(text, move |_| value.clone())
    }

    fn term(&mut self, kind: Type, scope: &[Type], depth: u32) -> Term {
        let Some(depth) = depth.checked_sub(1) else {
            return self.leaf(kind, scope);
        };
        let (form, other) = (self.0.random_range(0..16), self.pick(&TYPES));
        let bound = self.pick(&["", "bound 1", "bound 2", "unbounded"]);
        let operation = self.pick(&Vec::from_iter(OPERATIONS.iter().filter(|it| it.1 == kind)));
        let [v, w] = [0, 1].map(|it| format!("v{}", scope.len() + it));
        let mut part = |kind, more: &[Type]| self.term(kind, &with(scope, more), depth);
        match (form, kind) {
            (0, _) => {
                let [(p, test), (a, yes), (b, no)] =
                    [Type::Bool, kind, kind].map(|it| part(it, &[]));
                term(format!("if {p} then {a} else {b}"), move |it| {
                    if test(it).holds() { yes(it) } else { no(it) }
                })
            }
            (1 | 2, _) => {
                let ((a, value), (b, body)) = (part(other, &[]), part(kind, &[other]));
                let text = match form {
                    1 => format!("{{r = {b}; {v} = first ({a}, 0.0) in r}}"),
                    _ => format!("{{m = M_array (1, 1); m![1] = {a} --- {v} = m![1] in {b}}}"),
                };
                term(text, move |it| body(&with(it, &[value(it)])))
            }
            (3, _) => {
                let ((l, list), (a, empty), (b, full)) = (
                    part(Type::List, &[]),
                    part(kind, &[]),
                    part(kind, &[Type::Int, Type::List]),
                );
                term(
                    format!("{{case {l} of Nil = {a} | {v} : {w} = {b}}}"),
                    move |it| match list(it).list().split_first() {
                        None => empty(it),
                        Some((&head, tail)) => {
                            full(&with(it, &[Value::Int(head), Value::List(tail.into())]))
                        }
                    },
                )
            }
            (4, _) => {
                let [(p, test), (x, left), (y, right)] =
                    [Type::Bool, other, kind].map(|it| part(it, &[]));
                let (a, body) = part(kind, &[other]);
                let text = format!(
                    "{{case if {p} then Left {x} else Right {y} of Left {v} = {a} | Right r = r}}"
                );
                term(text, move |it| {
                    if test(it).holds() {
                        body(&with(it, &[left(it)]))
                    } else {
                        right(it)
                    }
                })
            }
            (5 | 6, Type::Int | Type::Float | Type::Bool) => {
                let ((n, last), (a, first), (b, next)) = (
                    part(Type::Int, &[]),
                    part(kind, &[]),
                    part(kind, &[Type::Int, kind]),
                );
                let text = format!(
                    "{{n = mod {n} 4; s = {a} in {{{w} = s in {{for {v} <- 0 to n {bound} do next {w} = {b} finally {w}}}}}}}"
                );
                term(text, move |it| {
                    (0..=last(it).int() % 4)
                        .fold(first(it), |sum, i| next(&with(it, &[Value::Int(i), sum])))
                })
            }
            (7, _) => {
                let ((i, index), (a, element)) = (part(Type::Int, &[]), part(kind, &[Type::Int]));
                let text = format!(
                    "{{a = {{array (-1, 1) of [{v}] = {a} || {v} <- 1 downto -1 {bound}}} in a[mod {i} 2]}}"
                );
                term(text, move |it| {
                    element(&with(it, &[Value::Int(index(it).int() % 2)]))
                })
            }
            (8..=11, Type::List) => {
                let ((l, list), (p, test), (a, element)) = (
                    part(kind, &[]),
                    part(Type::Bool, &[Type::Int]),
                    part(Type::Int, &[Type::Int]),
                );
                term(
                    format!("{{: {a} || {v} <- {l} {bound} when {p}}}"),
                    move |it| {
                        let scopes = list(it)
                            .list()
                            .into_iter()
                            .map(|x| with(it, &[Value::Int(x)]));
                        Value::List(
                            scopes
                                .filter(|it| test(it).holds())
                                .map(|it| element(&it).int())
                                .collect(),
                        )
                    },
                )
            }
            (8..=11, Type::Function) => {
                let (a, body) = part(Type::Int, &[Type::Int]);
                term(format!("{{fun {v} = {a}}}"), move |it| {
                    let (scope, body) = (it.to_vec(), body.clone());
                    Value::Function(Rc::new(move |x| {
                        body(&with(&scope, &[Value::Int(x)])).int()
                    }))
                })
            }
            _ => {
                let &(text, _, operands, meaning) = operation;
                let (texts, operands): (Vec<_>, Vec<_>) =
                    operands.iter().map(|&it| part(it, &[])).unzip();
                let text = texts
                    .iter()
                    .fold(text.to_owned(), |text, it| text.replacen('$', it, 1));
                term(text, move |it| {
                    meaning(&Vec::from_iter(operands.iter().map(|operand| operand(it))))
                })
            }
        }
    }
}
