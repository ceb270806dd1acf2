//! Finds the base in which the source gives a constant.

use super::Lowering;
use crate::ir::{NodeId, Note, Radix};
use rust_hdl::prelude::ast::VerilogExpression as Expression;

impl Lowering<'_> {
    /// That of a literal which `#[keep_radix]` has marked, or of a field with a `#[radix]`.
    pub(super) fn radix_of(&self, expression: &Expression) -> Option<Radix> {
        let (mut inner, mut parentheses) = (expression, 0);
        while let Expression::Paren(within) = inner {
            (inner, parentheses) = (within, parentheses + 1);
        }
        match (inner, parentheses) {
            (Expression::Literal(_), 2) => Some(Radix::Hexadecimal),
            (Expression::Literal(_), 3) => Some(Radix::Binary),
            (Expression::Literal(_), 4) => Some(Radix::Decimal),
            (Expression::Cast(value, _), _) => self.radix_of(value),
            (Expression::Signal(text), _) => self.symbols[self.symbol(text).ok()?].field.radix,
            _ => None,
        }
    }

    pub(super) fn note_radix(&mut self, id: NodeId, radix: Option<Radix>) {
        let note = radix.map(|radix| (id, Note::Radix(radix)));
        self.draft.module.notes.extend(note);
    }
}
