//! Runs a block's statements symbolically, turning branches into multiplexers.

use super::expression::Value;
use super::names::parse_literal;
use super::{Access, Assigned, Lowering, Refusal};
use crate::Error;
use crate::ir::{BinaryOp, NodeId, Radix, mask};
use crate::scope::literal_value;
use rust_hdl::prelude::ast::{
    VerilogBlockOrConditional as Else, VerilogCase, VerilogExpression as Expression, VerilogLink,
    VerilogStatement as Statement,
};

use std::collections::BTreeMap;

impl Lowering<'_> {
    pub(super) fn block(&mut self, statements: &[Statement]) -> Result<(), Error> {
        statements
            .iter()
            .try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Result<(), Error> {
        let blame = |this: &Self, reason| Error::Unsupported {
            signal: this.first_target(statement),
            reason,
        };
        match statement {
            Statement::Assignment(target, value) => self
                .assign(target, value)
                .map_err(|reason| blame(self, reason)),
            Statement::SliceAssignment {
                base,
                width,
                offset,
                replacement,
            } => self
                .assign_field(base, *width as u32, offset, replacement)
                .map_err(|reason| blame(self, reason)),
            Statement::Link(links) => links
                .iter()
                .try_for_each(|link| self.link(link))
                .map_err(|reason| blame(self, reason)),
            Statement::If(conditional) => {
                let condition = self
                    .sized(&conditional.test, 1)
                    .map_err(|reason| blame(self, reason))?;
                self.branch(condition, &conditional.then, |this| {
                    match &conditional.otherwise {
                        Else::Block(statements) => this.block(statements),
                        Else::Conditional(statement) => this.statement(statement),
                        Else::None => Ok(()),
                    }
                })
            }
            Statement::Match(choice) => {
                let conditions = self
                    .arm_conditions(&choice.test, &choice.cases)
                    .map_err(|reason| blame(self, reason))?;
                self.arms(&conditions, &choice.cases)
            }
            // The syntax tree drops `self.`, so it cannot tell such a variable from the signal.
            Statement::Loop(repeat) if self.by_key.contains_key(&repeat.index) => Err(self
                .unsupported(
                    &repeat.index,
                    "a loop variable has the same name; rename one",
                )),
            Statement::Loop(repeat) => {
                let bound = |bound| literal_value(bound).unwrap_or_default().max(0) as usize;
                for value in bound(&repeat.from)..bound(&repeat.to) {
                    self.loop_indices.push((repeat.index.clone(), value));
                    self.block(&repeat.block)?;
                    self.loop_indices.pop();
                }
                Ok(())
            }
            Statement::Macro(statements) => self.block(statements),
            Statement::Comment(_) => Ok(()),
        }
    }

    fn target(&self, target: &Expression) -> Result<usize, Refusal> {
        let Expression::Signal(text) = target else {
            return Err("only a signal can be assigned".into());
        };
        let index = self.symbol(text)?;
        match self.symbols[index].access {
            Access::Read => Err("it is driven from outside this block".into()),
            _ => Ok(index),
        }
    }

    fn assign(&mut self, target: &Expression, value: &Expression) -> Result<(), Refusal> {
        let index = self.target(target)?;
        let field = self.symbols[index].field;
        let radix = self.radix_of(value).or(field.radix);
        let value = match value {
            Expression::Signal(text)
                if field.is_clock() && self.symbols[self.symbol(text)?].field.is_clock() =>
            {
                self.draft.builder.constant(field.width, 0)
            }
            _ if field.is_clock() => return Err("a clock can only be passed on unchanged".into()),
            _ => self.sized(value, field.width)?,
        };
        self.record(
            index,
            Assigned {
                value,
                bits: mask(field.width),
                radix,
            },
        );
        Ok(())
    }

    fn assign_field(
        &mut self,
        base: &Expression,
        width: u32,
        offset: &Expression,
        field: &Expression,
    ) -> Result<(), Refusal> {
        let index = self.target(base)?;
        let Value::Number(offset) = self.evaluate(offset, None)? else {
            return Err("an assigned field must have a fixed position".into());
        };
        let (before, field) = (self.so_far(index), self.sized(field, width)?);
        let value = self
            .draft
            .builder
            .replace(before.value, offset as u32, field);
        self.record(
            index,
            Assigned {
                value,
                bits: before.bits | mask(width) << offset,
                radix: None,
            },
        );
        Ok(())
    }

    fn link(&mut self, link: &VerilogLink) -> Result<(), Refusal> {
        let (target, source) = link_ends(link).ok_or("bidirectional signals are not supported")?;
        self.assign(&target, &source)
    }

    /// A signal that has not been assigned yet still holds its settled value.
    pub(super) fn so_far(&self, index: usize) -> Assigned {
        self.assigned.get(&index).copied().unwrap_or(Assigned {
            value: self.symbols[index].settled,
            bits: 0,
            radix: None,
        })
    }

    fn record(&mut self, index: usize, assigned: Assigned) {
        let before = self.assigned.insert(index, assigned);
        self.overwritten.push((index, before));
    }

    /// Gives what `run` assigns, and takes that back.
    fn try_out(
        &mut self,
        run: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<BTreeMap<usize, Assigned>, Error> {
        let start = self.overwritten.len();
        run(self)?;
        let mut results = BTreeMap::new();
        for (index, before) in self.overwritten.drain(start..).rev() {
            let after = match before {
                Some(before) => self.assigned.insert(index, before),
                None => self.assigned.remove(&index),
            };
            results
                .entry(index)
                .or_insert(after.expect("it was assigned"));
        }
        Ok(results)
    }

    fn branch(
        &mut self,
        condition: NodeId,
        then: &[Statement],
        otherwise: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        match self.draft.builder.value(condition) {
            Some(0) => return otherwise(self),
            Some(_) => return self.block(then),
            None => {}
        }
        let taken = self.try_out(|this| this.block(then))?;
        let not_taken = self.try_out(otherwise)?;
        let mut touched: Vec<usize> = taken.keys().chain(not_taken.keys()).copied().collect();
        touched.sort_unstable();
        touched.dedup();
        for index in touched {
            let [a, b] = [&taken, &not_taken]
                .map(|it| it.get(&index).copied().unwrap_or(self.so_far(index)));
            let value = self.draft.builder.mux(condition, a.value, b.value);
            let radix = a.radix.or(b.radix);
            if a.value != b.value {
                self.note_radix(value, radix);
            }
            self.record(
                index,
                Assigned {
                    value,
                    bits: a.bits & b.bits,
                    radix,
                },
            );
        }
        Ok(())
    }

    /// When each arm matches. Rust has checked that the arms are exhaustive, so the last always
    /// does.
    fn arm_conditions(
        &mut self,
        subject: &Expression,
        arms: &[VerilogCase],
    ) -> Result<Vec<NodeId>, Refusal> {
        let subject = self.evaluate(subject, None)?;
        let mut conditions = Vec::new();
        for (position, arm) in arms.iter().enumerate() {
            let label = &arm.condition;
            if label == "default" || position + 1 == arms.len() {
                conditions.push(self.draft.builder.constant(1, 1));
                continue;
            }
            let value =
                parse_literal(label).or(self.variant(label)?.map(|(_, value)| value.into()));
            let value = value.ok_or_else(|| {
                format!("the match label `{label}` is not a number or a `Type::Variant`")
            })?;
            let builder = &mut self.draft.builder;
            let condition = match subject {
                Value::Number(number) => builder.constant(1, (number == value).into()),
                Value::Bits { node, .. } if value > mask(builder.width(node)).into() => {
                    builder.constant(1, 0)
                }
                Value::Bits { node, .. } => {
                    let value = builder.constant(builder.width(node), value as u32);
                    builder.binary(BinaryOp::Eq, node, value)
                }
            };
            let radix = match label.get(..2) {
                Some("0x") => Some(Radix::Hexadecimal),
                Some("0b") => Some(Radix::Binary),
                _ => None,
            };
            self.note_radix(condition, radix);
            conditions.push(condition);
        }
        Ok(conditions)
    }

    fn arms(&mut self, conditions: &[NodeId], arms: &[VerilogCase]) -> Result<(), Error> {
        match arms {
            [] => Ok(()),
            [first, rest @ ..] => self.branch(conditions[0], &first.block, |this| {
                this.arms(&conditions[1..], rest)
            }),
        }
    }

    /// The path of the first signal that a statement assigns, to say where a fault is.
    fn first_target(&self, statement: &Statement) -> String {
        let first = |statements: &[Statement]| {
            statements
                .first()
                .map(|statement| self.first_target(statement))
        };
        let path = |target: &Expression| match target {
            Expression::Signal(text) => Some(match self.symbol(text) {
                Ok(index) => self.path_of(&self.symbols[index].key),
                Err(_) => self.path_of(&text.trim_end_matches("$next").replace('$', ".")),
            }),
            _ => None,
        };
        let found = match statement {
            Statement::Assignment(target, _) | Statement::SliceAssignment { base: target, .. } => {
                path(target)
            }
            Statement::Link(links) => links
                .first()
                .and_then(link_ends)
                .and_then(|(target, _)| path(&target)),
            Statement::If(conditional) => first(&conditional.then),
            Statement::Match(choice) => choice.cases.iter().find_map(|arm| first(&arm.block)),
            Statement::Loop(repeat) => first(&repeat.block),
            Statement::Macro(statements) => first(statements),
            Statement::Comment(_) => None,
        };
        found.unwrap_or_else(|| self.path.into())
    }
}

/// The target and the source of one signal of a `link` or `join`.
fn link_ends(link: &VerilogLink) -> Option<(Expression, Expression)> {
    let (details, target, source) = match link {
        VerilogLink::Forward(details) => (details, &details.other_name, &details.owner_name),
        VerilogLink::Backward(details) => (details, &details.owner_name, &details.other_name),
        VerilogLink::Bidirectional(_) => return None,
    };
    let signal =
        |owner: &str| Expression::Signal(format!("{owner}{}", details.my_name.replace('.', "$")));
    Some((signal(target), signal(source)))
}
