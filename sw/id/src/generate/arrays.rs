//! Makes arrays and finds their elements. [`crate::schema`] has their layout.

use super::emitter::{Atom, Counter, Emitter, ONE, ZERO};

/// Where indices are checked against their bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checks {
    /// Before a `for` loop, for an index that is its counter plus a constant or does not change in it.
    Hoisted,
    Each,
    None,
}

impl Emitter {
    /// Each dimension is its lowest index and its highest.
    pub fn array(&mut self, dimensions: &[[Atom; 2]]) -> Atom {
        let (mut header, mut elements) = (Vec::new(), ONE);
        for &[low, high] in dimensions {
            let before = self.pure("sub", &[low, ONE]);
            let length = self.pure("sub", &[high, before]);
            let is_some = self.pure("gt", &[length, ZERO]);
            let length = self.pure("mul", &[length, is_some]);
            header.extend([low, length]);
            elements = self.pure("mul", &[elements, length]);
        }
        if let [_, rows, _, columns] = header[..] {
            // A product that has wrapped would give a matrix too few cells for its bounds.
            let [rows, columns] = [rows, columns].map(|it| self.pure("float", &[it]));
            let exact = self.pure("fmul", &[rows, columns]);
            let exact = self.pure("truncate", &[exact]);
            let is_huge = self.pure("shr", &[exact, Atom::Integer(30)]);
            let huge = self.pure("shl", &[is_huge, Atom::Integer(30)]);
            elements = self.choose(is_huge, |_| huge, |_| elements);
        }
        let cells = self.pure("add", &[elements, Atom::cell(header.len() as u32)]);
        let array = self.act("allocate", &[cells]);
        for (offset, &value) in (0..).zip(&header) {
            self.act("write", &[array, Atom::cell(offset), value]);
            self.know("read", &[array, Atom::cell(offset)], value);
        }
        array
    }

    /// The lowest index and the length.
    pub fn dimension(&mut self, array: Atom, number: u32) -> [Atom; 2] {
        [0, 1].map(|it| self.pure("read", &[array, Atom::cell(2 * number + it)]))
    }

    /// Two parts of an element's address, of which a request takes the sum.
    pub fn element(&mut self, array: Atom, indices: &[Atom], checks: Checks) -> [Atom; 2] {
        let mut fixed = self.pure("add", &[array, Atom::cell(2 * indices.len() as u32)]);
        let mut terms = Vec::new();
        for (number, &index) in (0..).zip(indices) {
            let [low, length] = self.dimension(array, number);
            let stride = if number as usize + 1 < indices.len() {
                self.dimension(array, number + 1)[1]
            } else {
                ONE
            };
            let passed = match checks {
                Checks::Hoisted => self.hoist_check(fixed, index, [low, length]),
                Checks::Each => None,
                Checks::None => Some(fixed),
            };
            let position = match passed {
                Some(passed) => {
                    let skipped = self.pure("mul", &[low, stride]);
                    fixed = self.pure("sub", &[passed, skipped]);
                    index
                }
                None => self.checked(index, [low, length]),
            };
            terms.push(self.pure("mul", &[position, stride]));
        }
        terms.sort_by_key(|it| it.depth());
        let last = terms.pop().expect("there is an index");
        [
            terms
                .into_iter()
                .fold(fixed, |sum, it| self.pure("add", &[sum, it])),
            last,
        ]
    }

    /// The index less the lowest.
    fn checked(&mut self, index: Atom, [low, length]: [Atom; 2]) -> Atom {
        let position = self.pure("sub", &[index, low]);
        self.shared("within", &[position, length])
    }

    /// If every iteration of the innermost loop makes this access, checks its extremes before the
    /// loop. It gives `value` again once they have passed.
    fn hoist_check(&mut self, value: Atom, index: Atom, dimension: [Atom; 2]) -> Option<Atom> {
        let (
            depth,
            Counter {
                least,
                most,
                offsets,
            },
        ) = (self.depth(), self.scope().counter.clone()?);
        let offset = offsets
            .iter()
            .find(|it| it.0 == index)
            .map(|it| Atom::Integer(it.1));
        if [value, dimension[0], dimension[1]]
            .iter()
            .any(|it| it.depth() == depth)
            || (offset.is_none() && index.depth() == depth)
        {
            return None;
        }
        Some(self.at_depth(depth - 1, |it| {
            let runs = it.pure("le", &[least, most]);
            let check = |it: &mut Self| {
                let extremes = offset.map_or(vec![index], |offset| {
                    [least, most]
                        .map(|end| it.pure("add", &[end, offset]))
                        .into()
                });
                extremes.into_iter().fold(value, |value, extreme| {
                    let position = it.checked(extreme, dimension);
                    it.act("gate", &[value, position])
                })
            };
            it.choose(runs, check, |_| value)
        }))
    }
}
