//! Writes a value as one line.

use crate::Heap;
use crate::schema::{NIL, Schema, Shape};
use crate::syntax::DEEPEST;

/// A value may be circular.
const LONGEST: usize = 1 << 20;

struct Printer<'a> {
    schema: &'a Schema,
    heap: &'a dyn Heap,
    text: String,
    is_cut: bool,
}

/// The text, and whether it was cut short. An empty cell is `_`.
pub fn print(value: u32, shape: &Shape, schema: &Schema, heap: &dyn Heap) -> (String, bool) {
    let mut printer = Printer {
        schema,
        heap,
        text: String::new(),
        is_cut: false,
    };
    printer.value(Some(value), shape, (0, false));
    (printer.text, printer.is_cut)
}

impl Printer<'_> {
    fn cell(&self, address: u32, offset: u32) -> Option<u32> {
        self.heap.cell(address.wrapping_add(offset))
    }

    fn each<T>(
        &mut self,
        [opening, separator, closing]: [&str; 3],
        items: impl Iterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        self.text += opening;
        for (index, item) in items.enumerate() {
            self.text += if index > 0 { separator } else { "" };
            write(self, item);
            if self.text.len() > LONGEST && self.is_cut {
                break;
            }
        }
        self.text += closing;
    }

    /// `is_field` if it follows a constructor, and so may need parentheses.
    fn value(&mut self, value: Option<u32>, shape: &Shape, (depth, is_field): (usize, bool)) {
        if depth > DEEPEST || self.text.len() > LONGEST {
            (self.is_cut, _) = (true, self.text.push_str("..."));
            return;
        }
        let Some(value) = value else {
            return self.text.push('_');
        };
        let (heap, inner) = (self.heap, (depth + 1, false));
        let plain = match shape.parts() {
            ("int", _) => (value as i32).to_string(),
            ("float", _) => format!("{:?}", f32::from_bits(value)),
            ("bool", _) => (value != 0).to_string(),
            ("void", _) => "()".into(),
            ("->", _) => "<function>".into(),
            (",", parts) => {
                return self.each(["(", ", ", ")"], (0..).zip(parts), |it, (cell, part)| {
                    it.value(it.cell(value, cell), part, inner)
                });
            }
            ("list", [element]) => {
                let following =
                    |&link: &u32| heap.cell(link.wrapping_add(1)).filter(|&it| it != NIL);
                let links = std::iter::successors(Some(value).filter(|&it| it != NIL), following);
                return self.each(["[", ", ", "]"], links, |it, link| {
                    it.value(it.cell(link, 0), element, inner)
                });
            }
            ("array" | "m_array", [element]) => {
                return self.row(
                    value.wrapping_add(2),
                    self.cell(value, 1).unwrap_or(0),
                    element,
                    inner,
                );
            }
            ("matrix" | "m_matrix", [element]) => {
                let [rows, columns] = [1, 3].map(|it| self.cell(value, it).unwrap_or(0));
                let starts = (0..rows).map(|row| {
                    value
                        .wrapping_add(4)
                        .wrapping_add(row.wrapping_mul(columns))
                });
                return self.each(["[", ", ", "]"], starts.take(LONGEST), |it, start| {
                    it.row(start, columns, element, inner)
                });
            }
            (name, arguments) => match self.schema.data(name) {
                None => format!("<{name}>"),
                Some(data) => {
                    let Some(number) = data.constructor_of(value, || heap.cell(value)) else {
                        return self.text.push('_');
                    };
                    let (constructor, fields) = &data.constructors[number];
                    let [opening, closing] = if is_field && !fields.is_empty() {
                        ["(", ")"]
                    } else {
                        ["", ""]
                    };
                    return self.each(
                        [&format!("{opening}{constructor}"), "", closing],
                        (data.tag_cells()..).zip(fields),
                        |it, (cell, field)| {
                            it.text.push(' ');
                            it.value(
                                it.cell(value, cell),
                                &field.with(arguments),
                                (depth + 1, true),
                            );
                        },
                    );
                }
            },
        };
        self.text += &plain;
    }

    fn row(&mut self, start: u32, length: u32, element: &Shape, place: (usize, bool)) {
        self.each(["[", ", ", "]"], 0..length, |it, cell| {
            it.value(it.cell(start, cell), element, place)
        });
    }
}
