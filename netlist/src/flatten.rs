//! Inlines every child, naming registers and RAMs by their path.

use crate::Error;
use crate::draft::Draft;
use crate::ir::{Module, NodeId, Op, Output, Ram, RamShape, Register, Wire};
use crate::optimise::{Keep, optimise};

/// The result keeps the ports, registers and RAMs of the hierarchy, at the same widths, so that
/// every engine shows the same signals.
pub(crate) fn flatten(top: &Module, name: &str) -> Result<Module, Error> {
    let mut flat = inlined(top, name)?;
    flat.wires.clear();
    Ok(optimise(flat, Keep::Everything))
}

/// Likewise, with every value as its source has it.
pub(crate) fn inlined(top: &Module, name: &str) -> Result<Module, Error> {
    let mut draft = Draft::default();
    let inputs: Vec<_> = (top.inputs.iter().enumerate())
        .map(|(index, input)| {
            (input.width > 0).then(|| draft.builder.intern(input.width, Op::Input(index)))
        })
        .collect();
    let values = inline(&mut draft, top, name, "", &inputs);
    draft.module.name = name.into();
    draft.module.inputs = top.inputs.clone();
    draft.module.outputs = (top.outputs.iter().zip(values))
        .map(|(output, value)| Output {
            value,
            ..output.clone()
        })
        .collect();
    draft.finish()
}

/// Copies `module` into `draft` and returns the values of its outputs.
pub(crate) fn inline(
    draft: &mut Draft,
    module: &Module,
    top: &str,
    prefix: &str,
    inputs: &[Option<NodeId>],
) -> Vec<NodeId> {
    let mut child_outputs: Vec<Vec<NodeId>> = Vec::new();
    for child in &module.children {
        let wires = child.module.outputs.iter().map(|output| {
            draft.wire(
                format!("{top}.{prefix}{}.{}", child.name, output.name),
                child.module[output.value].width,
            )
        });
        child_outputs.push(wires.collect());
    }

    let (first_register, first_ram) = (draft.module.registers.len(), draft.module.rams.len());
    let mut copies: Vec<NodeId> = Vec::new();
    for node in &module.nodes {
        copies.push(match node.op {
            Op::Input(index) => inputs[index].expect("an input that is read is connected"),
            Op::Register(index) => draft
                .builder
                .intern(node.width, Op::Register(first_register + index)),
            Op::RamData(index) => draft
                .builder
                .intern(node.width, Op::RamData(first_ram + index)),
            Op::ChildOutput { child, output } => child_outputs[child][output],
            _ => {
                let operands: Vec<_> = node
                    .op
                    .operands()
                    .iter()
                    .map(|id| copies[id.index()])
                    .collect();
                draft.builder.copy(node, &operands)
            }
        });
    }
    let copy = |id: NodeId| copies[id.index()];

    draft
        .module
        .registers
        .extend(module.registers.iter().map(|register| Register {
            name: format!("{prefix}{}", register.name),
            next: copy(register.next),
            ..register.clone()
        }));
    draft.module.rams.extend(module.rams.iter().map(|ram| Ram {
        name: format!("{prefix}{}", ram.name),
        read: copy(ram.read),
        read_address: copy(ram.read_address),
        write: copy(ram.write),
        write_address: copy(ram.write_address),
        write_data: copy(ram.write_data),
        shape: RamShape {
            write_mask: ram.shape.write_mask.map(copy),
            ..ram.shape
        },
        ..ram.clone()
    }));
    draft
        .module
        .wires
        .extend(module.wires.iter().map(|wire| Wire {
            path: format!("{prefix}{}", wire.path),
            words: wire.words.iter().copied().map(copy).collect(),
        }));
    for (child, wires) in module.children.iter().zip(child_outputs) {
        let inputs: Vec<_> = child.inputs.iter().map(|input| input.map(copy)).collect();
        let values = inline(
            draft,
            &child.module,
            top,
            &format!("{prefix}{}.", child.name),
            &inputs,
        );
        for (wire, value) in wires.into_iter().zip(values) {
            draft.drive(wire, value);
        }
    }
    module
        .outputs
        .iter()
        .map(|output| copy(output.value))
        .collect()
}
