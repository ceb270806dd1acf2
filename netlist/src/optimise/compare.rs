//! Cuts a comparison down to the bits that can decide it.

use crate::builder::Builder;
use crate::ir::{BinaryOp, NodeId, Op, mask, width_of};

/// `op` is `Eq` or `Lt`.
pub(super) fn narrowest(builder: &mut Builder, op: BinaryOp, a: NodeId, b: NodeId) -> NodeId {
    match (op, builder.value(a), builder.value(b)) {
        (_, Some(_), Some(_)) => {}
        (BinaryOp::Lt, _, Some(limit)) if limit.is_power_of_two() => {
            return is_clear(builder, a, !(limit - 1));
        }
        (BinaryOp::Lt, Some(limit), _) if limit == mask(width_of(limit)) => {
            let clear = is_clear(builder, b, !limit);
            return builder.not(clear);
        }
        (BinaryOp::Eq, _, Some(0)) => {
            if let Op::Binary(BinaryOp::And, masked, by) = *builder.op(a)
                && let Some(bits) = builder.value(by).filter(|&bits| is_one_run(bits))
            {
                return is_clear(builder, masked, bits);
            }
        }
        _ => {}
    }
    let bits = builder.possible_ones(a) | builder.possible_ones(b);
    let (a, b) = (span(builder, a, bits), span(builder, b, bits));
    builder.binary(op, a, b)
}

fn is_one_run(bits: u32) -> bool {
    bits.unbounded_shr(bits.trailing_zeros()) == mask(bits.count_ones())
}

/// Whether `a` is zero in one run of `bits`.
fn is_clear(builder: &mut Builder, a: NodeId, bits: u32) -> NodeId {
    let field = span(builder, a, bits & builder.possible_ones(a));
    let zero = builder.constant(builder.width(field), 0);
    builder.binary(BinaryOp::Eq, field, zero)
}

/// `a` from the lowest of `bits` to the highest.
fn span(builder: &mut Builder, a: NodeId, bits: u32) -> NodeId {
    match bits {
        0 => builder.constant(1, 0),
        _ => builder.slice(
            a,
            bits.trailing_zeros(),
            width_of(bits) - bits.trailing_zeros(),
        ),
    }
}
