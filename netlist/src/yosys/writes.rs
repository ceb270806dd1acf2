//! A memory's write ports. Yosys makes one for each assignment, so that byte enables come as four.

use super::arithmetic::{Value, Wide};
use crate::builder::Builder;
use crate::ir::BinaryOp::{And, Eq, Or};
use crate::ir::{NodeId, Op};
use rustc_hash::FxHashMap;

pub(super) struct Write {
    pub address: NodeId,
    pub data: Value,
    /// One for each bit.
    pub enables: Vec<NodeId>,
}

impl Write {
    /// Yosys puts the address and the data behind the same multiplexers as the enable. Taking those
    /// away shows which ports have one address.
    pub fn new(wide: &mut Wide, address: NodeId, data: &[NodeId], mask: &[NodeId]) -> Self {
        let mut enables = Vec::new();
        for &limb in mask {
            let bits = 0..wide.builder.width(limb);
            enables.extend(bits.map(|bit| bit_of(wide.builder, limb, bit)));
        }
        let (enable, _) = enable_and_mask(wide, &enables);
        let mut known = FxHashMap::default();
        assume(wide.builder, enable, true, &mut known);
        Self {
            address: given(wide.builder, address, &known),
            data: data
                .iter()
                .map(|&limb| given(wide.builder, limb, &known))
                .collect(),
            enables,
        }
    }

    /// `later` has the same address.
    fn absorb(&mut self, wide: &mut Wide, later: &Self) {
        let pairs = Vec::from_iter(
            self.enables
                .iter()
                .copied()
                .zip(later.enables.iter().copied()),
        );
        let (mut pieces, mut offset) = (Vec::new(), 0);
        for run in pairs.chunk_by(|a, b| a == b) {
            let ((earlier, replaces), width) = (run[0], run.len() as u32);
            let [old, new] = [&self.data, &later.data].map(|it| wide.slice(it, offset, width));
            pieces.extend(match wide.builder.value(earlier) {
                Some(0) => new,
                _ => wide.mux(replaces, &new, &old),
            });
            offset += width;
        }
        self.data = wide.pack(&pieces);
        self.enables = wide.bitwise(Or, &self.enables, &later.enables);
    }
}

/// Ports that never write one bit together, so that their order no longer matters.
pub(super) fn without_conflicts(wide: &mut Wide, writes: Vec<Write>) -> Vec<Write> {
    let mut ports: Vec<Write> = Vec::new();
    for write in writes {
        match ports.last_mut() {
            Some(last) if last.address == write.address => last.absorb(wide, &write),
            _ => ports.push(write),
        }
    }
    for first in 1..ports.len() {
        let (earlier, later) = ports.split_at_mut(first);
        for (port, winner) in earlier.iter_mut().zip(std::iter::repeat(&later[0])) {
            let meets = wide.builder.binary(Eq, port.address, winner.address);
            let lost = wide.bitwise(And, &winner.enables, &vec![meets; port.enables.len()]);
            let kept = wide.not(&lost);
            port.enables = wide.bitwise(And, &port.enables, &kept);
        }
    }
    ports
}

/// Whether any bit is written, and which are, unless it is all or none of them.
pub(super) fn enable_and_mask(wide: &mut Wide, enables: &[NodeId]) -> (NodeId, Option<NodeId>) {
    let mut distinct = enables.to_vec();
    distinct.sort();
    distinct.dedup();
    let mask = (distinct.len() > 1).then(|| wide.pack(enables)[0]);
    (wide.reduce(Or, &distinct), mask)
}

/// One bit of a node, taken from within its multiplexers so that equal bits are one node.
fn bit_of(builder: &mut Builder, node: NodeId, bit: u32) -> NodeId {
    let slice = builder.slice(node, bit, 1);
    let (whole, bit) = match *builder.op(slice) {
        Op::Slice { of, offset } => (of, offset),
        _ => return slice,
    };
    let Op::Mux {
        condition,
        then,
        otherwise,
    } = *builder.op(whole)
    else {
        return slice;
    };
    let [then, otherwise] = [then, otherwise].map(|branch| bit_of(builder, branch, bit));
    builder.mux(condition, then, otherwise)
}

type Known = FxHashMap<NodeId, bool>;

/// Notes what plainly follows if the one-bit `node` has `value`.
fn assume(builder: &Builder, node: NodeId, value: bool, known: &mut Known) {
    if known.insert(node, value).is_some() {
        return;
    }
    let is_opposite = |branch| builder.value(branch) == Some((!value).into());
    let consequences = match (builder.op(node), value) {
        (&Op::Not(a), _) => vec![(a, !value)],
        (&Op::Binary(And, a, b), true) | (&Op::Binary(Or, a, b), false) => {
            vec![(a, value), (b, value)]
        }
        (
            &Op::Mux {
                condition,
                then,
                otherwise,
            },
            _,
        ) => match (is_opposite(then), is_opposite(otherwise)) {
            (true, _) => vec![(condition, false), (otherwise, value)],
            (_, true) => vec![(condition, true), (then, value)],
            _ => Vec::new(),
        },
        _ => Vec::new(),
    };
    (consequences.into_iter()).for_each(|(node, value)| assume(builder, node, value, known));
}

fn truth(builder: &Builder, node: NodeId, known: &Known) -> Option<bool> {
    known
        .get(&node)
        .copied()
        .or_else(|| match *builder.op(node) {
            // The builder joins the conditions of nested multiplexers.
            Op::Binary(And, a, b) => {
                (known.get(&a) == Some(&true)).then(|| truth(builder, b, known))?
            }
            _ => None,
        })
}

/// `node` without the outer multiplexers whose conditions are known.
fn given(builder: &mut Builder, node: NodeId, known: &Known) -> NodeId {
    match builder.op(node).clone() {
        Op::Mux {
            condition,
            then,
            otherwise,
        } => match truth(builder, condition, known) {
            Some(holds) => given(builder, if holds { then } else { otherwise }, known),
            None => node,
        },
        Op::Slice { of, offset } => {
            let whole = given(builder, of, known);
            builder.slice(whole, offset, builder.width(node))
        }
        Op::Concat(parts) => {
            let parts = Vec::from_iter(parts.into_iter().map(|part| given(builder, part, known)));
            builder.concat(&parts)
        }
        _ => node,
    }
}
