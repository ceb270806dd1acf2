//! Tests and binds patterns, and makes the values that they match.

use super::Generator;
use super::emitter::{Atom, ONE, ZERO};
use crate::resolve::Definition;
use crate::schema::Data;
use crate::syntax::{Checked, Clause, Literal, Name, Pattern};

impl<'a> Generator<'a> {
    fn constructor(&self, name: &Name) -> (&'a Data, usize) {
        let Definition::Constructor(data, number) = self.definitions[name.id] else {
            unreachable!("it has been resolved")
        };
        (&self.schema.data[data], number)
    }

    pub(super) fn construct(&mut self, data: &Data, number: usize, fields: &[Atom]) -> Atom {
        let tag = [Atom::cell(number as u32)];
        if fields.is_empty() {
            Atom::cell(!(number as u32))
        } else if data.tag_cells() == 0 {
            self.emitter.record(fields)
        } else {
            // Another constructor's clause must not know these: it could hoist a read of one as an array.
            self.emitter.cells(&[&tag, fields].concat())
        }
    }

    /// Its parts, and the cell of the first.
    fn parts(&self, pattern: &'a Pattern) -> (&'a [Pattern], u32) {
        match pattern {
            Pattern::Tuple(parts, _) => (parts, 0),
            Pattern::Constructor(name, parts) => (parts, self.constructor(name).0.tag_cells()),
            _ => (&[], 0),
        }
    }

    fn can_fail(&self, pattern: &'a Pattern) -> bool {
        match pattern {
            Pattern::Literal(literal, _) => *literal != Literal::Void,
            Pattern::Constructor(name, _) if self.constructor(name).0.constructors.len() > 1 => {
                true
            }
            _ => self.parts(pattern).0.iter().any(|it| self.can_fail(it)),
        }
    }

    /// `then` is computed only if `first` holds.
    fn both(&mut self, first: Atom, then: impl FnOnce(&mut Self) -> Atom) -> Atom {
        if first == ONE {
            return then(self);
        }
        self.emitter.branch();
        let second = then(self);
        let taken = self.emitter.yielded(second);
        self.emitter.branch();
        let otherwise = self.emitter.yielded(ZERO);
        self.emitter.join(first, [taken, otherwise])
    }

    fn matches(&mut self, pattern: &'a Pattern, subject: Atom) -> Atom {
        let mut holds = match pattern {
            Pattern::Literal(Literal::Bool(true), _) => subject,
            Pattern::Literal(Literal::Bool(false), _) => self.emitter.pure("eq", &[subject, ZERO]),
            Pattern::Literal(Literal::Integer(value), _) => {
                self.emitter.pure("eq", &[subject, Atom::Integer(*value)])
            }
            Pattern::Constructor(name, parts) => match self.constructor(name) {
                (data, _) if data.constructors.len() == 1 => ONE,
                (_, number) if parts.is_empty() => self
                    .emitter
                    .pure("eq", &[subject, Atom::cell(!(number as u32))]),
                (data, number) => {
                    let has_fields = self.emitter.pure("ge", &[subject, ZERO]);
                    let has_tag = |it: &mut Self| {
                        let tag = it.emitter.field(subject, 0);
                        it.emitter.pure("eq", &[tag, Atom::cell(number as u32)])
                    };
                    if data.tag_cells() == 0 {
                        has_fields
                    } else {
                        self.both(has_fields, has_tag)
                    }
                }
            },
            _ => ONE,
        };
        let (parts, first) = self.parts(pattern);
        for (offset, part) in (first..).zip(parts) {
            if self.can_fail(part) {
                holds = self.both(holds, |it| {
                    let field = it.emitter.field(subject, offset);
                    it.matches(part, field)
                });
            }
        }
        holds
    }

    /// The subject is known to match.
    fn bind(&mut self, pattern: &'a Pattern, subject: Atom) {
        if let Pattern::Name(name) = pattern {
            self.values.insert(name.id, subject);
        }
        let (parts, first) = self.parts(pattern);
        for (offset, part) in (first..).zip(parts).filter(|it| !it.1.names().is_empty()) {
            let field = self.emitter.field(subject, offset);
            self.bind(part, field);
        }
    }

    pub(super) fn bind_checked(&mut self, pattern: &'a Pattern, mut subject: Atom) {
        if self.can_fail(pattern) {
            let holds = self.matches(pattern, subject);
            subject = self.emitter.choose(
                holds,
                |_| subject,
                |it| it.fault("does not match its pattern"),
            );
        }
        self.bind(pattern, subject);
    }

    pub(super) fn clauses(&mut self, subjects: &[Atom], clauses: &'a [Clause]) -> Checked<Atom> {
        let Some(((patterns, body), rest)) = clauses.split_first() else {
            return Ok(self.emitter.fault("has no clause that matches"));
        };
        let (mut holds, pairs) = (ONE, || patterns.iter().zip(subjects));
        for (pattern, &subject) in pairs() {
            if self.can_fail(pattern) {
                holds = self.both(holds, |it| it.matches(pattern, subject));
            }
        }
        let take = |it: &mut Self| {
            pairs().for_each(|(pattern, &subject)| it.bind(pattern, subject));
            it.expression(body)
        };
        if holds == ONE {
            return take(self);
        }
        self.emitter.branch();
        let value = take(self)?;
        let taken = self.emitter.yielded(value);
        self.emitter.branch();
        let value = self.clauses(subjects, rest)?;
        let otherwise = self.emitter.yielded(value);
        Ok(self.emitter.join(holds, [taken, otherwise]))
    }
}
