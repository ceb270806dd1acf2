//! Monsoon's arithmetic in Rust's own, for the ideal interpreter and as a check on the hardware.

use super::code::Opcode;

fn flushed(number: f32) -> f32 {
    if number.is_subnormal() {
        0.0_f32.copysign(number)
    } else {
        number
    }
}

/// `None` is a division by zero. An opcode that computes nothing gives `left`.
pub fn compute(opcode: Opcode, left: u32, right: u32) -> Option<u32> {
    let (a, b, [x, y]) = (
        left as i32,
        right as i32,
        [left, right].map(f32::from_bits).map(flushed),
    );
    let float = |it: f32| {
        if it.is_nan() {
            0x7fc0_0000
        } else {
            flushed(it).to_bits()
        }
    };
    Some(match opcode {
        Opcode::Divide | Opcode::Remainder if b == 0 => return None,
        Opcode::Add => left.wrapping_add(right),
        Opcode::Subtract => left.wrapping_sub(right),
        Opcode::Multiply => left.wrapping_mul(right),
        Opcode::Divide => a.wrapping_div(b) as u32,
        Opcode::Remainder => a.wrapping_rem(b) as u32,
        Opcode::And => left & right,
        Opcode::Or => left | right,
        Opcode::Xor => left ^ right,
        Opcode::ShiftLeft => left.wrapping_shl(right),
        Opcode::ShiftRight => a.wrapping_shr(right) as u32,
        Opcode::Less => (a < b).into(),
        Opcode::AtMost => (a <= b).into(),
        Opcode::Equal => (a == b).into(),
        Opcode::Unequal => (a != b).into(),
        Opcode::FloatAdd => float(x + y),
        Opcode::FloatSubtract => float(x - y),
        Opcode::FloatMultiply => float(x * y),
        Opcode::FloatDivide => float(x / y),
        Opcode::FloatLess => (x < y).into(),
        Opcode::FloatAtMost => (x <= y).into(),
        Opcode::FloatEqual => (x == y).into(),
        Opcode::FloatUnequal => (x != y).into(),
        Opcode::ToFloat => float(a as f32),
        Opcode::Truncate => x as i32 as u32,
        _ => left,
    })
}
