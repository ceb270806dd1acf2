//! A program's declared types, and where their values are in the heap.
//!
//! - A constructor without fields is −1 less its number. Any other is the address of its fields,
//!   which follow its number if the type has several such.
//! - An array starts with its lowest index and its length, for each dimension.
//! - An object has a cell for `drop`, a link to the last new one, and each field's old and new value.
//! - With objects, the heap starts with the roots, as an object, and then a directory for each type.

use crate::syntax::{Checked, Error, FieldDeclaration, Name, Program, Written};
use ocube_config::quoted;
use std::fmt::{self, Display};

pub const NIL: u32 = u32::MAX;
/// A scan of all objects of a type runs in so many loops at once.
pub const PIECES: u32 = 64;
/// The cells of an object.
pub const DROPPED: u32 = 0;
pub const EARLIER_NEW: u32 = 1;
/// Those of a directory, which then has the address of a table and its mask for each field.
pub const ALL: u32 = 0;
pub const NEWEST: u32 = 1;
pub const PIECE_TABLE: u32 = 2;
/// An index hashes a key by this factor and then this shift.
pub const HASH: (u32, u32) = (0x9e37_79b1, 12);
const MOST_FIELDS: usize = 64;

const PLAIN: [(&str, usize); 8] = [
    ("int", 0),
    ("float", 0),
    ("bool", 0),
    ("void", 0),
    ("array", 1),
    ("matrix", 1),
    ("m_array", 1),
    ("m_matrix", 1),
];

/// A type. `->` and `,` are the names of functions and tuples.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Named(String, Vec<Shape>),
    Parameter(usize),
}

#[derive(Debug)]
pub struct Data {
    pub name: String,
    pub parameters: usize,
    pub constructors: Vec<(String, Vec<Shape>)>,
}

#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub shape: Shape,
    pub is_inverse: bool,
}

#[derive(Debug)]
pub struct Object {
    pub name: String,
    pub fields: Vec<Field>,
}

#[derive(Debug)]
pub struct Schema {
    /// The first is `list`.
    pub data: Vec<Data>,
    /// The first holds the roots.
    pub objects: Vec<Object>,
}

impl Shape {
    pub fn plain(name: &str) -> Self {
        Self::Named(name.into(), Vec::new())
    }

    /// A parameter has no name.
    pub fn parts(&self) -> (&str, &[Self]) {
        match self {
            Self::Named(name, arguments) => (name, arguments),
            Self::Parameter(_) => ("", &[]),
        }
    }

    pub fn with(&self, arguments: &[Self]) -> Self {
        match self {
            Self::Named(name, parts) => Self::Named(
                name.clone(),
                parts.iter().map(|it| it.with(arguments)).collect(),
            ),
            Self::Parameter(index) => arguments[*index].clone(),
        }
    }

    fn is_compound(&self) -> bool {
        !matches!(self.parts(), (",", _) | (_, []))
    }
}

impl Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let enclosed = |it: &Self, is_needed| {
            if is_needed {
                format!("({it})")
            } else {
                it.to_string()
            }
        };
        match (self, self.parts()) {
            (Self::Parameter(index), _) => write!(out, "*{index}"),
            (_, (",", parts)) => write!(
                out,
                "({})",
                Vec::from_iter(parts.iter().map(Self::to_string)).join(", ")
            ),
            (_, ("->", [from, to])) => {
                write!(out, "{} -> {to}", enclosed(from, from.parts().0 == "->"))
            }
            (_, (name, parts)) => write!(
                out,
                "{name}{}",
                String::from_iter(
                    parts
                        .iter()
                        .map(|it| format!(" {}", enclosed(it, it.is_compound())))
                )
            ),
        }
    }
}

impl Data {
    /// The cells before a constructor's fields.
    pub fn tag_cells(&self) -> u32 {
        (self
            .constructors
            .iter()
            .filter(|it| !it.1.is_empty())
            .count()
            > 1)
        .into()
    }

    /// The number of the constructor that made a value.
    pub fn constructor_of(&self, value: u32, tag: impl FnOnce() -> Option<u32>) -> Option<usize> {
        let number = match value as i32 {
            ..0 => !value as usize,
            _ if self.tag_cells() == 1 => tag()? as usize,
            _ => self.constructors.iter().position(|it| !it.1.is_empty())?,
        };
        (number < self.constructors.len()).then_some(number)
    }
}

impl Object {
    pub fn old_cell(field: usize) -> u32 {
        2 + 2 * field as u32
    }

    pub fn new_cell(field: usize) -> u32 {
        Self::old_cell(field) + 1
    }

    /// Odd, so that a field of consecutive objects is on each node in turn.
    pub fn cells(&self) -> u32 {
        Self::old_cell(self.fields.len()) | 1
    }

    /// In its directory. The mask follows.
    pub fn index_cell(field: usize) -> u32 {
        3 + 2 * field as u32
    }
}

fn require_distinct<'a>(names: impl Iterator<Item = &'a Name>, taken: &[&str]) -> Checked<()> {
    let mut seen = std::collections::HashSet::<&str>::from_iter(taken.iter().copied());
    let twice = names.into_iter().find(|it| !seen.insert(&it.text));
    twice.map_or(Ok(()), |it| {
        Err(Error::new(
            &it.span,
            format!("{} is taken", quoted(&it.text)),
            "choose another name",
        ))
    })
}

impl Schema {
    pub(crate) fn of(program: &Program) -> Checked<Self> {
        let fields = || {
            program
                .objects
                .iter()
                .flat_map(|it| &it.1)
                .chain(&program.roots)
        };
        let constructors = || program.data.iter().flat_map(|it| &it.constructors);
        let names = program
            .data
            .iter()
            .map(|it| &it.name)
            .chain(program.objects.iter().map(|it| &it.0));
        require_distinct(
            names,
            &[&PLAIN.map(|it| it.0)[..], &["list", "hole"]].concat(),
        )?;
        require_distinct(
            constructors().map(|it| &it.0),
            &["Nil", "Cons", "I_array", "M_array", "I_matrix", "M_matrix"],
        )?;
        require_distinct(fields().map(|it| &it.name), &[])?;
        if let Some(Written(name, _)) =
            constructors().find(|it| !it.0.is_constructor() || it.1.len() > MOST_FIELDS)
        {
            return Err(Error::new(
                &name.span,
                "this is no constructor",
                "one starts with a capital, and has at most 64 fields",
            ));
        }

        let element = Shape::Parameter(0);
        let cons = vec![element.clone(), Shape::Named("list".into(), vec![element])];
        let list = Data {
            name: "list".into(),
            parameters: 1,
            constructors: vec![("Nil".into(), Vec::new()), ("Cons".into(), cons)],
        };
        let data = program.data.iter().map(|it| Data {
            name: it.name.text.clone(),
            parameters: it.parameters.len(),
            constructors: Vec::new(),
        });
        let objects = [""]
            .into_iter()
            .chain(program.objects.iter().map(|it| &*it.0.text));
        let mut schema = Self {
            data: [list].into_iter().chain(data).collect(),
            objects: objects
                .map(|name| Object {
                    name: name.into(),
                    fields: Vec::new(),
                })
                .collect(),
        };
        for (index, declared) in program.data.iter().enumerate() {
            for Written(name, fields) in &declared.constructors {
                let fields = fields
                    .iter()
                    .map(|it| schema.shape(it, &declared.parameters))
                    .collect::<Checked<_>>()?;
                schema.data[1 + index]
                    .constructors
                    .push((name.text.clone(), fields));
            }
        }
        for (index, fields) in [&program.roots]
            .into_iter()
            .chain(program.objects.iter().map(|it| &it.1))
            .enumerate()
        {
            schema.objects[index].fields = fields
                .iter()
                .map(|it| schema.field(it, index == 0))
                .collect::<Checked<_>>()?;
        }
        Ok(schema)
    }

    fn shape(&self, Written(name, arguments): &Written, parameters: &[Name]) -> Checked<Shape> {
        let declared = self
            .data
            .iter()
            .map(|it| (&*it.name, it.parameters))
            .chain(self.objects.iter().map(|it| (&*it.name, 0)));
        let known = PLAIN
            .into_iter()
            .chain(declared)
            .chain([("->", 2), (",", arguments.len())]);
        let parameter = parameters.iter().position(|it| it.text == name.text);
        let wanted = parameter
            .map(|_| 0)
            .or_else(|| Some(known.clone().find(|it| it.0 == name.text)?.1));
        let wanted = wanted.ok_or_else(|| {
            Error::unknown(
                name,
                "type",
                known.map(|it| it.0),
                "a parameter of a type stands before its `=`",
            )
        })?;
        if wanted != arguments.len() {
            let title = format!(
                "the arguments of {} number {wanted}, but here it has {}",
                quoted(&name.text),
                arguments.len()
            );
            return Err(Error::new(
                &name.span,
                title,
                "put a type with arguments in parentheses, as in `(list int)`",
            ));
        }
        // Types that grow as they recur would have no end when they are printed or stored.
        let is_regular = |it: &Written| it.1.is_empty() || !mentions(it, parameters);
        if self
            .data(&name.text)
            .is_some_and(|it| it.name != "list" && it.parameters > 0)
            && !arguments.iter().all(is_regular)
        {
            return Err(Error::new(
                &name.span,
                "this type's argument may only be a parameter, or have none in it",
                "declare a type for the argument",
            ));
        }
        let arguments = arguments
            .iter()
            .map(|it| self.shape(it, parameters))
            .collect::<Checked<_>>()?;
        Ok(parameter.map_or_else(
            || Shape::Named(name.text.clone(), arguments),
            Shape::Parameter,
        ))
    }

    fn field(
        &self,
        FieldDeclaration {
            name,
            written,
            is_inverse,
        }: &FieldDeclaration,
        is_root: bool,
    ) -> Checked<Field> {
        let shape = self.shape(written, &[])?;
        let (head, refuse) = (shape.parts().0, |title, label| {
            Err(Error::new(&name.span, title, label))
        });
        let reached = self.reached(&shape);
        if reached
            .iter()
            .any(|it| ["->", "array", "matrix", "m_array", "m_matrix"].contains(it))
        {
            return refuse(
                "functions and arrays cannot be stored",
                "use numbers, `bool`, objects, tuples, lists and types made of those",
            );
        }
        if is_root && !["int", "float", "bool", "list"].contains(&head) {
            return refuse(
                "a root needs a type with a first value",
                "use `int`, `float`, `bool` or a list",
            );
        }
        if *is_inverse
            && (is_root || !(["int", "bool"].contains(&head) || self.object(head).is_some()))
        {
            return refuse(
                "this cannot have an index",
                "only a field of type `int`, `bool` or an object can be `inverse`",
            );
        }
        Ok(Field {
            name: name.text.clone(),
            shape,
            is_inverse: *is_inverse,
        })
    }

    /// The names of the types in a shape, and in the constructors of those.
    pub(crate) fn reached<'a>(&'a self, shape: &'a Shape) -> Vec<&'a str> {
        let (mut names, mut pending) = (Vec::new(), vec![shape]);
        while let Some((name, arguments)) = pending.pop().map(Shape::parts) {
            pending.extend(arguments);
            if !names.contains(&name) {
                names.push(name);
                pending.extend(
                    self.data(name)
                        .iter()
                        .flat_map(|it| &it.constructors)
                        .flat_map(|it| &it.1),
                );
            }
        }
        names
    }

    pub(crate) fn data(&self, name: &str) -> Option<&Data> {
        self.data.iter().find(|it| it.name == name)
    }

    pub(crate) fn object(&self, name: &str) -> Option<usize> {
        self.objects
            .iter()
            .position(|it| it.name == name)
            .filter(|&it| it > 0)
    }

    /// It declares an object or a root.
    pub fn is_persistent(&self) -> bool {
        self.objects.len() > 1 || !self.objects[0].fields.is_empty()
    }

    /// The address of a type's directory. That of the type after the last is where the directories end.
    pub(crate) fn directory(&self, object: usize) -> u32 {
        let earlier = self.objects[1..object]
            .iter()
            .map(|it| Object::index_cell(it.fields.len()));
        self.objects[0].cells() + earlier.sum::<u32>()
    }
}

fn mentions(Written(name, arguments): &Written, parameters: &[Name]) -> bool {
    parameters.iter().any(|it| it.text == name.text)
        || arguments.iter().any(|it| mentions(it, parameters))
}
