//! The core calls a word illegal exactly when it is none of its instructions.

use crate::encoding::*;
use crate::node::{Node, RV32I, RV32IM};
use ocube_testbenches::seeded;
use proptest::prelude::*;
use proptest::sample::select;
use std::cell::RefCell;

const WRITABLE: [i32; 13] = [
    MSTATUS, MISA, MIE, MTVEC, MSCRATCH, MEPC, MCAUSE, MTVAL, MIP, MCYCLE, MCYCLEH, MINSTRET,
    MINSTRETH,
];
const READ_ONLY: [i32; 4] = [CYCLE, CYCLEH, INSTRET, INSTRETH];

fn is_legal(word: u32, multiplies: bool) -> bool {
    Kind::of(word).is_some_and(|kind| match kind.format {
        Format::Multiply => multiplies,
        Format::Csr => {
            let number = (word >> 20).cast_signed();
            let writes = kind.name.starts_with("csrrw") || word >> 15 & 31 != 0;
            let is_read_only = READ_ONLY.contains(&number) || IDENTITIES.contains(&number);
            WRITABLE.contains(&number)
                || always_zero().any(|it| it == number)
                || (is_read_only && !writes)
        }
        _ => true,
    })
}

#[track_caller]
fn check(node: &mut Node, word: u32, multiplies: bool) {
    node.engine.reset().unwrap();
    node.load(0, &[word]);
    // Fetch, decode and execute.
    node.clock(3);
    let is_refused = node.is_stopped() && node.last_trap().cause == cause::ILLEGAL;
    assert_eq!(is_refused, !is_legal(word, multiplies), "{word:#010x}");
}

/// Any word, or one that is a bit or two from an instruction.
pub fn word() -> impl Strategy<Value = u32> {
    let kind = select(Kind::all().collect::<Vec<_>>());
    let flips = prop::collection::vec(0..32_u32, 0..3);
    let near = (kind, any::<u32>(), flips).prop_map(|(kind, operands, flips)| {
        let word = kind.bits | operands & !kind.fixed_bits();
        flips.iter().fold(word, |word, &bit| word ^ 1_u32 << bit)
    });
    prop_oneof![any::<u32>(), near]
}

#[test]
fn random_words_are_illegal_exactly_when_they_are_no_instruction() {
    for (machine, multiplies) in [(&RV32IM, true), (&RV32I, false)] {
        let node = RefCell::new(Node::new(machine));
        proptest!(seeded(200), |(words in prop::collection::vec(word(), 100))| {
            for word in words {
                check(&mut node.borrow_mut(), word, multiplies);
            }
        });
    }
}

#[test]
fn every_opcode_is_judged_with_every_function() {
    let mut node = Node::new(&RV32IM);
    for opcode in (3..128).step_by(4) {
        for function in 0..1 << 10 {
            let word = function >> 3 << 25 | (function & 7) << 12 | opcode;
            check(&mut node, word, true);
        }
    }
}

#[test]
fn every_instruction_is_judged_with_each_bit_changed() {
    for (machine, multiplies) in [(&RV32IM, true), (&RV32I, false)] {
        let mut node = Node::new(machine);
        for kind in Kind::all() {
            check(&mut node, kind.bits, multiplies);
            (0..32).for_each(|bit| check(&mut node, kind.bits ^ 1 << bit, multiplies));
        }
    }
}

#[test]
fn every_system_function_and_register_number_is_judged() {
    let mut node = Node::new(&RV32IM);
    for number in 0..1 << 12 {
        for (funct3, rs1) in (0..8).flat_map(|funct3| [(funct3, 0), (funct3, 1 << (number % 5))]) {
            let word = number << 20 | rs1 << 15 | funct3 << 12 | bare("ecall");
            check(&mut node, word, true);
        }
    }
}
