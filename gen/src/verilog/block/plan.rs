//! Decides which values are written where they are used, and which get a wire and what name.

use super::statement::{Statement, Target};
use super::unfold::Unfolder;
use crate::verilog::library::Block;
use crate::verilog::names::{Namespace, upper_snake_case};
use ocube_netlist::ir::{BinaryOp, Module, NodeId, Op, mask, width_of};
use std::collections::{BTreeMap, HashMap};

/// A name made from its operands' names is no help beyond this length.
const LONGEST_DESCRIPTION: usize = 40;

pub(super) struct Plan {
    pub clocked: Vec<Statement>,
    /// The values that are computed, each with its `always @*` if it is not one expression.
    pub wires: BTreeMap<NodeId, Option<Vec<Statement>>>,
    /// The name of each of those, and of each port, register and child's output that is read.
    pub names: HashMap<NodeId, String>,
    /// For each child, the wire on each output.
    pub child_outputs: Vec<Vec<String>>,
    /// For each register, the `localparam` of each state.
    pub states: Vec<Vec<String>>,
    pub namespace: Namespace,
}

impl Plan {
    pub fn new(block: &Block) -> Self {
        let unfolder = Unfolder::new(block.module);
        let mut plan = Self {
            clocked: unfolder.clocked(),
            wires: BTreeMap::new(),
            names: HashMap::new(),
            child_outputs: Vec::new(),
            states: Vec::new(),
            namespace: block.namespace.clone(),
        };
        let serves = plan.choose_wires(block.module, &unfolder);
        plan.name_states(block.module);
        plan.name_ports(block);
        plan.name_wires(block.module, &serves);
        plan
    }

    /// Returns, for each node that is written at all, the name of something that it helps to make.
    fn choose_wires(&mut self, module: &Module, unfolder: &Unfolder) -> HashMap<NodeId, String> {
        let mut mentions = Mentions::default();
        for (id, name) in destinations(module) {
            mentions.add(id, 1, &name);
        }
        mentions.add_statements(&self.clocked, |target| match target {
            Target::Register(index) => &module.registers[index].name,
            Target::Node(_) => unreachable!("clocked statements assign registers"),
        });
        let mut must_name: Vec<NodeId> = module.outputs.iter().map(|output| output.value).collect();
        must_name.extend(module.names.iter().map(|&(id, _)| id));
        let addresses = (module.rams.iter()).flat_map(|ram| [ram.read_address, ram.write_address]);
        must_name.extend(addresses.filter(|&id| widens_as_index(module, id)));

        for id in module.node_ids().rev() {
            let mut operands = module[id].op.operands();
            let Some(&times) = mentions.times.get(&id).filter(|_| !operands.is_empty()) else {
                continue;
            };
            let serves = source_name(module, id).unwrap_or_else(|| mentions.serves[&id].clone());
            if let Some(procedure) = unfolder.combinational(id) {
                mentions.add_statements(&procedure, |_| &serves);
                self.wires.insert(id, Some(procedure));
                continue;
            }
            if let Op::Slice { .. } = module[id].op {
                operands = variable_select(module, id).map_or(operands, Vec::from);
                // Verilog selects bits only from a name.
                must_name.push(operands[0]);
                must_name.extend(operands.get(1).filter(|&&id| widens_as_index(module, id)));
            }
            let is_wire = must_name.contains(&id) || (times > 1 && !is_trivial(module, id));
            if is_wire {
                self.wires.insert(id, None);
            }
            for operand in operands {
                mentions.add(operand, if is_wire { 1 } else { times }, &serves);
            }
        }
        mentions.serves
    }

    fn name_states(&mut self, module: &Module) {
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

    /// An output lends its name to the wire or the child's output that drives it.
    fn name_ports(&mut self, block: &Block) {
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
                _ => block.outputs[module.outputs.iter().position(|it| it.value == id)?].clone(),
            };
            Some((id, name))
        }));
    }

    fn name_wires(&mut self, module: &Module, serves: &HashMap<NodeId, String>) {
        let mut nameless: Vec<NodeId> = self.wires.keys().copied().collect();
        nameless.retain(|id| !self.names.contains_key(id));
        // The source's own names are claimed first, so that they are the ones without a suffix.
        nameless.sort_by_key(|&id| source_name(module, id).is_none());
        for id in nameless {
            let name = source_name(module, id)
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

/// How often each node appears in the text.
#[derive(Default)]
struct Mentions {
    times: HashMap<NodeId, usize>,
    serves: HashMap<NodeId, String>,
}

impl Mentions {
    fn add(&mut self, id: NodeId, times: usize, serves: &str) {
        *self.times.entry(id).or_default() += times;
        self.serves.entry(id).or_insert_with(|| serves.into());
    }

    fn add_statements<'a>(&mut self, block: &[Statement], name: impl Fn(Target) -> &'a str) {
        for statement in block.iter().flat_map(Statement::descendants) {
            let target = statement.targets().next();
            let serves = name(target.expect("every statement assigns something"));
            (statement.reads().into_iter()).for_each(|id| self.add(id, 1, serves));
        }
    }
}

/// The values that go to outputs, RAMs and children, each with the name of where it goes.
fn destinations(module: &Module) -> impl Iterator<Item = (NodeId, String)> {
    let outputs = (module.outputs.iter()).map(|output| (output.value, output.name.clone()));
    let rams = module.rams.iter().flat_map(|ram| {
        let ports = [
            "read",
            "read_address",
            "write",
            "write_address",
            "write_data",
        ];
        (ram.ports().into_iter()).zip(ports.map(|port| format!("{}_{port}", ram.name)))
    });
    let children = module.children.iter().flat_map(|child| {
        (child.inputs.iter().zip(&child.module.inputs))
            .filter_map(|(&id, port)| Some((id?, format!("{}_{}", child.name, port.name))))
    });
    outputs.chain(rams).chain(children)
}

/// The name of a value in the source, or of the place that it goes to.
fn source_name(module: &Module, id: NodeId) -> Option<String> {
    let next_values = (module.registers.iter())
        .map(|register| (register.next, format!("{}_next", register.name)));
    (module.names.iter().cloned())
        .chain(next_values)
        .chain(destinations(module))
        .find_map(|(named, name)| (named == id).then_some(name))
}

/// Icarus works out an index at more than its own width, so that a sum there would not wrap.
fn widens_as_index(module: &Module, id: NodeId) -> bool {
    matches!(module[id].op, Op::Binary(..) | Op::Not(_) | Op::Mux { .. })
}

/// Whether a node reads better repeated than named.
fn is_trivial(module: &Module, id: NodeId) -> bool {
    let is_constant = |id: NodeId| matches!(module[id].op, Op::Const(_));
    match &module[id].op {
        Op::Not(_) | Op::Slice { .. } => true,
        Op::Binary(BinaryOp::Eq, _, b) => is_constant(*b),
        Op::Concat(parts) => parts.len() == 2 && is_constant(parts[1]),
        _ => false,
    }
}

/// The `a` and `b` of a slice that can be written `a[b +: width]`: the low bits of `a >> b`,
/// where `b` has the width of an index and cannot reach beyond the top of `a`.
pub(super) fn variable_select(module: &Module, slice: NodeId) -> Option<[NodeId; 2]> {
    let Op::Slice { of, offset: 0 } = module[slice].op else {
        return None;
    };
    let Op::Binary(BinaryOp::Shr, a, b) = module[of].op else {
        return None;
    };
    let low_zeros = match &module[b].op {
        Op::Concat(parts) if module[parts[0]].op == Op::Const(0) => module[parts[0]].width,
        _ => 0,
    };
    let farthest = mask(module[b].width) & !mask(low_zeros);
    let fits = module[b].width == width_of(module[a].width - 1)
        && farthest + module[slice].width <= module[a].width;
    (fits && !matches!(module[a].op, Op::Const(_))).then_some([a, b])
}
