//! Drops the nodes, registers, RAMs and children that nothing depends on.

use super::Keep;
use crate::builder::Builder;
use crate::ir::{Module, NodeId, Op};
use std::collections::HashSet;
use std::mem::discriminant;

pub(super) fn sweep(mut module: Module, keep: Keep) -> Module {
    let live = live_nodes(&module, keep);
    let mut inputs = vec![keep == Keep::Everything; module.inputs.len()];
    let mut registers = vec![keep == Keep::Everything; module.registers.len()];
    let mut rams = vec![keep == Keep::Everything; module.rams.len()];
    let mut children = vec![false; module.children.len()];
    for id in module.node_ids().filter(|id| live[id.index()]) {
        match module[id].op {
            Op::Input(index) => inputs[index] = true,
            Op::Register(index) => registers[index] = true,
            Op::RamData(index) => rams[index] = true,
            Op::ChildOutput { child, .. } => children[child] = true,
            _ => {}
        }
    }

    let mut builder = Builder::default();
    let mut moved: Vec<Option<NodeId>> = vec![None; module.nodes.len()];
    let new_index =
        |kept: &[bool], index: usize| kept[..index].iter().filter(|&&kept| kept).count();
    for id in module.node_ids().filter(|id| live[id.index()]) {
        let node = &module[id];
        moved[id.index()] = Some(match node.op {
            Op::Register(index) => {
                builder.intern(node.width, Op::Register(new_index(&registers, index)))
            }
            Op::RamData(index) => builder.intern(node.width, Op::RamData(new_index(&rams, index))),
            Op::ChildOutput { child, output } => builder.intern(
                node.width,
                Op::ChildOutput {
                    child: new_index(&children, child),
                    output,
                },
            ),
            _ => {
                let operands: Vec<_> = node
                    .op
                    .operands()
                    .iter()
                    .filter_map(|id| moved[id.index()])
                    .collect();
                builder.copy(node, &operands)
            }
        });
    }

    for (input, _) in module
        .inputs
        .iter_mut()
        .zip(inputs)
        .filter(|(_, used)| !used)
    {
        input.width = 0;
    }
    retain(&mut module.registers, registers);
    retain(&mut module.rams, rams);
    retain(&mut module.children, children);
    for root in module.roots_mut() {
        *root = moved[root.index()].expect("what is kept has live drivers");
    }
    let mut named = HashSet::new();
    module.names = (module.names.into_iter())
        .filter_map(|(id, name)| Some((moved[id.index()]?, name)))
        .filter(|&(id, _)| builder.value(id).is_none() && named.insert(id))
        .collect();
    let mut noted = HashSet::new();
    module.notes = (module.notes.into_iter())
        .filter_map(|(id, note)| Some((moved[id.index()]?, note)))
        .filter(|(id, note)| {
            builder.value(*id).is_none() && noted.insert((*id, discriminant(note)))
        })
        .collect();
    module.notes.sort_by_key(|&(id, _)| id);
    module.nodes = builder.nodes;
    module
}

fn retain<T>(items: &mut Vec<T>, kept: Vec<bool>) {
    let mut kept = kept.into_iter();
    items.retain(|_| kept.next() == Some(true));
}

fn live_nodes(module: &Module, keep: Keep) -> Vec<bool> {
    let mut live = vec![false; module.nodes.len()];
    let mut pending: Vec<NodeId> = match keep {
        Keep::Behaviour => module.outputs.iter().map(|output| output.value).collect(),
        Keep::Everything => module.roots().collect(),
    };
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut live[id.index()], true) {
            continue;
        }
        match module[id].op {
            Op::Register(index) => pending.push(module.registers[index].next),
            Op::RamData(index) => pending.extend(module.rams[index].ports()),
            Op::ChildOutput { child, .. } => {
                pending.extend(module.children[child].inputs.iter().flatten())
            }
            ref op => pending.extend(op.operands()),
        }
    }
    live
}
