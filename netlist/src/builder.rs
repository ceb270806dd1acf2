//! Makes nodes, folding constants and sharing equal expressions as it goes.

use crate::ir::{BinaryOp, Node, NodeId, Op, mask, width_of};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Builder {
    pub nodes: Vec<Node>,
    known: FxHashMap<Node, NodeId>,
}

impl Builder {
    /// Adds a node as it is, unless an equal one exists.
    pub fn intern(&mut self, width: u32, op: Op) -> NodeId {
        *self
            .known
            .entry(Node { width, op })
            .or_insert_with_key(|node| {
                self.nodes.push(node.clone());
                NodeId(self.nodes.len() as u32 - 1)
            })
    }

    /// Adds a node of another graph, given its operands in this one.
    pub fn copy(&mut self, node: &Node, operands: &[NodeId]) -> NodeId {
        match node.op {
            Op::Not(_) => self.not(operands[0]),
            Op::Parity(_) => self.parity(operands[0]),
            Op::Binary(op, ..) => self.binary(op, operands[0], operands[1]),
            Op::Slice { offset, .. } => self.slice(operands[0], offset, node.width),
            Op::Concat(_) => self.concat(operands),
            Op::Mux { .. } => self.mux(operands[0], operands[1], operands[2]),
            _ => self.intern(node.width, node.op.clone()),
        }
    }

    pub fn width(&self, id: NodeId) -> u32 {
        self.nodes[id.index()].width
    }

    pub fn op(&self, id: NodeId) -> &Op {
        &self.nodes[id.index()].op
    }

    pub fn value(&self, id: NodeId) -> Option<u32> {
        match *self.op(id) {
            Op::Const(value) => Some(value),
            _ => None,
        }
    }

    pub fn constant(&mut self, width: u32, value: u32) -> NodeId {
        self.intern(width, Op::Const(value & mask(width)))
    }

    pub fn not(&mut self, a: NodeId) -> NodeId {
        match *self.op(a) {
            Op::Const(value) => self.constant(self.width(a), !value),
            Op::Not(inner) => inner,
            _ => self.intern(self.width(a), Op::Not(a)),
        }
    }

    pub fn parity(&mut self, a: NodeId) -> NodeId {
        match self.value(a) {
            Some(value) => self.constant(1, value.count_ones()),
            None if self.width(a) == 1 => a,
            None => self.intern(1, Op::Parity(a)),
        }
    }

    /// Cuts `a` to `width` bits, or extends it with zeros.
    pub fn fit(&mut self, a: NodeId, width: u32) -> NodeId {
        self.slice(a, 0, width)
    }

    /// Takes `width` bits from `offset` up. Bits beyond the top of `a` are zero.
    pub fn slice(&mut self, a: NodeId, offset: u32, width: u32) -> NodeId {
        let available = self.width(a).saturating_sub(offset);
        if available == 0 {
            return self.constant(width, 0);
        }
        if available < width {
            let parts = [
                self.slice(a, offset, available),
                self.constant(width - available, 0),
            ];
            return self.concat(&parts);
        }
        if width == self.width(a) {
            return a;
        }
        match self.op(a).clone() {
            Op::Const(value) => self.constant(width, value >> offset),
            Op::Slice { of, offset: inner } => self.slice(of, inner + offset, width),
            Op::Concat(parts) => {
                let mut start = 0;
                let mut pieces = Vec::new();
                for part in parts {
                    let end = start + self.width(part);
                    let (from, to) = (start.max(offset), end.min(offset + width));
                    if from < to {
                        pieces.push(self.slice(part, from - start, to - from));
                    }
                    start = end;
                }
                self.concat(&pieces)
            }
            Op::Binary(BinaryOp::And, masked, by) => {
                match self.value(by).map(|by| (by >> offset) & mask(width)) {
                    Some(0) => self.constant(width, 0),
                    Some(kept) if kept == mask(width) => self.slice(masked, offset, width),
                    _ => self.intern(width, Op::Slice { of: a, offset }),
                }
            }
            _ => self.intern(width, Op::Slice { of: a, offset }),
        }
    }

    pub fn concat(&mut self, parts: &[NodeId]) -> NodeId {
        let mut merged: Vec<NodeId> = Vec::new();
        for &part in parts {
            for piece in self.pieces(part) {
                match merged.last().and_then(|&last| self.join(last, piece)) {
                    Some(joined) => *merged.last_mut().expect("joined to it") = joined,
                    None => merged.push(piece),
                }
            }
        }
        match merged[..] {
            [only] => only,
            _ => self.intern(
                merged.iter().map(|&part| self.width(part)).sum(),
                Op::Concat(merged),
            ),
        }
    }

    fn pieces(&self, a: NodeId) -> Vec<NodeId> {
        match self.op(a) {
            Op::Concat(pieces) => pieces.clone(),
            _ => vec![a],
        }
    }

    /// One node for two neighbouring constants, or two neighbouring slices of one value.
    fn join(&mut self, low: NodeId, high: NodeId) -> Option<NodeId> {
        let (shift, width) = (self.width(low), self.width(low) + self.width(high));
        match (self.op(low), self.op(high)) {
            (&Op::Const(a), &Op::Const(b)) => Some(self.constant(width, a | b << shift)),
            (&Op::Slice { of, offset }, above)
                if *above
                    == Op::Slice {
                        of,
                        offset: offset + shift,
                    } =>
            {
                Some(self.slice(of, offset, width))
            }
            _ => None,
        }
    }

    /// Replaces the bits of `a` from `offset` up with `field`.
    pub fn replace(&mut self, a: NodeId, offset: u32, field: NodeId) -> NodeId {
        let end = offset + self.width(field);
        let mut parts = Vec::new();
        if offset > 0 {
            parts.push(self.slice(a, 0, offset));
        }
        parts.push(field);
        if end < self.width(a) {
            parts.push(self.slice(a, end, self.width(a) - end));
        }
        self.concat(&parts)
    }

    pub fn mux(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        if then == otherwise {
            return then;
        }
        match *self.op(condition) {
            Op::Const(0) => return otherwise,
            Op::Const(_) => return then,
            _ => {}
        }
        match (self.width(then), self.value(then), self.value(otherwise)) {
            (1, Some(1), Some(0)) => return condition,
            (1, Some(0), Some(1)) => return self.not(condition),
            _ => {}
        }
        match *self.op(then) {
            // Nested `if`s without an `else` are one test; this leaves the fallback a single use.
            Op::Mux {
                condition: inner,
                then,
                otherwise: fallback,
            } if fallback == otherwise => {
                let both = self.binary(BinaryOp::And, condition, inner);
                self.mux(both, then, otherwise)
            }
            _ => self.intern(
                self.width(then),
                Op::Mux {
                    condition,
                    then,
                    otherwise,
                },
            ),
        }
    }

    pub fn binary(&mut self, op: BinaryOp, a: NodeId, b: NodeId) -> NodeId {
        use BinaryOp::*;
        let width = if matches!(op, Eq | Lt) {
            1
        } else {
            self.width(a)
        };
        let commutes = matches!(op, And | Or | Xor | Add | Mul | Eq);
        let folded = match (self.value(a), self.value(b)) {
            (Some(x), Some(y)) => Some(self.constant(width, op.apply(x, y))),
            (Some(_), None) if commutes => Some(self.binary(op, b, a)),
            (Some(0), None) if matches!(op, Shl | Shr) => Some(a),
            (Some(x), None) if op == Lt && x == mask(self.width(a)) => Some(self.constant(1, 0)),
            (None, Some(y)) => self.with_constant(op, a, y),
            _ if a != b => None,
            _ => match op {
                And | Or => Some(a),
                Xor | Sub | Lt => Some(self.constant(width, 0)),
                Eq => Some(self.constant(1, 1)),
                _ => None,
            },
        };
        // The source's order of operands is kept, since it reads best in Verilog.
        let mirrored = Node {
            width,
            op: Op::Binary(op, b, a),
        };
        folded
            .or_else(|| self.known.get(&mirrored).copied().filter(|_| commutes))
            .or_else(|| {
                matches!(op, Or | Xor)
                    .then(|| self.pack_fields(a, b))
                    .flatten()
            })
            .unwrap_or_else(|| self.intern(width, Op::Binary(op, a, b)))
    }

    fn with_constant(&mut self, op: BinaryOp, a: NodeId, y: u32) -> Option<NodeId> {
        use BinaryOp::*;
        let width = self.width(a);
        Some(match (op, y) {
            (And | Mul, 0) => self.constant(width, 0),
            (Or | Xor | Add | Sub | Shl, 0) | (Mul, 1) => a,
            (And, _) if y == mask(width_of(y)) => {
                let low = self.fit(a, width_of(y));
                self.fit(low, width)
            }
            (Or, _) if y == mask(width) => self.constant(width, y),
            (Xor, _) if y == mask(width) => self.not(a),
            (Shr, _) => self.slice(a, y, width),
            (Shl, _) if y >= width => self.constant(width, 0),
            (Shl, _) => {
                let parts = [self.constant(y, 0), self.fit(a, width - y)];
                self.concat(&parts)
            }
            (Eq, _) if y & !self.possible_ones(a) != 0 => self.constant(1, 0),
            (Eq, 1) if width == 1 => a,
            (Eq, 0) if width == 1 => self.not(a),
            (Lt, 0) => self.constant(1, 0),
            (Lt, _) if y > self.possible_ones(a) => self.constant(1, 1),
            _ => return None,
        })
    }

    /// The bits of `a` that are not plainly constant zeros.
    pub fn possible_ones(&self, a: NodeId) -> u32 {
        let above = |ones: u32, &piece: &NodeId| {
            let width = self.width(piece);
            ones.unbounded_shl(width) | self.value(piece).unwrap_or(mask(width))
        };
        self.pieces(a).iter().rev().fold(0, above)
    }

    /// `a | b` as a concatenation, if no bit can be set in both.
    fn pack_fields(&mut self, a: NodeId, b: NodeId) -> Option<NodeId> {
        let from_b = self.possible_ones(b);
        if self.possible_ones(a) & from_b != 0 {
            return None;
        }
        let bits: Vec<NodeId> = (0..self.width(a))
            .map(|bit| self.slice(if from_b >> bit & 1 == 1 { b } else { a }, bit, 1))
            .collect();
        Some(self.concat(&bits))
    }
}
