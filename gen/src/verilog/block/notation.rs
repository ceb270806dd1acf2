//! Decides how constants are written: as the names of states, or as numbers in some base.

use ocube_netlist::ir::{BinaryOp, Module, NodeId, Op, Radix};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notation {
    /// The states of this register.
    States(usize),
    Number(Option<Radix>),
}

impl Notation {
    pub const PLAIN: Self = Self::Number(None);

    /// For the values that a register takes.
    pub fn of_register(module: &Module, index: usize) -> Self {
        let register = &module.registers[index];
        if !register.states.is_empty() {
            return Self::States(index);
        }
        let own = module
            .find(&Op::Register(index))
            .and_then(|id| module.radix(id));
        Self::Number(own.or(module.radix(register.next)))
    }

    /// For the values that a node takes.
    pub fn of(module: &Module, id: NodeId) -> Self {
        let state = module
            .registers
            .iter()
            .enumerate()
            .position(|(index, register)| {
                let holds = module[id].op == Op::Register(index) || register.next == id;
                holds && !register.states.is_empty()
            });
        state.map_or(Self::Number(module.radix(id)), Self::States)
    }

    /// For the constant that `test` compares `subject` with. What is left by a mask is a pattern
    /// of bits too, whatever the source calls it.
    pub fn of_comparison(module: &Module, test: NodeId, subject: NodeId) -> Self {
        match (Self::of(module, subject), &module[subject].op) {
            (states @ Self::States(_), _) => states,
            _ if module.radix(test).is_some() => Self::Number(module.radix(test)),
            (_, &Op::Binary(BinaryOp::And, _, by)) if matches!(module[by].op, Op::Const(_)) => {
                Self::of_mask(module, subject)
            }
            (notation, _) => notation,
        }
    }

    /// For the constant of a bitwise operation.
    pub fn of_mask(module: &Module, id: NodeId) -> Self {
        match module.radix(id) {
            Some(Radix::Binary) => Self::Number(Some(Radix::Binary)),
            _ => Self::Number(Some(Radix::Hexadecimal)),
        }
    }

    /// For one part of a concatenation, where a constant is some bits and not a number.
    pub fn of_part(module: &Module, part: NodeId) -> Self {
        match module[part].op {
            Op::Const(1..) if module[part].width <= 8 => Self::Number(Some(Radix::Binary)),
            Op::Const(1..) => Self::Number(Some(Radix::Hexadecimal)),
            _ => Self::PLAIN,
        }
    }
}
