//! Lowers expressions, restoring the widths and signs that the syntax tree has lost.

use super::{Access, Lowering, Refusal};
use crate::ir::{BinaryOp, MAX_WIDTH, NodeId, Radix, mask};
use crate::scope::literal_value;
use rust_hdl::prelude::TypeKind;
use rust_hdl::prelude::ast::{VerilogExpression as Expression, VerilogOp, VerilogOpUnary};

/// The width of rust-hdl's only multiplier's operands.
const FACTOR_WIDTH: u32 = 16;

#[derive(Clone, Copy)]
pub(super) enum Value {
    /// A literal or a loop index, which takes the width of what it meets.
    Number(i128),
    Bits {
        node: NodeId,
        signed: bool,
    },
}

fn unsigned(node: NodeId) -> Value {
    Value::Bits {
        node,
        signed: false,
    }
}

impl Lowering<'_> {
    /// Lowers an expression that Rust's types give `width` bits.
    pub(super) fn sized(&mut self, expression: &Expression, width: u32) -> Result<NodeId, Refusal> {
        let value = self.evaluate(expression, Some(width))?;
        self.at_width(value, width)
    }

    fn at_width(&mut self, value: Value, width: u32) -> Result<NodeId, Refusal> {
        let builder = &mut self.draft.builder;
        match value {
            Value::Number(number) if (-1 << (width - 1)..1 << width).contains(&number) => {
                Ok(builder.constant(width, number as u32))
            }
            Value::Number(number) => Err(format!("{number} does not fit in {width} bits")),
            Value::Bits { node, .. } if builder.width(node) <= width => {
                Ok(builder.fit(node, width))
            }
            Value::Bits { node, .. } => Err(format!(
                "{} bits do not fit in {width}; use `bit_cast`",
                builder.width(node)
            )),
        }
    }

    /// `context` is the width that the surroundings imply, if they do.
    pub(super) fn evaluate(
        &mut self,
        expression: &Expression,
        context: Option<u32>,
    ) -> Result<Value, Refusal> {
        Ok(match expression {
            Expression::Signal(text) => self.read(text)?,
            Expression::Literal(literal) => {
                Value::Number(literal_value(literal).ok_or("a literal is too large")?)
            }
            Expression::Paren(inner) => self.evaluate(inner, context)?,
            Expression::Cast(inner, width) => {
                let width = checked(*width)?;
                unsigned(match self.evaluate(inner, None)? {
                    Value::Bits { node, .. } => self.draft.builder.fit(node, width),
                    number => self.at_width(number, width)?,
                })
            }
            Expression::Signed(inner) => self.signed_cast(inner, context)?,
            Expression::Unsigned(inner) => match self.evaluate(inner, context)? {
                Value::Bits { node, .. } => unsigned(node),
                Value::Number(number @ 0..) => Value::Number(number),
                negative => unsigned(self.at_width(
                    negative,
                    context.ok_or("a negative literal has no width here")?,
                )?),
            },
            Expression::Unary(op, operand) => self.unary(op, operand, context)?,
            Expression::Binary(left, op, right) => self.binary(left, op, right, context)?,
            Expression::Index(of, position) => {
                let (node, _) = self.bits(of, None)?;
                unsigned(self.field(node, position, 1)?)
            }
            Expression::Slice(of, width, position) => {
                let (node, signed) = self.bits(of, None)?;
                Value::Bits {
                    node: self.field(node, position, checked(*width)?)?,
                    signed,
                }
            }
            Expression::IndexReplace(of, position, bit) => {
                let (node, _) = self.bits(of, context)?;
                unsigned(self.replace_bit(node, position, bit)?)
            }
        })
    }

    /// Lowers an expression that must have a width of its own.
    fn bits(
        &mut self,
        expression: &Expression,
        context: Option<u32>,
    ) -> Result<(NodeId, bool), Refusal> {
        match self.evaluate(expression, context)? {
            Value::Bits { node, signed } => Ok((node, signed)),
            Value::Number(number) => Err(format!(
                "the width of {number} is lost here; write `bits::<N>({number})`"
            )),
        }
    }

    fn read(&mut self, text: &str) -> Result<Value, Refusal> {
        if let Some(value) = self.loop_index(text) {
            return Ok(Value::Number(value as i128));
        }
        let index = match self.symbol(text) {
            Ok(index) => index,
            Err(refusal) => {
                let (width, value) = self.variant(text)?.ok_or(refusal)?;
                return Ok(unsigned(self.draft.builder.constant(width, value)));
            }
        };
        let symbol = &self.symbols[index];
        if symbol.field.is_clock() {
            return Err("logic cannot read the clock".into());
        }
        let node = if symbol.access == Access::Write {
            self.so_far(index).value
        } else {
            symbol.settled
        };
        if symbol.access != Access::Read {
            self.reads.push((index, node));
        }
        Ok(Value::Bits {
            node,
            signed: matches!(symbol.field.descriptor.kind, TypeKind::Signed(_)),
        })
    }

    /// `signed_cast` and `signed_bit_cast` look alike in the tree. Only the second takes a signed
    /// value, and its width must come from the surroundings.
    fn signed_cast(&mut self, inner: &Expression, context: Option<u32>) -> Result<Value, Refusal> {
        // The context holds inside `signed_cast`, but not inside `signed_bit_cast`.
        let value =
            self.evaluate(inner, None)
                .or_else(|refusal| match self.evaluate(inner, context) {
                    Ok(value @ Value::Bits { signed: false, .. }) => Ok(value),
                    _ => Err(refusal),
                })?;
        let lost = "the width of this signed cast is lost; assign it to a signal of its own";
        let node = match value {
            Value::Number(_) => self.at_width(value, context.ok_or(lost)?)?,
            Value::Bits {
                node,
                signed: false,
            } => node,
            Value::Bits { node, signed: true } => self.sign_extend(node, context.ok_or(lost)?),
        };
        Ok(Value::Bits { node, signed: true })
    }

    fn sign_extend(&mut self, node: NodeId, width: u32) -> NodeId {
        let builder = &mut self.draft.builder;
        let own = builder.width(node);
        if width <= own {
            return builder.fit(node, width);
        }
        let sign = builder.slice(node, own - 1, 1);
        let (ones, zeros) = (
            builder.constant(width - own, u32::MAX),
            builder.constant(width - own, 0),
        );
        let extension = builder.mux(sign, ones, zeros);
        builder.concat(&[node, extension])
    }

    fn unary(
        &mut self,
        op: &VerilogOpUnary,
        operand: &Expression,
        context: Option<u32>,
    ) -> Result<Value, Refusal> {
        let keeps_width = matches!(op, VerilogOpUnary::Not | VerilogOpUnary::Neg);
        let context = context.filter(|_| keeps_width);
        let (node, signed) = match (op, self.evaluate(operand, context)?, context) {
            (_, Value::Bits { node, signed }, _) => (node, signed),
            (VerilogOpUnary::Neg, Value::Number(number), _) => return Ok(Value::Number(-number)),
            (VerilogOpUnary::Not, number, Some(width)) => (self.at_width(number, width)?, false),
            _ => self.bits(operand, None)?,
        };
        let builder = &mut self.draft.builder;
        let (zero, ones) = (
            builder.constant(builder.width(node), 0),
            builder.constant(builder.width(node), u32::MAX),
        );
        let node = match op {
            VerilogOpUnary::Not => builder.not(node),
            VerilogOpUnary::Neg => builder.binary(BinaryOp::Sub, zero, node),
            VerilogOpUnary::All => builder.binary(BinaryOp::Eq, node, ones),
            VerilogOpUnary::Xor => builder.parity(node),
            VerilogOpUnary::Any => {
                let none = builder.binary(BinaryOp::Eq, node, zero);
                builder.not(none)
            }
        };
        if matches!(op, VerilogOpUnary::All) {
            self.note_radix(node, Some(Radix::Hexadecimal));
        }
        Ok(Value::Bits {
            node,
            signed: signed && keeps_width,
        })
    }

    fn binary(
        &mut self,
        left: &Expression,
        op: &VerilogOp,
        right: &Expression,
        context: Option<u32>,
    ) -> Result<Value, Refusal> {
        use VerilogOp::*;
        if matches!(op, Shl | Shr) {
            return self.shift(left, op, right, context);
        }
        let context = match op {
            Eq | Ne | Lt | Le | Gt | Ge => None,
            Mul => Some(FACTOR_WIDTH),
            _ => context,
        };
        // Whichever side has a width of its own gives it to the other.
        let (a, b) = match self.evaluate(left, context) {
            Ok(a) => (a, self.evaluate(right, self.width_of(a).or(context))?),
            Err(refusal) => {
                let b = self.evaluate(right, context).map_err(|_| refusal)?;
                (self.evaluate(left, self.width_of(b))?, b)
            }
        };
        let signed = [a, b]
            .iter()
            .any(|value| matches!(value, Value::Bits { signed: true, .. }));
        let width = match (a, b) {
            (Value::Number(x), Value::Number(y)) => return fold(x, op, y).map(Value::Number),
            _ => self
                .width_of(a)
                .max(self.width_of(b))
                .expect("one side has bits"),
        };
        let (mut a, mut b) = (self.at_width(a, width)?, self.at_width(b, width)?);
        if matches!(op, Mul) {
            let width = checked(2 * width as usize)?;
            (a, b) = match signed {
                true => (self.sign_extend(a, width), self.sign_extend(b, width)),
                false => (
                    self.draft.builder.fit(a, width),
                    self.draft.builder.fit(b, width),
                ),
            };
        }
        let builder = &mut self.draft.builder;
        if signed && matches!(op, Lt | Le | Gt | Ge) {
            let sign = builder.constant(width, 1 << (width - 1));
            (a, b) = (
                builder.binary(BinaryOp::Xor, a, sign),
                builder.binary(BinaryOp::Xor, b, sign),
            );
        }
        let node = match op {
            Add => builder.binary(BinaryOp::Add, a, b),
            Sub => builder.binary(BinaryOp::Sub, a, b),
            Mul => builder.binary(BinaryOp::Mul, a, b),
            LogicalAnd | BitAnd => builder.binary(BinaryOp::And, a, b),
            LogicalOr | BitOr => builder.binary(BinaryOp::Or, a, b),
            BitXor => builder.binary(BinaryOp::Xor, a, b),
            Eq | Ne => builder.binary(BinaryOp::Eq, a, b),
            Lt | Ge => builder.binary(BinaryOp::Lt, a, b),
            Gt | Le => builder.binary(BinaryOp::Lt, b, a),
            Shl | Shr => unreachable!("handled above"),
        };

        self.note_radix(node, self.radix_of(right).or(self.radix_of(left)));
        let node = if matches!(op, Ne | Ge | Le) {
            self.draft.builder.not(node)
        } else {
            node
        };
        Ok(Value::Bits {
            node,
            signed: signed && matches!(op, Add | Sub | Mul),
        })
    }

    fn width_of(&self, value: Value) -> Option<u32> {
        match value {
            Value::Bits { node, .. } => Some(self.draft.builder.width(node)),
            Value::Number(_) => None,
        }
    }

    fn shift(
        &mut self,
        left: &Expression,
        op: &VerilogOp,
        right: &Expression,
        context: Option<u32>,
    ) -> Result<Value, Refusal> {
        let distance = self.evaluate(right, None)?;
        if let (Value::Number(x), Value::Number(y)) = (self.evaluate(left, context)?, distance) {
            return fold(x, op, y).map(Value::Number);
        }
        let (node, _) = self.bits(left, context)?;
        let distance = self.distance(distance)?;
        let op = if matches!(op, VerilogOp::Shl) {
            BinaryOp::Shl
        } else {
            BinaryOp::Shr
        };
        Ok(unsigned(self.draft.builder.binary(op, node, distance)))
    }

    fn distance(&mut self, value: Value) -> Result<NodeId, Refusal> {
        match value {
            Value::Bits { node, .. } => Ok(node),
            Value::Number(..0) => Err("a bit position is negative".into()),
            Value::Number(number) => {
                self.at_width(Value::Number(number.min(MAX_WIDTH.into())), MAX_WIDTH)
            }
        }
    }

    /// A bit position is a `usize` in Rust, so arithmetic on it does not wrap as its signals do.
    fn position(&mut self, expression: &Expression) -> Result<NodeId, Refusal> {
        let value = self.evaluate(expression, None)?;
        if let (Expression::Binary(..), Value::Bits { .. }) = (expression, value) {
            return Err(
                "arithmetic after `index()` has no width; compute the position in a signal".into(),
            );
        }
        self.distance(value)
    }

    fn field(&mut self, of: NodeId, position: &Expression, width: u32) -> Result<NodeId, Refusal> {
        let position = self.position(position)?;
        let shifted = self.draft.builder.binary(BinaryOp::Shr, of, position);
        Ok(self.draft.builder.fit(shifted, width))
    }

    fn replace_bit(
        &mut self,
        of: NodeId,
        position: &Expression,
        bit: &Expression,
    ) -> Result<NodeId, Refusal> {
        let (position, bit) = (self.position(position)?, self.sized(bit, 1)?);
        let builder = &mut self.draft.builder;
        let width = builder.width(of);
        match builder.value(position) {
            Some(fixed) if fixed < width => Ok(builder.replace(of, fixed, bit)),
            Some(fixed) => Err(format!("a value of {width} bits has no bit {fixed}")),
            None => {
                let (one, all) = (
                    builder.constant(width, 1),
                    builder.constant(width, mask(width)),
                );
                let chosen = builder.binary(BinaryOp::Shl, one, position);
                let others = builder.binary(BinaryOp::Xor, chosen, all);
                let (set, cleared) = (
                    builder.binary(BinaryOp::Or, of, chosen),
                    builder.binary(BinaryOp::And, of, others),
                );
                Ok(builder.mux(bit, set, cleared))
            }
        }
    }
}

fn checked(width: usize) -> Result<u32, Refusal> {
    match width as u32 {
        width @ 1..=MAX_WIDTH => Ok(width),
        _ => Err(format!(
            "a value has {width} bits; values have 1 to {MAX_WIDTH}"
        )),
    }
}

/// Integer arithmetic on literals and loop indices.
fn fold(x: i128, op: &VerilogOp, y: i128) -> Result<i128, Refusal> {
    use VerilogOp::*;
    let distance = u32::try_from(y)
        .ok()
        .filter(|&distance| distance < u64::BITS);
    let result = match op {
        Add => x.checked_add(y),
        Sub => x.checked_sub(y),
        Mul => x.checked_mul(y),
        LogicalAnd | BitAnd => Some(x & y),
        LogicalOr | BitOr => Some(x | y),
        BitXor => Some(x ^ y),
        Shl => distance.and_then(|distance| x.checked_mul(1 << distance)),
        Shr => distance.map(|distance| x >> distance),
        Eq => Some((x == y).into()),
        Ne => Some((x != y).into()),
        Lt => Some((x < y).into()),
        Le => Some((x <= y).into()),
        Gt => Some((x > y).into()),
        Ge => Some((x >= y).into()),
    };
    result.ok_or_else(|| format!("arithmetic on {x} and {y} overflows"))
}
