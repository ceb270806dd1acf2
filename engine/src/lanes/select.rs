//! Chooses the operations that compute a netlist's values, fusing nodes where one step can.

use super::slot::{Size, Slot, State};
use super::tape::Opcode;
use ocube_netlist::Place;
use ocube_netlist::ir::{BinaryOp, Module, NodeId, Op, mask};
use std::collections::HashMap;

/// An index into [`Program::values`].
pub(super) type ValueId = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Value {
    State(Slot),
    Constant(Size, u32),
    Computed(Operation),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Operation {
    pub opcode: Opcode,
    pub size: Size,
    /// `a`, `b` and `c`, or a RAM's five ports.
    pub operands: Vec<ValueId>,
    pub k: u32,
    pub mask: u32,
}

impl Value {
    pub fn size(&self) -> Size {
        match self {
            Self::State(slot) => slot.size,
            Self::Constant(size, _) => *size,
            Self::Computed(Operation {
                opcode: Opcode::Match | Opcode::Equal | Opcode::Less,
                ..
            }) => Size::Bit,
            Self::Computed(operation) => operation.size,
        }
    }
}

/// Values that are each computed once, and the state that some of them replace.
#[derive(Default)]
pub(super) struct Program {
    pub values: Vec<Value>,
    pub stores: Vec<(ValueId, Slot)>,
}

impl Program {
    pub fn next_state(module: &Module, state: &State) -> Self {
        let mut selector = Selector::new(module, state);
        for (index, register) in module.registers.iter().enumerate() {
            selector.store(register.next, Place::Register(index));
        }
        (0..module.rams.len()).for_each(|index| selector.access_ram(index));
        selector.program
    }

    /// Fills the outputs that are not simply a register.
    pub fn outputs(module: &Module, state: &State) -> Self {
        let mut selector = Selector::new(module, state);
        for (index, output) in module.outputs.iter().enumerate() {
            selector.store(output.value, Place::Output(index));
        }
        selector.program
    }

    /// An operation that yields `value` unchanged.
    pub fn copy_of(&self, value: ValueId) -> Operation {
        let size = self.values[value].size();
        let (opcode, operands) = if size == Size::Bit {
            (Opcode::Select, 3)
        } else {
            (Opcode::Or, 2)
        };
        Operation {
            opcode,
            size,
            operands: vec![value; operands],
            k: 0,
            mask: 0,
        }
    }
}

/// A bit or its complement. Most inversions vanish into the steps that use them.
#[derive(Clone, Copy)]
struct Literal {
    value: ValueId,
    inverted: bool,
}

impl Literal {
    fn of(value: ValueId) -> Self {
        Self {
            value,
            inverted: false,
        }
    }

    fn flip_if(self, flip: bool) -> Self {
        Self {
            inverted: self.inverted != flip,
            ..self
        }
    }
}

struct Selector<'a> {
    module: &'a Module,
    state: &'a State,
    program: Program,
    known: HashMap<Value, ValueId>,
    bits: HashMap<NodeId, Literal>,
    words: HashMap<NodeId, ValueId>,
}

impl<'a> Selector<'a> {
    fn new(module: &'a Module, state: &'a State) -> Self {
        let (program, known, bits, words) = Default::default();
        Self {
            module,
            state,
            program,
            known,
            bits,
            words,
        }
    }

    fn store(&mut self, node: NodeId, place: Place) {
        let slot = self.state.slot(place);
        let value = self.sized(node, slot.size);
        if self.program.values[value] != Value::State(slot) {
            self.program.stores.push((value, slot));
        }
    }

    fn access_ram(&mut self, index: usize) {
        let ram = &self.module.rams[index];
        let address = Size::holding(ram.address_bits).max(Size::U8);
        let ports =
            ram.ports()
                .into_iter()
                .zip([Size::Bit, address, Size::Bit, address, Size::U32]);
        let operands = ports.map(|(port, size)| {
            let value = self.sized(port, size);
            // A read register changes in place, so a RAM that uses one must have a copy.
            match self.module[port].op {
                Op::RamData(_) => self.add(Value::Computed(self.program.copy_of(value))),
                _ => value,
            }
        });
        let operands: Vec<_> = operands.collect();
        let access = self.compute(Opcode::Ram, Size::U32, &operands, index as u32, 0);
        self.program
            .stores
            .push((access, self.state.slot(Place::RamData(index))));
    }

    fn add(&mut self, value: Value) -> ValueId {
        *self.known.entry(value).or_insert_with_key(|value| {
            self.program.values.push(value.clone());
            self.program.values.len() - 1
        })
    }

    fn compute(
        &mut self,
        opcode: Opcode,
        size: Size,
        operands: &[ValueId],
        k: u32,
        mask: u32,
    ) -> ValueId {
        self.add(Value::Computed(Operation {
            opcode,
            size,
            operands: operands.to_vec(),
            k,
            mask,
        }))
    }

    fn size(&self, value: ValueId) -> Size {
        self.program.values[value].size()
    }

    fn constant(&self, node: NodeId) -> Option<u32> {
        match self.module[node].op {
            Op::Const(value) => Some(value),
            _ => None,
        }
    }

    fn leaf(&mut self, node: NodeId) -> Option<ValueId> {
        let place = match self.module[node].op {
            Op::Input(index) => Place::Input(index),
            Op::Register(index) => Place::Register(index),
            Op::RamData(index) => Place::RamData(index),
            _ => return None,
        };
        Some(self.add(Value::State(self.state.slot(place))))
    }

    /// The node in lanes of `size`, which must hold it.
    fn sized(&mut self, node: NodeId, size: Size) -> ValueId {
        match self.constant(node) {
            Some(value) => self.add(Value::Constant(size, value)),
            None if size == Size::Bit => {
                let literal = self.bit(node);
                self.plain(literal)
            }
            None if self.module[node].width == 1 => {
                let (zero, bit) = (
                    self.add(Value::Constant(size, 0)),
                    self.sized(node, Size::Bit),
                );
                self.compute(Opcode::Deposit, size, &[zero, zero, bit], 1, 0)
            }
            None => {
                let value = self.word(node);
                self.resize(value, size)
            }
        }
    }

    fn resize(&mut self, value: ValueId, size: Size) -> ValueId {
        match self.size(value) {
            from if from == size => value,
            from => self.compute(Opcode::Resize(from), size, &[value], 0, 0),
        }
    }

    /// A node of two or more bits, in lanes of whatever size came cheapest.
    fn word(&mut self, node: NodeId) -> ValueId {
        if let Some(value) = self.words.get(&node).copied().or_else(|| self.leaf(node)) {
            return value;
        }
        let width = self.module[node].width;
        let (size, all) = (Size::holding(width), mask(width));
        let value = match self.module[node].op {
            Op::Const(value) => self.add(Value::Constant(size, value)),
            Op::Not(a) => {
                let operands = [self.sized(a, size), self.add(Value::Constant(size, all))];
                self.compute(Opcode::Xor, size, &operands, 0, 0)
            }
            Op::Slice { of, offset } => {
                let of = self.word(of);
                if offset == 0 {
                    let low = self.resize(of, size);
                    if width == size.bits() {
                        low
                    } else {
                        self.compute(Opcode::Extract, size, &[low], 0, all)
                    }
                } else {
                    self.compute(Opcode::Extract, self.size(of), &[of], offset, all)
                }
            }
            Op::Concat(ref parts) => self.concat(parts, size),
            Op::Mux {
                condition,
                then,
                otherwise,
            } => self.mux(condition, then, otherwise, size),
            Op::Binary(op, a, b) => {
                let (opcode, size) = match op {
                    BinaryOp::And => (Opcode::And, size),
                    BinaryOp::Or => (Opcode::Or, size),
                    BinaryOp::Xor => (Opcode::Xor, size),
                    BinaryOp::Add => (Opcode::Add, size),
                    BinaryOp::Sub => (Opcode::Sub, size),
                    _ => (Opcode::Other(op), Size::U32),
                };
                let operands = [self.sized(a, size), self.sized(b, size)];
                self.compute(opcode, size, &operands, 0, all)
            }
            ref op => unreachable!("{op:?} is one bit, a leaf, or not in a flat module"),
        };
        self.words.insert(node, value);
        value
    }

    fn concat(&mut self, parts: &[NodeId], size: Size) -> ValueId {
        let (mut offset, mut fixed, mut variable) = (0, 0, Vec::new());
        for &part in parts {
            match self.constant(part) {
                Some(value) => fixed |= value << offset,
                None => variable.push((part, offset)),
            }
            offset += self.module[part].width;
        }
        let mut value = self.add(Value::Constant(size, fixed));
        for (part, offset) in variable {
            value = if self.module[part].width == 1 {
                let bit = self.sized(part, Size::Bit);
                self.compute(Opcode::Deposit, size, &[value, value, bit], 1 << offset, 0)
            } else if (offset, fixed) == (0, 0) {
                self.sized(part, size)
            } else {
                let field = self.sized(part, size);
                self.compute(Opcode::Insert, size, &[value, field], offset, 0)
            };
        }
        value
    }

    fn mux(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId, size: Size) -> ValueId {
        let condition = self.bit(condition);
        for (stepped, other, flip) in [(then, otherwise, false), (otherwise, then, true)] {
            if let Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), from, by) =
                self.module[stepped].op
                && let Some(by) = self.constant(by)
            {
                let all = mask(self.module[stepped].width);
                let operands = [
                    self.sized(from, size),
                    self.sized(other, size),
                    self.plain(condition.flip_if(flip)),
                ];
                return self.compute(Opcode::Count, size, &operands, op.apply(0, by) & all, all);
            }
        }
        let (then, otherwise) = (self.sized(then, size), self.sized(otherwise, size));
        self.choose(condition, then, otherwise)
    }

    fn choose(&mut self, condition: Literal, then: ValueId, otherwise: ValueId) -> ValueId {
        let (a, b) = if condition.inverted {
            (otherwise, then)
        } else {
            (then, otherwise)
        };
        self.compute(Opcode::Select, self.size(a), &[a, b, condition.value], 0, 0)
    }

    fn bit(&mut self, node: NodeId) -> Literal {
        if let Some(&literal) = self.bits.get(&node) {
            return literal;
        }
        let literal = match (self.leaf(node), &self.module[node].op) {
            (Some(leaf), _) if self.size(leaf) == Size::Bit => Literal::of(leaf),
            (Some(leaf), _) => self.matches(leaf, 1, 1),
            (_, &Op::Const(value)) => self.truth(value == 1),
            (_, &Op::Not(a)) => self.bit(a).flip_if(true),
            (_, &Op::Slice { of, offset }) => {
                let of = self.word(of);
                self.matches(of, 1 << offset, 1 << offset)
            }
            (_, &Op::Parity(a)) => {
                let of = self.word(a);
                let lowest = self.matches(of, 1, 1);
                (1..self.module[a].width).fold(lowest, |parity, bit| {
                    let bit = self.matches(of, 1 << bit, 1 << bit);
                    self.gate(bit, parity.flip_if(true), parity)
                })
            }
            (
                _,
                &Op::Mux {
                    condition,
                    then,
                    otherwise,
                },
            ) => {
                let [condition, then, otherwise] =
                    [condition, then, otherwise].map(|operand| self.bit(operand));
                self.gate(condition, then, otherwise)
            }
            (_, &Op::Binary(op, a, b)) if self.module[a].width > 1 => self.compare(op, a, b),
            (_, &Op::Binary(op, a, b)) => self.logic(op, a, b),
            (_, op) => unreachable!("{op:?} is wider than a bit, or not in a flat module"),
        };
        self.bits.insert(node, literal);
        literal
    }

    fn logic(&mut self, op: BinaryOp, a: NodeId, b: NodeId) -> Literal {
        let (a, no, yes) = (self.bit(a), self.truth(false), self.truth(true));
        let b = match self.module[b].width {
            1 => self.bit(b),
            // Only a shift's distance can be wider, and all that matters is whether it is zero.
            _ => self.equals(b, 0).flip_if(true),
        };
        match op {
            BinaryOp::And | BinaryOp::Mul => self.gate(a, b, no),
            BinaryOp::Or => self.gate(a, yes, b),
            BinaryOp::Xor | BinaryOp::Add | BinaryOp::Sub => self.gate(a, b.flip_if(true), b),
            BinaryOp::Eq => self.gate(a, b, b.flip_if(true)),
            BinaryOp::Lt => self.gate(a, no, b),
            BinaryOp::Shl | BinaryOp::Shr => self.gate(b, no, a),
        }
    }

    fn compare(&mut self, op: BinaryOp, a: NodeId, b: NodeId) -> Literal {
        if let (BinaryOp::Eq, Some(value)) = (op, self.constant(b)) {
            return self.equals(a, value);
        }
        let size = Size::holding(self.module[a].width);
        let operands = [self.sized(a, size), self.sized(b, size)];
        Literal::of(self.compute(
            if op == BinaryOp::Eq {
                Opcode::Equal
            } else {
                Opcode::Less
            },
            size,
            &operands,
            0,
            0,
        ))
    }

    fn equals(&mut self, node: NodeId, value: u32) -> Literal {
        let (of, offset) = match self.module[node].op {
            Op::Slice { of, offset } => (of, offset),
            _ => (node, 0),
        };
        let of = self.word(of);
        self.matches(of, mask(self.module[node].width) << offset, value << offset)
    }

    fn matches(&mut self, word: ValueId, mask: u32, value: u32) -> Literal {
        Literal::of(self.compute(Opcode::Match, self.size(word), &[word], value, mask))
    }

    fn truth(&mut self, value: bool) -> Literal {
        Literal::of(self.add(Value::Constant(Size::Bit, value.into())))
    }

    /// `condition ? then : otherwise` on bits. The result is inverted if that spares a step.
    fn gate(&mut self, condition: Literal, then: Literal, otherwise: Literal) -> Literal {
        let is_constant =
            |literal: &&Literal| matches!(self.program.values[literal.value], Value::Constant(..));
        let inverted = [then, otherwise]
            .iter()
            .filter(|literal| !is_constant(literal))
            .all(|literal| literal.inverted);
        let (then, otherwise) = (
            self.plain(then.flip_if(inverted)),
            self.plain(otherwise.flip_if(inverted)),
        );
        Literal {
            value: self.choose(condition, then, otherwise),
            inverted,
        }
    }

    fn plain(&mut self, literal: Literal) -> ValueId {
        match self.program.values[literal.value] {
            _ if !literal.inverted => literal.value,
            Value::Constant(_, value) => self.truth(value == 0).value,
            _ => {
                let (yes, no) = (self.truth(true).value, self.truth(false).value);
                self.choose(literal, yes, no)
            }
        }
    }
}
