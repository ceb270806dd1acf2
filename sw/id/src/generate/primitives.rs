//! The graphs of the builtins, and of what is done to stored objects.

use super::arrays::Checks;
use super::emitter::{Atom, Emitter, ONE, ZERO};
use crate::schema::{ALL, DROPPED, EARLIER_NEW, HASH, NEWEST, Object, PIECE_TABLE, Schema};
use crate::syntax::Role;

/// Each builtin that is one operation. That for floats has an `f` before it.
const OPERATIONS: [(&str, &str); 11] = [
    ("+", "add"),
    ("-", "sub"),
    ("*", "mul"),
    ("<", "lt"),
    ("<=", "le"),
    (">", "gt"),
    (">=", "ge"),
    ("==", "eq"),
    ("<>", "ne"),
    ("#plus", "add"),
    ("#at_most", "le"),
];
const SIGN: Atom = Atom::Integer(i32::MIN);

impl Emitter {
    pub fn builtin(
        &mut self,
        name: &str,
        is_float: bool,
        arguments: &[Atom],
        checks: Checks,
    ) -> Atom {
        let typed = |operation: &str| format!("{}{operation}", if is_float { "f" } else { "" });
        if let Some((_, operation)) = OPERATIONS.iter().find(|it| it.0 == name) {
            return self.pure(&typed(operation), arguments);
        }
        match (name, arguments) {
            ("/", _) => self.shared(&typed("div"), arguments),
            ("mod", _) => self.shared("rem", arguments),
            ("float" | "truncate", _) => self.pure(name, arguments),
            ("min" | "max", &[a, b]) => {
                let is_first =
                    self.pure(&typed(if name == "min" { "le" } else { "ge" }), arguments);
                self.choose(is_first, |_| a, |_| b)
            }
            ("#negate", &[it]) if is_float => self.pure("xor", &[it, SIGN]),
            ("#negate", &[it]) => self.pure("sub", &[ZERO, it]),
            ("abs", &[it]) if is_float => self.pure("and", &[it, Atom::Integer(i32::MAX)]),
            ("abs", &[it]) => {
                let sign = self.pure("shr", &[it, Atom::Integer(31)]);
                let flipped = self.pure("xor", &[it, sign]);
                self.pure("sub", &[flipped, sign])
            }
            ("not", &[it]) => self.pure("eq", &[it, ZERO]),
            ("#int", &[it]) => it,
            ("#is_cons", &[list]) => self.pure("ge", &[list, ZERO]),
            ("#head" | "#tail", &[list]) => self.field(list, (name == "#tail").into()),
            ("hd" | "tl", &[list]) => {
                let is_cons = self.pure("ge", &[list, ZERO]);
                self.choose(
                    is_cons,
                    |it| it.field(list, (name == "tl").into()),
                    |it| it.fault("has an empty list"),
                )
            }
            ("length", &[list]) => self.length(list),
            ("#hole", _) => self.act("allocate", &[ONE]),
            ("#contents", &[hole]) => self.field(hole, 0),
            ("#close", _) => self.effect("write", arguments),
            ("#emit", &[hole, element]) => {
                let link = self.act("allocate", &[Atom::Integer(2)]);
                self.act("write", &[hole, link]);
                self.act("write", &[link, element]);
                self.pure("add", &[link, ONE])
            }
            ("I_array" | "M_array", &[bounds]) => {
                let bounds = self.pair(bounds);
                self.array(&[bounds])
            }
            ("I_matrix" | "M_matrix", &[bounds]) => {
                let dimensions = self.pair(bounds).map(|it| self.pair(it));
                self.array(&dimensions)
            }
            ("bounds", &[array]) => self.bounds(array, 0),
            ("matrix_bounds", &[array]) => {
                let both = [0, 1].map(|it| self.bounds(array, it));
                self.record(&both)
            }
            ("drop", &[object]) => self.effect("write", &[object, Atom::cell(DROPPED), ONE]),
            ("#read1" | "#read2" | "#take1" | "#take2", &[array, ref indices @ ..]) => {
                let address = self.element(array, indices, checks);
                self.act(&name[1..name.len() - 1], &address)
            }
            (_, &[array, ref indices @ .., value]) => {
                let [base, index] = self.element(array, indices, checks);
                self.effect(&name[1..name.len() - 1], &[base, index, value])
            }
            _ => unreachable!("`{name}` has its arguments"),
        }
    }

    /// A store gives nothing, and so nothing waits for it but a barrier.
    fn effect(&mut self, operation: &str, operands: &[Atom]) -> Atom {
        self.act(operation, operands);
        ZERO
    }

    fn pair(&mut self, tuple: Atom) -> [Atom; 2] {
        [0, 1].map(|it| self.field(tuple, it))
    }

    fn bounds(&mut self, array: Atom, dimension: u32) -> Atom {
        let [low, length] = self.dimension(array, dimension);
        let end = self.pure("add", &[low, length]);
        let high = self.pure("sub", &[end, ONE]);
        self.record(&[low, high])
    }

    fn length(&mut self, list: Atom) -> Atom {
        let variables = self.begin_loop(2);
        let is_cons = self.pure("ge", &[variables[0], ZERO]);
        self.line(format!("while {is_cons}"));
        let nexts = [
            self.field(variables[0], 1),
            self.pure("add", &[variables[1], ONE]),
        ];
        self.end_loop(&variables, [&[list, ZERO], &nexts], Some(ONE))[1]
    }

    pub fn stored(
        &mut self,
        schema: &Schema,
        (role, object, field): (Role, usize, usize),
        arguments: &[Atom],
    ) -> Atom {
        let directory = || Atom::cell(schema.directory(object));
        match (role, arguments) {
            (Role::Get, &[it]) => self.field(it, Object::old_cell(field)),
            (Role::Set, &[it, value]) => {
                self.effect("write", &[it, Atom::cell(Object::new_cell(field)), value])
            }
            (Role::SetRoot, &[value]) => {
                self.effect("write", &[Atom::cell(Object::new_cell(field)), value])
            }
            (Role::All, _) => self.pure("read", &[directory(), Atom::cell(ALL)]),
            (Role::Piece, &[piece]) => {
                let table = self.pure("read", &[directory(), Atom::cell(PIECE_TABLE)]);
                self.shared("read", &[table, piece])
            }
            (Role::LookUp, &[_, key]) => {
                let [table, mask] = [0, 1].map(|it| {
                    self.pure(
                        "read",
                        &[directory(), Atom::cell(Object::index_cell(field) + it)],
                    )
                });
                let mixed = self.pure("mul", &[key, Atom::cell(HASH.0)]);
                let hash = self.pure("shr", &[mixed, Atom::cell(HASH.1)]);
                let bucket = self.pure("and", &[hash, mask]);
                self.shared("read", &[table, bucket])
            }
            (Role::New, _) => {
                let made = self.act("allocate", &[Atom::cell(schema.objects[object].cells())]);
                let earlier = self.act("take", &[directory(), Atom::cell(NEWEST)]);
                let newest = self.act("gate", &[made, earlier]);
                self.act("put", &[directory(), Atom::cell(NEWEST), newest]);
                self.act("write", &[made, Atom::cell(EARLIER_NEW), earlier]);
                made
            }
            _ => self.pure("read", &[ZERO, Atom::cell(Object::old_cell(field))]),
        }
    }
}
