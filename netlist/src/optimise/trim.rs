//! Rebuilds a module with each value only as wide as the bits that can be set and are used.

use super::Keep;
use super::compare::narrowest;
use super::demand::demanded_bits;
use super::possible::possible_ones;
use crate::builder::Builder;
use crate::ir::{BinaryOp, Module, NodeId, Op, mask, width_of};

pub(super) fn trim(old: &Module, keep: Keep) -> Module {
    let (ones, demanded) = (possible_ones(old), demanded_bits(old, keep));
    let mut module = old.clone();
    let mut trimmer = Trimmer {
        old,
        builder: Builder::default(),
        trimmed: Vec::new(),
    };
    for id in old.node_ids() {
        let width = width_of(ones[id.index()] & demanded[id.index()]);
        let value = match old[id].op {
            _ if width == 0 => trimmer.builder.constant(1, 0),
            Op::Input(index) if keep == Keep::Behaviour => {
                module.inputs[index].width = width;
                trimmer.builder.intern(width, Op::Input(index))
            }
            Op::Register(index) if keep == Keep::Behaviour => {
                module.registers[index].width = width;
                module.registers[index].reset &= mask(width);
                trimmer.builder.intern(width, Op::Register(index))
            }
            _ => trimmer.rebuild(id, width),
        };
        trimmer.trimmed.push(value);
    }

    for root in module.roots_mut() {
        *root = trimmer.at(*root, old[*root].width);
    }
    for register in &mut module.registers {
        register.next = trimmer.builder.fit(register.next, register.width);
    }
    if keep == Keep::Behaviour {
        for (output, before) in module.outputs.iter_mut().zip(&old.outputs) {
            output.value = trimmer.trimmed[before.value.index()];
        }
    }
    // Users that cut a concatenation get a new one, which should still go by its name.
    for &(id, _) in &old.names {
        let width = width_of(ones[id.index()]);
        if demanded[id.index()] == 0 && width > 0 && matches!(old[id].op, Op::Concat(_)) {
            trimmer.trimmed[id.index()] = trimmer.rebuild(id, width);
        }
    }
    for id in module.annotated_mut() {
        *id = trimmer.trimmed[id.index()];
    }
    module.nodes = trimmer.builder.nodes;
    module
}

struct Trimmer<'a> {
    old: &'a Module,
    builder: Builder,
    /// The new node for each old one; right in every demanded bit once extended with zeros.
    trimmed: Vec<NodeId>,
}

impl Trimmer<'_> {
    fn at(&mut self, old: NodeId, width: u32) -> NodeId {
        self.builder.fit(self.trimmed[old.index()], width)
    }

    fn rebuild(&mut self, id: NodeId, width: u32) -> NodeId {
        let node = &self.old[id];
        let new = |old: NodeId| self.trimmed[old.index()];
        let operands = match node.op {
            Op::Not(a) => vec![self.at(a, width)],
            Op::Parity(a) => vec![new(a)],
            Op::Slice { of, offset } => return self.builder.slice(new(of), offset, width),
            Op::Concat(ref parts) => parts
                .iter()
                .map(|&part| self.at(part, self.old[part].width))
                .collect(),
            Op::Mux {
                condition,
                then,
                otherwise,
            } => {
                vec![
                    new(condition),
                    self.at(then, width),
                    self.at(otherwise, width),
                ]
            }
            Op::Binary(BinaryOp::Shr, a, distance) => vec![new(a), new(distance)],
            Op::Binary(BinaryOp::Shl, a, distance) => {
                let distance = new(distance);
                vec![self.at(a, width), distance]
            }
            Op::Binary(op @ (BinaryOp::Eq | BinaryOp::Lt), a, b) => {
                let wider = self.builder.width(new(a)).max(self.builder.width(new(b)));
                let (a, b) = (self.at(a, wider), self.at(b, wider));
                return narrowest(&mut self.builder, op, a, b);
            }
            Op::Binary(_, a, b) => vec![self.at(a, width), self.at(b, width)],
            _ => Vec::new(),
        };
        let value = self.builder.copy(node, &operands);
        self.builder.fit(value, width)
    }
}
