//! Adds a block's children: registers, RAMs and other blocks.

use super::{Access, Lowering, lower};
use crate::Error;
use crate::ir::{Child, NodeId, Op, Ram, RamShape, Register, mask};
use crate::primitives::Primitive;
use crate::scope::{Scope, literal_value};
use rust_hdl::prelude::AtomKind;
use std::sync::Arc;

impl<'a> Lowering<'a> {
    pub(super) fn add_part(&mut self, part: &'a Scope) -> Result<(), Error> {
        let key = |field_key: &str| format!("{}.{field_key}", part.key);
        let mut inputs = Vec::new();
        for field in &part.fields {
            self.checked_width(&key(&field.key), field)?;
            if field.role == AtomKind::InputParameter {
                let wire = self.declare_wire(key(&field.key), field, Access::WriteFinal);
                inputs.extend((!field.is_clock()).then_some(wire));
            }
        }
        let outputs = match &part.primitive {
            Some(Primitive::Register { width, reset }) => {
                let reset =
                    literal_value(reset).expect("its width was checked") as u32 & mask(*width);
                vec![self.add_register(part, *width, reset, inputs[0])]
            }
            Some(Primitive::Ram(words)) => vec![self.add_ram(part, &words.borrow(), &inputs)],
            _ => self.add_child(part, &inputs)?,
        };
        for (field, value) in part.ports(AtomKind::OutputParameter).zip(outputs) {
            let value = self.draft.builder.fit(value, field.width);
            self.declare(key(&field.key), field, Access::Read, value);
        }
        Ok(())
    }

    fn add_register(&mut self, part: &Scope, width: u32, reset: u32, d: NodeId) -> NodeId {
        let (builder, registers) = (&mut self.draft.builder, &mut self.draft.module.registers);
        if width == 0 {
            return builder.constant(1, 0);
        }
        let variants = part
            .ports(AtomKind::OutputParameter)
            .flat_map(|q| q.variants());
        let states = variants
            .filter_map(|variant| variant.rsplit("::").next())
            .map(String::from)
            .collect();
        registers.push(Register {
            name: part.name(),
            width,
            reset,
            obeys_reset: true,
            next: builder.fit(d, width),
            states,
        });
        builder.intern(width, Op::Register(registers.len() - 1))
    }

    fn add_ram(&mut self, part: &Scope, words: &[u32], inputs: &[NodeId]) -> NodeId {
        let (builder, rams) = (&mut self.draft.builder, &mut self.draft.module.rams);
        let &[read, read_address, write, write_address, write_data] = inputs else {
            unreachable!("these are the inputs of `Ram`, in order");
        };
        let (width, address_bits) = (builder.width(write_data), words.len().ilog2());
        let used = words
            .iter()
            .rposition(|&word| word != 0)
            .map_or(0, |last| last + 1);
        rams.push(Ram {
            name: part.name(),
            width,
            address_bits,
            contents: words[..used].to_vec(),
            read,
            read_address: builder.fit(read_address, address_bits),
            write,
            write_address: builder.fit(write_address, address_bits),
            write_data,
            shape: RamShape::default(),
        });
        builder.intern(width, Op::RamData(rams.len() - 1))
    }

    fn add_child(&mut self, part: &Scope, inputs: &[NodeId]) -> Result<Vec<NodeId>, Error> {
        let module = Arc::new(lower(part, &self.path_of(&part.key))?);
        let (builder, children) = (&mut self.draft.builder, &mut self.draft.module.children);
        // Verilator must get such an output from the user's source, however it was read here.
        let is_users = |port| (module.foreign.iter()).any(|it| it.joined(port, false).is_some());
        let outputs = (module.outputs.iter().enumerate())
            .map(|(output, port)| match &module[port.value] {
                node if matches!(node.op, Op::Const(_)) && !is_users(&port.name) => {
                    builder.copy(node, &[])
                }
                node => builder.intern(
                    node.width,
                    Op::ChildOutput {
                        child: children.len(),
                        output,
                    },
                ),
            })
            .collect();
        let inputs = (module.inputs.iter().zip(inputs))
            .map(|(port, &wire)| (port.width > 0).then(|| builder.fit(wire, port.width)))
            .collect();
        children.push(Child {
            name: part.name(),
            module,
            inputs,
        });
        Ok(outputs)
    }
}
