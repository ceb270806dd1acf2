//! Values of any width, and arithmetic on them, made of nodes of at most 32 bits.

use crate::builder::Builder;
use crate::ir::BinaryOp::{self, Add, And, Eq, Lt, Mul, Or, Shl, Shr, Sub, Xor};
use crate::ir::{MAX_WIDTH, NodeId};

/// Limbs, lowest first. All but the last have [`Wide::limb`] bits.
pub(super) type Value = Vec<NodeId>;

pub(super) struct Wide<'a> {
    pub builder: &'a mut Builder,
    /// With 1, each bit of a result depends only on the bits that can affect it.
    pub limb: u32,
}

impl Wide<'_> {
    pub fn width(&self, value: &[NodeId]) -> u32 {
        value.iter().map(|&limb| self.builder.width(limb)).sum()
    }

    /// Joins pieces of any widths, lowest first.
    pub fn pack(&mut self, pieces: &[NodeId]) -> Value {
        let (mut value, mut parts, mut filled) = (Vec::new(), Vec::new(), 0);
        for &piece in pieces {
            let (mut offset, width) = (0, self.builder.width(piece));
            while offset < width {
                let taken = (width - offset).min(self.limb - filled);
                parts.push(self.builder.slice(piece, offset, taken));
                (offset, filled) = (offset + taken, (filled + taken) % self.limb);
                if filled == 0 {
                    value.push(self.builder.concat(&std::mem::take(&mut parts)));
                }
            }
        }
        value.extend((!parts.is_empty()).then(|| self.builder.concat(&parts)));
        value
    }

    pub fn constant(&mut self, width: u32, low_bits: u32) -> Value {
        let limbs = (0..width).step_by(self.limb as usize).map(|offset| {
            (self.builder).constant(
                self.limb.min(width - offset),
                low_bits.unbounded_shr(offset),
            )
        });
        limbs.collect()
    }

    /// Bits beyond the top of `value` are zero.
    pub fn slice(&mut self, value: &[NodeId], offset: u32, width: u32) -> Value {
        let (mut pieces, mut done) = (Vec::new(), 0);
        while done < width {
            let (index, within) = ((offset + done) / self.limb, (offset + done) % self.limb);
            let taken = (self.limb - within).min(width - done);
            pieces.push(match value.get(index as usize) {
                Some(&limb) => self.builder.slice(limb, within, taken),
                None => self.builder.constant(taken, 0),
            });
            done += taken;
        }
        self.pack(&pieces)
    }

    pub fn bit(&mut self, value: &[NodeId], offset: u32) -> NodeId {
        self.slice(value, offset, 1)[0]
    }

    pub fn sign(&mut self, value: &[NodeId]) -> NodeId {
        self.bit(value, self.width(value).saturating_sub(1))
    }

    /// Cuts or extends.
    pub fn resize(&mut self, value: &[NodeId], width: u32, is_signed: bool) -> Value {
        match width.saturating_sub(self.width(value)) {
            more @ 1.. if is_signed => {
                let signs = vec![self.sign(value); more as usize];
                self.pack(&[value, &signs].concat())
            }
            _ => self.slice(value, 0, width),
        }
    }

    pub fn not(&mut self, a: &[NodeId]) -> Value {
        a.iter().map(|&limb| self.builder.not(limb)).collect()
    }

    pub fn bitwise(&mut self, op: BinaryOp, a: &[NodeId], b: &[NodeId]) -> Value {
        let pairs = a.iter().zip(b);
        pairs
            .map(|(&a, &b)| self.builder.binary(op, a, b))
            .collect()
    }

    pub fn mux(&mut self, condition: NodeId, then: &[NodeId], otherwise: &[NodeId]) -> Value {
        let pairs = then.iter().zip(otherwise);
        pairs
            .map(|(&a, &b)| self.builder.mux(condition, a, b))
            .collect()
    }

    /// Combines single bits with `And`, `Or` or `Xor`.
    pub fn reduce(&mut self, op: BinaryOp, bits: &[NodeId]) -> NodeId {
        let none = self.builder.constant(1, (op == And).into());
        (bits.iter()).fold(none, |so_far, &bit| self.builder.binary(op, so_far, bit))
    }

    pub fn equal(&mut self, a: &[NodeId], b: &[NodeId]) -> NodeId {
        let limbs = self.bitwise(Eq, a, b);
        self.reduce(And, &limbs)
    }

    pub fn is_zero(&mut self, a: &[NodeId]) -> NodeId {
        let zero = self.constant(self.width(a), 0);
        self.equal(a, &zero)
    }

    pub fn any(&mut self, a: &[NodeId]) -> NodeId {
        let is_zero = self.is_zero(a);
        self.builder.not(is_zero)
    }

    pub fn less(&mut self, a: &[NodeId], b: &[NodeId], is_signed: bool) -> NodeId {
        let mut less = self.builder.constant(1, 0);
        for (&a, &b) in a.iter().zip(b) {
            let [below, same] = [Lt, Eq].map(|op| self.builder.binary(op, a, b));
            let by_lower_limbs = self.builder.binary(And, same, less);
            less = self.builder.binary(Or, below, by_lower_limbs);
        }
        match is_signed {
            true => {
                let bits = [less, self.sign(a), self.sign(b)];
                self.reduce(Xor, &bits)
            }
            false => less,
        }
    }

    /// `op` is `Add` or `Sub`.
    pub fn sum(&mut self, op: BinaryOp, a: &[NodeId], b: &[NodeId]) -> Value {
        let mut carry = self.builder.constant(1, 0);
        let limbs = a.iter().zip(b).map(|(&a, &b)| {
            let width = self.builder.width(a);
            let (half, carry_in) = (
                self.builder.binary(op, a, b),
                self.builder.fit(carry, width),
            );
            let total = self.builder.binary(op, half, carry_in);
            let [a, b, top] = [a, b, total].map(|it| self.builder.slice(it, width - 1, 1));
            // A carry is the majority of a, b and not the total; a borrow, of not a, b and the total.
            let (a, top) = match op {
                Sub => (self.builder.not(a), top),
                _ => (a, self.builder.not(top)),
            };
            let [both, either] = [And, Or].map(|op| self.builder.binary(op, a, b));
            carry = self.builder.mux(top, either, both);
            total
        });
        limbs.collect()
    }

    pub fn negate(&mut self, a: &[NodeId]) -> Value {
        let zero = self.constant(self.width(a), 0);
        self.sum(Sub, &zero, a)
    }

    pub fn negate_if(&mut self, condition: NodeId, a: &[NodeId]) -> Value {
        let negated = self.negate(a);
        self.mux(condition, &negated, a)
    }

    pub fn multiply(&mut self, a: &[NodeId], b: &[NodeId]) -> Value {
        if a.len() == 1 {
            return self.bitwise(Mul, a, b);
        }
        let width = self.width(a);
        let zero = self.constant(width, 0);
        (0..width).fold(zero.clone(), |product, row| {
            let (bit, moved) = (self.bit(b, row), self.shift_by(Shl, a, row));
            let partial = self.mux(bit, &moved, &zero);
            self.sum(Add, &product, &partial)
        })
    }

    /// The unsigned quotient and remainder. Both are zero if `b` is.
    pub fn divide(&mut self, a: &[NodeId], b: &[NodeId]) -> [Value; 2] {
        let (width, mut digits, mut remainder) = (self.width(a), Vec::new(), Vec::new());
        for step in 1..=width {
            // The remainder has only `step` bits so far, which halves the subtractors.
            let next = self.bit(a, width - step);
            remainder = self.pack(&[&[next], &remainder[..]].concat());
            let (low, high) = (self.slice(b, 0, step), self.slice(b, step, width - step));
            let is_short = self.less(&remainder, &low, false);
            let tests = [self.is_zero(&high), self.builder.not(is_short)];
            let (fits, difference) = (self.reduce(And, &tests), self.sum(Sub, &remainder, &low));
            remainder = self.mux(fits, &difference, &remainder);
            digits.push(fits);
        }
        digits.reverse();
        let (is_undefined, zero) = (self.is_zero(b), self.constant(width, 0));
        [self.pack(&digits), remainder].map(|it| self.mux(is_undefined, &zero, &it))
    }

    /// `op` is `Shl` or `Shr`.
    pub fn shift(&mut self, op: BinaryOp, a: &[NodeId], distance: &[NodeId]) -> Value {
        if let (&[a], &[distance], MAX_WIDTH) = (a, distance, self.limb) {
            return vec![self.builder.binary(op, a, distance)];
        }
        (0..self.width(distance)).fold(a.to_vec(), |value, stage| {
            let bit = self.bit(distance, stage);
            let moved = self.shift_by(op, &value, 2u32.saturating_pow(stage));
            self.mux(bit, &moved, &value)
        })
    }

    fn shift_by(&mut self, op: BinaryOp, a: &[NodeId], distance: u32) -> Value {
        let width = self.width(a);
        let distance = distance.min(width);
        if op == Shr {
            return self.slice(a, distance, width);
        }
        let parts = [
            self.constant(distance, 0),
            self.slice(a, 0, width - distance),
        ];
        self.pack(&parts.concat())
    }
}
