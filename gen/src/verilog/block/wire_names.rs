//! Names a block's wires and states, after the source wherever it has a name for them.

use super::plan::{Plan, destinations};
use crate::verilog::library::Block;
use crate::verilog::names::upper_snake_case;
use ocube_netlist::ir::{BinaryOp, Module, NodeId, Note, Op, Output};
use std::collections::HashMap;

/// A name made from its operands' names is no help beyond this length.
const LONGEST_DESCRIPTION: usize = 40;

impl Plan {
    pub fn name_states(&mut self, module: &Module) {
        let enums = module.registers.iter().filter(|it| !it.states.is_empty());
        let alone = enums.count() == 1;
        for register in &module.registers {
            let names = register.states.iter().map(|state| {
                let state = upper_snake_case(state);
                self.namespace.claim(&match alone {
                    true => state,
                    false => format!("{}_{state}", register.name.to_uppercase()),
                })
            });
            self.states.push(names.collect());
        }
    }

    /// An output lends its name to the wire or the child's output that drives it, unless the
    /// source has another for that wire.
    pub fn name_ports(&mut self, block: &Block) {
        let module = block.module;
        let output_of = |op: &Op| {
            let index = (module.outputs.iter()).position(|output| module[output.value].op == *op);
            index.map(|index| block.outputs[index].clone())
        };
        for (child, instance) in module.children.iter().enumerate() {
            let wires = instance
                .module
                .outputs
                .iter()
                .enumerate()
                .map(|(output, port)| {
                    output_of(&Op::ChildOutput { child, output }).unwrap_or_else(|| {
                        (self.namespace).claim(&format!("{}_{}", instance.name, port.name))
                    })
                });
            self.child_outputs.push(wires.collect());
        }
        self.names.extend(module.node_ids().filter_map(|id| {
            let name = match module[id].op {
                Op::Input(index) => block.inputs[index].clone(),
                Op::Register(index) => block.registers[index].clone(),
                Op::RamData(index) => block.ram_data[index].clone(),
                Op::ChildOutput { child, output } => self.child_outputs[child][output].clone(),
                Op::Const(_) => return None,
                // By node, since slices of different widths can have the same operation.
                _ => {
                    let own = module.names.iter().find(|(named, _)| *named == id);
                    let lends = |it: &Output| {
                        it.value == id && own.is_none_or(|(_, name)| *name == it.name)
                    };
                    block.outputs[module.outputs.iter().position(lends)?].clone()
                }
            };
            Some((id, name))
        }));
    }

    pub fn name_wires(&mut self, module: &Module, serves: &HashMap<NodeId, String>) {
        let mut nameless: Vec<NodeId> = self.wires.keys().copied().collect();
        nameless.retain(|id| !self.names.contains_key(id));
        // The source's own names are claimed first, so that they are the ones without a suffix.
        nameless.sort_by_key(|&id| source_name(module, id).is_none());
        let mut versions: HashMap<&str, u32> = HashMap::new();
        for id in nameless {
            let version = || {
                module.notes_on(id).find_map(|note| match note {
                    Note::Version(signal) => {
                        let count = versions.entry(signal).or_default();
                        *count += 1;
                        Some(format!("{signal}_v{count}"))
                    }
                    Note::Radix(_) => None,
                })
            };
            let name = source_name(module, id)
                .or_else(version)
                .or_else(|| self.describe(module, id))
                .unwrap_or_else(|| format!("{}_term", serves[&id]));
            self.names.insert(id, self.namespace.claim(&name));
        }
    }

    /// A name that says what a simple operation does, such as `valid_and_ready`.
    fn describe(&self, module: &Module, id: NodeId) -> Option<String> {
        let of = |operand| self.describe(module, operand);
        let name = match module[id].op {
            _ if self.names.contains_key(&id) => self.names[&id].clone(),
            Op::Const(value) => value.to_string(),
            Op::Not(a) => format!("not_{}", of(a)?),
            Op::Slice { of: a, offset } if module[id].width == 1 => format!("{}_{offset}", of(a)?),
            Op::Binary(BinaryOp::Shl | BinaryOp::Shr, a, _) => format!("{}_shifted", of(a)?),
            Op::Binary(BinaryOp::And, a, b) if is_constant(module, b) => {
                format!("{}_masked", of(a)?)
            }
            Op::Binary(BinaryOp::Lt, a, b) if is_constant(module, a) => {
                format!("{}_above_{}", of(b)?, of(a)?)
            }
            Op::Binary(op, a, b) => {
                let word = match op {
                    BinaryOp::And => "and",
                    BinaryOp::Or => "or",
                    BinaryOp::Xor => "xor",
                    BinaryOp::Add => "plus",
                    BinaryOp::Sub => "minus",
                    BinaryOp::Mul => "times",
                    BinaryOp::Lt => "below",
                    _ => "is",
                };
                format!("{}_{word}_{}", of(a)?, of(b)?)
            }
            _ => return None,
        };
        Some(name).filter(|name| name.len() <= LONGEST_DESCRIPTION)
    }
}

/// The name of a value in the source, or of the place that it goes to.
pub(super) fn source_name(module: &Module, id: NodeId) -> Option<String> {
    let next_values = (module.registers.iter())
        .map(|register| (register.next, format!("{}_next", register.name)));
    (module.names.iter().cloned())
        .chain(next_values)
        .chain(destinations(module))
        .find_map(|(named, name)| (named == id).then_some(name))
}

fn is_constant(module: &Module, id: NodeId) -> bool {
    matches!(module[id].op, Op::Const(_))
}
