//! The schemas that pass a value on, or fault: for an index, and for a loop's bound.

use super::blocks::{Block, Builder, Operand};
use super::wiring::Wire;
use crate::monsoon::code::{Cause, Instruction, Opcode, Port, destination};

impl Builder {
    /// Two switches, each of which gives an index that fails to one `Fault`.
    pub fn within(&mut self, block: Block, [index, length]: [Operand; 2]) -> Wire {
        let fault = Instruction::with_literal(Opcode::Fault, Cause::Outside as u32);
        let fault = destination(self.wiring.add(fault, &self.line), Port::Left);
        let is_below = Operand::Token(self.compute(block, Opcode::Less, [index, length]));
        let mut steer = |opcode, operands| {
            let switch = self.instruction(block, opcode, operands);
            self.wiring.offset(switch, fault);
            self.result(block, switch, 1)
        };
        let below = steer(Opcode::Switch, [index, is_below]);
        steer(Opcode::Split, [Operand::Token(below), Operand::Literal(0)])
    }

    pub fn checked_bound(&mut self, block: Block, bound: Operand) -> Wire {
        let is_positive = self.compute(block, Opcode::Less, [Operand::Literal(0), bound]);
        let [sound, unsound] = self.choice(block, is_positive);
        self.triggered(
            unsound,
            Opcode::Fault,
            Operand::Literal(Cause::BoundBelowOne as u32),
        );
        let checked = self.import(bound, block, sound);
        let (checked, merged) = (self.token(sound, checked), self.wire(block, 2));
        self.wiring.merge(checked, merged);
        self.merge_signals(block, [sound, unsound]);
        merged
    }
}
