//! Writes the statements of an `always` block.

use super::Writer;
use super::notation::Notation;
use super::statement::{Arm, Statement, Target};
use crate::verilog::text::{Doc, Text, doc, hanging};
use ocube_netlist::ir::{NodeId, Op};

impl Writer<'_> {
    pub(super) fn statements(&self, text: &mut Text, block: &[Statement]) {
        text.indented(|text| {
            for statement in block {
                match statement {
                    &Statement::Assign(target, value) => text.wrapped(self.assign(target, value)),
                    Statement::If { .. } => self.if_chain(text, statement),
                    Statement::Case {
                        subject,
                        arms,
                        default,
                    } => self.case(text, *subject, arms, default),
                }
            }
        });
    }

    fn assign(&self, target: Target, value: NodeId) -> Doc {
        let module = self.block.module;
        let (head, within) = match target {
            Target::Register(index) => (
                format!("{} <=", self.block.registers[index]),
                Notation::of_register(module, index),
            ),
            Target::Node(id) => (
                format!("{} =", self.plan.names[&id]),
                Notation::of(module, id),
            ),
        };
        hanging(doc(head), self.expressions.value(value, within).append(";"))
    }

    /// `head` and its one assignment, if that is all of `body`.
    fn brief(&self, head: &Doc, body: &[Statement]) -> Option<Doc> {
        match *body {
            [Statement::Assign(target, value)] => {
                let body = Doc::line().append(self.assign(target, value));
                Some(head.clone().append(body.nest(2).group()))
            }
            _ => None,
        }
    }

    fn if_chain(&self, text: &mut Text, first: &Statement) {
        let mut branches: Vec<(Doc, &[Statement])> = Vec::new();
        let mut rest = std::slice::from_ref(first);
        while let [
            Statement::If {
                tests,
                then,
                otherwise,
            },
        ] = rest
        {
            let keyword = if branches.is_empty() { "if" } else { "else if" };
            let condition = self.expressions.condition(tests).nest(4);
            branches.push((
                doc(format!("{keyword} (")).append(condition).append(")"),
                then,
            ));
            rest = otherwise;
        }
        if !rest.is_empty() {
            branches.push((doc("else"), rest));
        }

        let brief = branches.iter().map(|(head, body)| self.brief(head, body));
        if let Some(lines) = brief.collect::<Option<Vec<_>>>() {
            return lines.into_iter().for_each(|line| text.wrapped(line));
        }
        for (position, (head, body)) in branches.into_iter().enumerate() {
            let close = if position == 0 { "" } else { "end " };
            text.wrapped(doc(close).append(head).append(" begin"));
            self.statements(text, body);
        }
        text.line("end");
    }

    fn case(&self, text: &mut Text, subject: NodeId, arms: &[Arm], default: &[Statement]) {
        let module = self.block.module;
        let states = match Notation::of(module, subject) {
            Notation::States(register) => &self.plan.states[register][..],
            Notation::Number(_) => &[],
        };
        let others: Vec<&str> = (states.iter().zip(0..))
            .filter(|&(_, value)| {
                arms.iter()
                    .all(|arm| module[arm.label].op != Op::Const(value))
            })
            .map(|(name, _)| name.as_str())
            .collect();

        text.wrapped(doc("case (").append(self.value(subject)).append(")"));
        text.indented(|text| {
            for arm in arms {
                let within = Notation::of_comparison(module, arm.test, subject);
                let label = self.expressions.value(arm.label, within);
                self.arm(text, label.append(":"), &arm.body);
            }
            let label = match others[..] {
                [only] if !default.is_empty() => format!("default /* {only} */:"),
                _ => "default:".into(),
            };
            self.arm(text, doc(label), default);
        });
        text.line("endcase");
    }

    fn arm(&self, text: &mut Text, label: Doc, body: &[Statement]) {
        match self.brief(&label, body) {
            Some(line) => text.wrapped(line),
            None if body.is_empty() => text.wrapped(label.append(" ;")),
            None => {
                text.wrapped(label.append(" begin"));
                self.statements(text, body);
                text.line("end");
            }
        }
    }
}
