//! Writes nodes as expressions, and notes which bits and states they mention.
//!
//! Operands always have the width of their result, so Verilog's sizing rules extend nothing.

use super::notation::Notation;
use super::plan::{Plan, variable_select};
use super::statement::Test;
use crate::verilog::text::{Doc, concatenation, doc, literal_in, select};
use ocube_netlist::ir::{BinaryOp, Module, NodeId, Op, mask};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

/// The outermost operation of an expression. Parentheses are left out only where no reader
/// would have to look up the precedence.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Primary,
    Negation,
    Comparison,
    Operator(&'static str),
    Conditional,
}

struct Expression {
    form: Form,
    /// Not yet a group, so that a chain of one operator breaks as a whole.
    text: Doc,
}

impl Expression {
    fn primary(text: Doc) -> Self {
        let form = Form::Primary;
        Self { form, text }
    }

    fn bracketed_unless(self, bare: bool) -> Doc {
        match bare {
            true => self.text.group(),
            false => doc("(").append(self.text.nest(1).group()).append(")"),
        }
    }

    fn prefixed(self, operator: &'static str, form: Form) -> Self {
        let bare = self.form == Form::Primary;
        let text = doc(operator).append(self.bracketed_unless(bare));
        Self { form, text }
    }

    fn infix(self, operator: &'static str, right: Self) -> Self {
        let logical = matches!(operator, "&&" | "||");
        let form = match operator {
            "==" | "!=" | "<" | "<=" | ">" | ">=" => Form::Comparison,
            _ => Form::Operator(operator),
        };
        let associative = logical || matches!(operator, "&" | "|" | "^" | "+");
        let operand = |operand: Self| match operand.form {
            inner if inner == form && associative => operand.text,
            Form::Primary | Form::Negation => operand.bracketed_unless(true),
            inner => operand.bracketed_unless(logical && inner == Form::Comparison),
        };
        let text = (operand(self).append(Doc::line()))
            .append(doc(format!("{operator} ")))
            .append(operand(right));
        Self { form, text }
    }
}

pub(super) struct Expressions<'a> {
    module: &'a Module,
    plan: &'a Plan,
    bits_read: RefCell<HashMap<&'a str, u32>>,
    /// By register, then by value.
    states_used: RefCell<BTreeSet<(usize, u32)>>,
}

impl<'a> Expressions<'a> {
    pub fn new(module: &'a Module, plan: &'a Plan) -> Self {
        Self {
            module,
            plan,
            bits_read: RefCell::default(),
            states_used: RefCell::default(),
        }
    }

    /// A node by its name, if it has one.
    pub fn value(&self, id: NodeId, within: Notation) -> Doc {
        self.operand(id, within).text.group()
    }

    /// What a named node stands for.
    pub fn definition(&self, id: NodeId) -> Doc {
        self.operation(id, Notation::of(self.module, id))
            .text
            .group()
    }

    pub fn condition(&self, tests: &[Test]) -> Doc {
        let all = (tests.iter())
            .map(|test| match test.negated {
                true => self.negated(test.node),
                false => self.operand(test.node, Notation::PLAIN),
            })
            .reduce(|all, test| all.infix("&&", test));
        all.expect("an `if` has a test").text.group()
    }

    pub fn constant(&self, width: u32, value: u32, within: Notation) -> String {
        match within {
            Notation::Number(radix) => literal_in(radix, width, value),
            Notation::States(register) => match self.plan.states[register].get(value as usize) {
                Some(name) => {
                    self.states_used.borrow_mut().insert((register, value));
                    name.clone()
                }
                None => literal_in(None, width, value),
            },
        }
    }

    pub fn states_used(&self) -> BTreeSet<(usize, u32)> {
        self.states_used.borrow().clone()
    }

    /// The runs of a signal's bits that no expression so far has read.
    pub fn unread(&self, name: &str, width: u32) -> Vec<String> {
        let read = self.bits_read.borrow().get(name).copied().unwrap_or(0);
        if read == 0 {
            return vec![name.into()];
        }
        let (mut rest, mut runs) = (mask(width) & !read, Vec::new());
        while rest != 0 {
            let offset = rest.trailing_zeros();
            let length = (rest >> offset).trailing_ones();
            runs.insert(0, select(name, offset, length));
            rest &= !(mask(length) << offset);
        }
        runs
    }

    fn read(&self, id: NodeId, bits: u32) -> &'a str {
        let name = &self.plan.names[&id];
        *self.bits_read.borrow_mut().entry(name).or_default() |= bits;
        name
    }

    fn operand(&self, id: NodeId, within: Notation) -> Expression {
        match self.plan.names.contains_key(&id) {
            true => Expression::primary(doc(self.read(id, u32::MAX))),
            false => self.operation(id, within),
        }
    }

    fn operation(&self, id: NodeId, within: Notation) -> Expression {
        let width = self.module[id].width;
        match self.module[id].op {
            Op::Const(value) => Expression::primary(doc(self.constant(width, value, within))),
            Op::Not(a) => self.negated(a),
            Op::Parity(a) => self
                .operand(a, Notation::PLAIN)
                .prefixed("^", Form::Comparison),
            Op::Binary(op @ (BinaryOp::Eq | BinaryOp::Lt), a, b) => {
                self.comparison(id, op, [a, b], false)
            }
            Op::Binary(op, a, b) => self.arithmetic(id, op, a, b),
            Op::Slice { of, offset } => Expression::primary(self.slice(id, of, offset)),
            Op::Concat(ref parts) => Expression::primary(concatenation(
                parts
                    .iter()
                    .rev()
                    .map(|&part| self.value(part, Notation::of_part(self.module, part))),
            )),
            Op::Mux {
                condition,
                then,
                otherwise,
            } => {
                let within = match within {
                    Notation::PLAIN => Notation::Number(self.module.radix(id)),
                    _ => within,
                };
                self.conditional(condition, then, otherwise, within)
            }
            _ => unreachable!("ports, registers and children's outputs all have names"),
        }
    }

    fn negated(&self, id: NodeId) -> Expression {
        match self.module[id].op {
            Op::Binary(op @ (BinaryOp::Eq | BinaryOp::Lt), a, b)
                if !self.plan.names.contains_key(&id) =>
            {
                self.comparison(id, op, [a, b], true)
            }
            _ => {
                let operator = if self.module[id].width == 1 { "!" } else { "~" };
                self.operand(id, Notation::PLAIN)
                    .prefixed(operator, Form::Negation)
            }
        }
    }

    fn comparison(
        &self,
        id: NodeId,
        op: BinaryOp,
        [a, b]: [NodeId; 2],
        negated: bool,
    ) -> Expression {
        let (left, operators, right) = match (op, &self.module[a].op) {
            (BinaryOp::Eq, _) => (a, ["==", "!="], b),
            (_, Op::Const(_)) => (b, [">", "<="], a),
            _ => (a, ["<", ">="], b),
        };
        let right = self.operand(right, Notation::of_comparison(self.module, id, left));
        (self.operand(left, Notation::PLAIN)).infix(operators[usize::from(negated)], right)
    }

    fn arithmetic(&self, id: NodeId, op: BinaryOp, a: NodeId, b: NodeId) -> Expression {
        let width = self.module[a].width;
        let operator = match op {
            BinaryOp::Sub if self.module[a].op == Op::Const(0) => {
                return self
                    .operand(b, Notation::PLAIN)
                    .prefixed("-", Form::Negation);
            }
            BinaryOp::And if width == 1 => "&&",
            BinaryOp::Or if width == 1 => "||",
            BinaryOp::And => "&",
            BinaryOp::Or => "|",
            BinaryOp::Xor => "^",
            BinaryOp::Add => "+",
            BinaryOp::Sub => "-",
            BinaryOp::Mul => "*",
            BinaryOp::Shl => "<<",
            BinaryOp::Shr => ">>",
            BinaryOp::Eq | BinaryOp::Lt => unreachable!("these are comparisons"),
        };
        let right = self.operand(
            b,
            match operator {
                "&" | "|" | "^" => Notation::of_mask(self.module, id),
                _ => Notation::Number(self.module.radix(id)),
            },
        );
        self.operand(a, Notation::PLAIN).infix(operator, right)
    }

    fn slice(&self, id: NodeId, of: NodeId, offset: u32) -> Doc {
        let width = self.module[id].width;
        let Some([vector, index]) = variable_select(self.module, id) else {
            let (of, offset) = self
                .plan
                .field_around(self.module, id)
                .unwrap_or((of, offset));
            return doc(select(self.read(of, mask(width) << offset), offset, width));
        };
        let close = match width {
            1 => "]".into(),
            _ => format!(" +: {width}]"),
        };
        doc(format!("{}[", self.read(vector, u32::MAX)))
            .append(self.value(index, Notation::PLAIN))
            .append(doc(close))
    }

    fn conditional(
        &self,
        test: NodeId,
        then: NodeId,
        other: NodeId,
        within: Notation,
    ) -> Expression {
        let operand = |id| self.operand(id, within);
        if self.module[then].width == 1 && !matches!(within, Notation::States(_)) {
            match (&self.module[then].op, &self.module[other].op) {
                (_, Op::Const(0)) => return operand(test).infix("&&", operand(then)),
                (Op::Const(1), _) => return operand(test).infix("||", operand(other)),
                _ => {}
            }
        }
        let enclosed = |inner: Expression| {
            let bare = inner.form != Form::Conditional;
            inner.bracketed_unless(bare)
        };
        let rest = operand(other);
        let rest = match rest.form {
            Form::Conditional => rest.text,
            _ => rest.text.group(),
        };
        let choice = enclosed(self.operand(test, Notation::PLAIN))
            .append(Doc::softline().append("? ").nest(2))
            .append(enclosed(operand(then)).nest(2));
        Expression {
            form: Form::Conditional,
            text: choice.append(" :").append(Doc::line()).append(rest),
        }
    }
}
