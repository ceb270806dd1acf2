//! What each of Yosys's combinational cells computes.

use super::arithmetic::{Value, Wide};
use super::json::Cell;
use crate::ir::BinaryOp::{Add, And, Or, Shl, Shr, Sub, Xor};
use crate::ir::NodeId;

/// The lanes recurse along a chain of multiplexers, so a longer `case` becomes a tree.
const LONGEST_CHAIN: usize = 16;

/// The value of the cell's output, given its ports `A`, `B` and `S`. `None` for any other cell.
pub(super) fn evaluate(wide: &mut Wide, cell: &Cell, [a, b, s]: &[Value; 3]) -> Option<Value> {
    let (width, kind) = (cell.output().len() as u32, cell.kind.strip_prefix('$')?);
    let mut operator = Operator {
        wide,
        kind,
        a,
        b,
        width,
        is_signed: [cell.flag("A_SIGNED"), cell.flag("B_SIGNED")],
    };
    let value = match kind {
        "mux" => operator.wide.mux(s[0], b, a),
        "pmux" => operator.case(s),
        "bwmux" => {
            let changes = wide.bitwise(Xor, a, b);
            let changes = wide.bitwise(And, &changes, s);
            wide.bitwise(Xor, a, &changes)
        }
        "shl" | "sshl" | "shr" | "sshr" | "shift" | "shiftx" => operator.shift(),
        "div" | "mod" => operator.divide(),
        "pow" => operator.power(),
        _ => (operator.same_width()).or_else(|| Some(vec![operator.test()?]))?,
    };
    Some(wide.slice(&value, 0, width))
}

struct Operator<'a, 'b> {
    wide: &'a mut Wide<'b>,
    kind: &'a str,
    a: &'a [NodeId],
    b: &'a [NodeId],
    /// Of the result.
    width: u32,
    is_signed: [bool; 2],
}

impl Operator<'_, '_> {
    fn operands(&mut self, width: u32) -> [Value; 2] {
        [(self.a, self.is_signed[0]), (self.b, self.is_signed[1])]
            .map(|(value, is_signed)| self.wide.resize(value, width, is_signed))
    }

    fn wider_operand(&self) -> u32 {
        self.wide.width(self.a).max(self.wide.width(self.b))
    }

    /// Those whose low bits do not depend on their operands' higher ones.
    fn same_width(&mut self) -> Option<Value> {
        let ([a, b], wide) = (self.operands(self.width), &mut *self.wide);
        Some(match self.kind {
            "pos" | "buf" => a,
            "not" => wide.not(&a),
            "neg" => wide.negate(&a),
            "and" => wide.bitwise(And, &a, &b),
            "or" => wide.bitwise(Or, &a, &b),
            "xor" => wide.bitwise(Xor, &a, &b),
            "xnor" => {
                let differing = wide.bitwise(Xor, &a, &b);
                wide.not(&differing)
            }
            "add" => wide.sum(Add, &a, &b),
            "sub" => wide.sum(Sub, &a, &b),
            "mul" => wide.multiply(&a, &b),
            _ => return None,
        })
    }

    /// Those that give one bit.
    fn test(&mut self) -> Option<NodeId> {
        let ([a, b], wide) = (self.operands(self.wider_operand()), &mut *self.wide);
        let is_signed = self.is_signed[0];
        let bit = match self.kind {
            "eq" | "eqx" | "ne" | "nex" => wide.equal(&a, &b),
            "lt" | "ge" => wide.less(&a, &b, is_signed),
            "gt" | "le" => wide.less(&b, &a, is_signed),
            "reduce_or" | "reduce_bool" | "logic_not" => wide.any(self.a),
            "reduce_and" => {
                let zeros = wide.not(self.a);
                wide.is_zero(&zeros)
            }
            "reduce_xor" | "reduce_xnor" => {
                let limbs = Vec::from_iter(self.a.iter().map(|&it| wide.builder.parity(it)));
                wide.reduce(Xor, &limbs)
            }
            "logic_and" | "logic_or" => {
                let truths = [wide.any(self.a), wide.any(self.b)];
                wide.reduce(if self.kind == "logic_or" { Or } else { And }, &truths)
            }
            _ => return None,
        };
        Some(match self.kind {
            "ne" | "nex" | "ge" | "le" | "logic_not" | "reduce_xnor" => wide.builder.not(bit),
            _ => bit,
        })
    }

    fn shift(&mut self) -> Value {
        let (wide, distance) = (&mut *self.wide, self.b);
        let is_signed = self.is_signed[0] && self.kind != "shiftx";
        let width = self.width.max(wide.width(self.a));
        let a = wide.resize(self.a, width, is_signed);
        match self.kind {
            "shl" | "sshl" => wide.shift(Shl, &a, distance),
            "sshr" if is_signed => {
                let sign = wide.sign(&a);
                let signs = wide.resize(&[sign], width, true);
                let magnitude = wide.bitwise(Xor, &a, &signs);
                let moved = wide.shift(Shr, &magnitude, distance);
                wide.bitwise(Xor, &moved, &signs)
            }
            "shift" | "shiftx" if self.is_signed[1] => {
                let (is_left, back) = (wide.sign(distance), wide.negate(distance));
                let (left, right) = (wide.shift(Shl, &a, &back), wide.shift(Shr, &a, distance));
                wide.mux(is_left, &left, &right)
            }
            _ => wide.shift(Shr, &a, distance),
        }
    }

    /// The quotient rounds toward zero, and the remainder has the dividend's sign.
    fn divide(&mut self) -> Value {
        let (operands, wide) = (
            self.operands(self.width.max(self.wider_operand())),
            &mut *self.wide,
        );
        let signs = operands.each_ref().map(|it| match self.is_signed[0] {
            true => wide.sign(it),
            false => wide.builder.constant(1, 0),
        });
        let [a, b] = [0, 1].map(|side| wide.negate_if(signs[side], &operands[side]));
        let ([quotient, remainder], differ) = (wide.divide(&a, &b), wide.reduce(Xor, &signs));
        match self.kind {
            "div" => wide.negate_if(differ, &quotient),
            _ => wide.negate_if(signs[0], &remainder),
        }
    }

    fn power(&mut self) -> Value {
        let (wide, exponent) = (&mut *self.wide, self.b);
        let width = self.width.max(wide.width(self.a));
        let (base, one) = (
            wide.resize(self.a, width, self.is_signed[0]),
            wide.constant(width, 1),
        );
        let mut power = one.clone();
        for place in (0..wide.width(exponent)).rev() {
            let (bit, square) = (wide.bit(exponent, place), wide.multiply(&power, &power));
            let factor = wide.mux(bit, &base, &one);
            power = wide.multiply(&square, &factor);
        }
        if !self.is_signed[1] {
            return power;
        }
        // A negative power is a fraction, and so zero, unless the base is 1 or -1.
        let is_negative = match self.is_signed[0] {
            true => wide.sign(&base),
            false => wide.builder.constant(1, 0),
        };
        let (magnitude, zero) = (wide.negate_if(is_negative, &base), wide.constant(width, 0));
        let (is_unit, is_inverse) = (wide.equal(&magnitude, &one), wide.sign(exponent));
        let inverse = wide.mux(is_unit, &power, &zero);
        wide.mux(is_inverse, &inverse, &power)
    }

    /// `B` has a value for each bit of `selects`, and `A` is the default.
    fn case(&mut self, selects: &[NodeId]) -> Value {
        let (wide, width) = (&mut *self.wide, self.width);
        let count = wide.width(selects);
        let arm = |index| {
            (
                wide.bit(selects, index),
                wide.slice(self.b, index * width, width),
            )
        };
        let mut arms: Vec<_> = (0..count).map(arm).collect();
        while arms.len() > LONGEST_CHAIN {
            let groups = arms.chunks(LONGEST_CHAIN).map(|group| {
                let selects = Vec::from_iter(group.iter().map(|arm| arm.0));
                (
                    wide.reduce(Or, &selects),
                    chain(wide, &group[1..], &group[0].1),
                )
            });
            arms = groups.collect();
        }
        chain(wide, &arms, self.a)
    }
}

fn chain(wide: &mut Wide, arms: &[(NodeId, Value)], default: &[NodeId]) -> Value {
    (arms.iter()).fold(default.to_vec(), |rest, (select, value)| {
        wide.mux(*select, value, &rest)
    })
}
