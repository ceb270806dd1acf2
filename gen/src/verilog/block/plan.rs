//! Decides which values are written where they are used, and which get a wire.

use super::statement::{Statement, Target};
use super::unfold::Unfolder;
use super::wire_names::source_name;
use crate::verilog::library::Block;
use crate::verilog::names::Namespace;
use ocube_netlist::ir::{BinaryOp, Module, NodeId, Op, mask, width_of};
use std::collections::{BTreeMap, HashMap};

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
    /// The slices that the source has a name for.
    fields: Vec<NodeId>,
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
            fields: Vec::new(),
        };
        let serves = plan.choose_wires(block.module, &unfolder);
        let module = block.module;
        let is_field = |&id: &NodeId| {
            matches!(module[id].op, Op::Slice { .. })
                && variable_select(module, id).is_none()
                && plan.wires.contains_key(&id)
        };
        plan.fields = module
            .names
            .iter()
            .map(|&(id, _)| id)
            .filter(is_field)
            .collect();
        plan.name_states(module);
        plan.name_ports(block);
        plan.name_wires(module, &serves);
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

    /// What a named field is cut from, or else the node itself.
    pub fn whole_of(&self, module: &Module, id: NodeId) -> NodeId {
        match module[id].op {
            Op::Slice { of, .. } if self.fields.contains(&id) => of,
            _ => id,
        }
    }

    /// The named field that a nameless slice lies in, and where: `funct3[1:0]` for `word[13:12]`.
    pub fn field_around(&self, module: &Module, id: NodeId) -> Option<(NodeId, u32)> {
        let extent = |id: NodeId| match module[id].op {
            Op::Slice { of, offset } => Some((of, offset, offset + module[id].width)),
            _ => None,
        };
        let (whole, low, high) = extent(id).filter(|_| !self.fields.contains(&id))?;
        let around = self.fields.iter().filter_map(|&field| {
            let (of, start, end) = extent(field)?;
            (of == whole && start <= low && high <= end).then(|| (field, low - start))
        });
        around.min_by_key(|&(field, _)| module[field].width)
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
pub(super) fn destinations(module: &Module) -> impl Iterator<Item = (NodeId, String)> {
    let outputs = (module.outputs.iter()).map(|output| (output.value, output.name.clone()));
    let rams = module.rams.iter().flat_map(|ram| {
        let ports = [
            "read",
            "read_address",
            "write",
            "write_address",
            "write_data",
        ];
        ram.ports()
            .zip(ports.map(|port| format!("{}_{port}", ram.name)))
    });
    let children = module.children.iter().flat_map(|child| {
        (child.inputs.iter().zip(&child.module.inputs))
            .filter_map(|(&id, port)| Some((id?, format!("{}_{}", child.name, port.name))))
    });
    outputs.chain(rams).chain(children)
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
