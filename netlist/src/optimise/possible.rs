//! Finds the bits of each node that can ever be set.

use crate::ir::{BinaryOp, Module, Op, mask, width_of};

/// Starts from the reset values and widens until the registers stop gaining bits. A mask is
/// also an upper bound on its node's value.
pub(super) fn possible_ones(module: &Module) -> Vec<u32> {
    let mut registers: Vec<u32> = module
        .registers
        .iter()
        .map(|register| register.reset)
        .collect();
    loop {
        let ones = propagate(module, &registers);
        let widened: Vec<u32> = (module.registers.iter().zip(&registers))
            .map(|(register, held)| held | ones[register.next.index()])
            .collect();
        if widened == registers {
            return ones;
        }
        registers = widened;
    }
}

fn propagate(module: &Module, registers: &[u32]) -> Vec<u32> {
    let mut ones: Vec<u32> = Vec::with_capacity(module.nodes.len());
    for node in &module.nodes {
        let bits = match node.op {
            Op::Const(value) => value,
            Op::Register(index) => registers[index],
            Op::Slice { of, offset } => ones[of.index()] >> offset,
            Op::Concat(ref parts) => (parts.iter().rev()).fold(0, |above: u32, &part| {
                above.unbounded_shl(module[part].width) | ones[part.index()]
            }),
            Op::Mux {
                condition,
                otherwise,
                ..
            } if ones[condition.index()] == 0 => ones[otherwise.index()],
            Op::Mux {
                then, otherwise, ..
            } => ones[then.index()] | ones[otherwise.index()],
            Op::Binary(op, a, b) => binary(op, ones[a.index()], ones[b.index()]),
            _ => u32::MAX,
        };
        ones.push(bits & mask(node.width));
    }
    ones
}

fn binary(op: BinaryOp, a: u32, b: u32) -> u32 {
    let up_to = |largest: u32| mask(width_of(largest));
    match op {
        BinaryOp::And => a & b,
        BinaryOp::Or | BinaryOp::Xor => a | b,
        BinaryOp::Add => up_to(a.saturating_add(b)),
        BinaryOp::Mul => up_to(a.saturating_mul(b)),
        BinaryOp::Shl => up_to(a.saturating_mul(2u32.saturating_pow(b))),
        BinaryOp::Shr => up_to(a),
        BinaryOp::Sub | BinaryOp::Eq | BinaryOp::Lt => u32::MAX,
    }
}
