//! The cycles that each instruction takes, on which a program's speed depends.

use crate::encoding::*;
use crate::node::{HANDLER, Node, RV32IM};

#[test]
fn each_instruction_takes_its_cycles_whatever_its_operands() {
    for kind in Kind::all().filter(|kind| kind.name != "wfi") {
        let expected = match kind.name {
            "lb" | "lh" | "lw" | "lbu" | "lhu" | "sb" | "sh" | "ecall" | "ebreak" => 3,
            "mul" => 5,
            "mulhu" => 6,
            "mulh" | "mulhsu" => 8,
            "div" | "divu" | "rem" | "remu" => 35,
            _ => 2,
        };
        for operand in [0, 0x100, 0xffff_fff0] {
            let setup = [&set_csr(MTVEC, HANDLER)[..], &set_register(1, operand)];
            let mut node = Node::after(&RV32IM, &setup, &[kind.encode(2, 1, 0, MSCRATCH)]);
            assert_eq!(node.step(), expected, "{} of {operand:#x}", kind.name);
        }
    }
}
