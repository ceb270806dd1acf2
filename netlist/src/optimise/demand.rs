//! Finds the bits of each node that something depends on.

use super::Keep;
use crate::ir::{BinaryOp, Module, NodeId, Op, mask, width_of};

pub(super) fn demanded_bits(module: &Module, keep: Keep) -> Vec<u32> {
    let mut demand = Demand {
        module,
        bits: vec![0; module.nodes.len()],
    };
    match keep {
        Keep::Behaviour => module
            .outputs
            .iter()
            .for_each(|output| demand.all_of(output.value)),
        Keep::Everything => module.roots().for_each(|root| demand.all_of(root)),
    }
    // State feeds demand back to later nodes, so one backward pass is not enough.
    loop {
        let before = demand.bits.clone();
        module
            .node_ids()
            .rev()
            .for_each(|id| demand.pass_to_operands(id));
        if demand.bits == before {
            return before;
        }
    }
}

struct Demand<'a> {
    module: &'a Module,
    bits: Vec<u32>,
}

impl Demand<'_> {
    fn add(&mut self, id: NodeId, bits: u32) {
        self.bits[id.index()] |= bits & mask(self.module[id].width);
    }

    fn all_of(&mut self, id: NodeId) {
        self.add(id, u32::MAX);
    }

    fn pass_to_operands(&mut self, id: NodeId) {
        let (module, bits) = (self.module, self.bits[id.index()]);
        if bits == 0 {
            return;
        }
        let and_below = mask(width_of(bits));
        match module[id].op {
            Op::Const(_) | Op::Input(_) | Op::Reset => {}
            // Every bit that a register keeps must be right, because it can be observed.
            Op::Register(index) => self.add(module.registers[index].next, and_below),
            Op::RamData(index) => module.rams[index]
                .ports()
                .for_each(|port| self.all_of(port)),
            Op::ChildOutput { child, .. } => {
                module.children[child]
                    .inputs
                    .iter()
                    .flatten()
                    .for_each(|&input| self.all_of(input));
            }
            Op::Not(a) => self.add(a, bits),
            Op::Parity(a) => self.all_of(a),
            Op::Slice { of, offset } => self.add(of, bits << offset),
            Op::Concat(ref parts) => {
                let mut rest = bits;
                for &part in parts {
                    self.add(part, rest);
                    rest = rest.unbounded_shr(module[part].width);
                }
            }
            Op::Mux {
                condition,
                then,
                otherwise,
            } => {
                self.all_of(condition);
                self.add(then, bits);
                self.add(otherwise, bits);
            }
            Op::Binary(op, a, b) => {
                let (of_a, of_b) = match (op, &module[b].op) {
                    (BinaryOp::And, Op::Const(kept)) => (bits & kept, bits),
                    (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, _) => (bits, bits),
                    (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, _) => (and_below, and_below),
                    (BinaryOp::Shl, _) => (and_below, u32::MAX),
                    (BinaryOp::Shr | BinaryOp::Eq | BinaryOp::Lt, _) => (u32::MAX, u32::MAX),
                };
                self.add(a, of_a);
                self.add(b, of_b);
            }
        }
    }
}
