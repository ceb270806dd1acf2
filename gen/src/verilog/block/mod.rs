//! Writes one block as one Verilog module.

mod contents;
mod expression;
mod notation;
mod plan;
mod procedure;
mod statement;
mod unfold;
mod wire_names;

use super::File;
use super::library::{Block, Library};
use super::ports::Port;
use super::text::{Doc, Text, doc, hanging, literal, range};
use expression::Expressions;
use notation::Notation;
use ocube_netlist::ir::{NodeId, Op, Side};
use plan::Plan;

pub(super) fn file(library: &Library, block: &Block) -> File {
    let mut plan = Plan::new(block);
    let writer = Writer {
        library,
        block,
        sink: plan.namespace.claim("unused"),
        counter: plan.namespace.claim("index"),
        image: plan.namespace.claim("INITIAL"),
        plan: &plan,
        expressions: Expressions::new(block.module, &plan),
    };
    // A first pass finds the states that are mentioned, since they are declared at the top.
    writer.body(&mut Text::default());
    Text::module(&block.name, &block.module.about, &writer.ports(), |text| {
        writer.body(text)
    })
}

struct Writer<'a> {
    library: &'a Library<'a>,
    block: &'a Block<'a>,
    plan: &'a Plan,
    expressions: Expressions<'a>,
    sink: String,
    counter: String,
    /// Begins the names of the constants that hold RAMs' first contents.
    image: String,
}

impl Writer<'_> {
    fn ports(&self) -> Vec<Port> {
        let (block, module) = (self.block, self.block.module);
        let controls = block.controls.iter().map(|name| Port::control(name));
        let ports = block.ports().map(|(name, width, port)| {
            let is_procedural = |id| {
                matches!(self.plan.wires.get(&id), Some(Some(_))) && self.plan.names[&id] == name
            };
            let kind = match port.side {
                Side::Input(_) => Port::INPUT,
                Side::Output(at) if is_procedural(module.outputs[at].value) => Port::OUTPUT_REG,
                Side::Output(_) => Port::OUTPUT,
            };
            Port::new(kind, width, name, port)
        });
        controls.chain(ports).collect()
    }

    fn inputs(&self) -> impl Iterator<Item = (&String, u32)> {
        let widths = self.block.module.inputs.iter().map(|input| input.width);
        (self.block.inputs.iter().zip(widths)).filter(|&(_, width)| width > 0)
    }

    /// The wires on children's outputs, except those that are outputs of this block too.
    fn child_wires(&self) -> impl Iterator<Item = (&String, u32)> {
        let children = self.block.module.children.iter();
        (children.zip(&self.plan.child_outputs))
            .flat_map(|(child, wires)| {
                let widths = (0..wires.len()).map(|output| child.module.output_width(output));
                wires.iter().zip(widths)
            })
            .filter(|(name, _)| !self.block.outputs.contains(name))
    }

    fn body(&self, text: &mut Text) {
        let sections = [
            Self::states,
            Self::declarations,
            Self::power_on,
            Self::wires,
            Self::outputs,
            Self::children,
            Self::registers,
            Self::rams,
            Self::unused,
        ];
        for section in sections {
            text.gap();
            section(self, text);
        }
    }

    fn states(&self, text: &mut Text) {
        for (register, value) in self.expressions.states_used() {
            let width = self.block.module.registers[register].width;
            let name = &self.plan.states[register][value as usize];
            let value = literal(width, value);
            text.line(format!("localparam {}{name} = {value};", range(width)));
        }
    }

    fn declarations(&self, text: &mut Text) {
        let (block, module) = (self.block, self.block.module);
        for (register, name) in module.registers.iter().zip(&block.registers) {
            text.line(format!("reg {}{name};", range(register.width)));
        }
        for (index, ram) in module.rams.iter().enumerate() {
            let (range, last) = (range(ram.width), ram.words() - 1);
            // Yosys makes registers of a RAM that is only written at one address, and warns unless it was asked to.
            let is_constant = |node| matches!(module[node].op, Op::Const(_));
            if is_constant(ram.write_address) && !is_constant(ram.write) {
                text.line("(* mem2reg *)");
            }
            // Without a range for its words, Verilator shows an array of bits as one vector.
            let words = if range.is_empty() { "[0:0] " } else { &range };
            text.line(format!("reg {words}{} [0:{last}];", block.rams[index]));
            text.line(format!("reg {range}{};", block.ram_data[index]));
        }
        text.gap();
        for (name, width) in self.child_wires() {
            text.line(format!("wire {}{name};", range(width)));
        }
    }

    /// Not in the declarations, where Verilator's lint objects to it from 5.038 on.
    fn power_on(&self, text: &mut Text) {
        let block = self.block;
        if block.registers.is_empty() && block.rams.is_empty() {
            return;
        }
        text.line("initial begin");
        text.indented(|text| {
            for (index, name) in block.registers.iter().enumerate() {
                text.line(format!("{name} = {};", self.reset_value(index)));
            }
            for (ram, name) in block.module.rams.iter().zip(&block.ram_data) {
                text.line(format!("{name} = {};", literal(ram.width, 0)));
            }
        });
        text.line("end");
    }

    fn reset_value(&self, index: usize) -> String {
        let register = &self.block.module.registers[index];
        let notation = Notation::of_register(self.block.module, index);
        (self.expressions).constant(register.width, register.reset, notation)
    }

    fn wires(&self, text: &mut Text) {
        let mut wires = Vec::from_iter(&self.plan.wires);
        // A named field comes straight after its whole, since any later line may select from it.
        wires.sort_by_key(|&(&id, _)| (self.plan.whole_of(self.block.module, id), id));
        for (&id, procedure) in wires {
            let (name, range) = (&self.plan.names[&id], range(self.block.module[id].width));
            let is_output = self.block.outputs.contains(name);
            let Some(statements) = procedure else {
                let head = match is_output {
                    true => format!("assign {name} ="),
                    false => format!("wire {range}{name} ="),
                };
                let value = self.expressions.definition(id).append(";");
                text.wrapped(hanging(doc(head), value));
                continue;
            };
            text.gap();
            if !is_output {
                text.line(format!("reg {range}{name};"));
            }
            text.line("always @* begin");
            self.statements(text, statements);
            text.line("end");
            text.gap();
        }
    }

    /// The outputs that only repeat another signal.
    fn outputs(&self, text: &mut Text) {
        for (output, name) in self.block.module.outputs.iter().zip(&self.block.outputs) {
            if self.plan.names.get(&output.value) != Some(name) {
                let value = self.value(output.value).append(";");
                text.wrapped(hanging(doc(format!("assign {name} =")), value));
            }
        }
    }

    fn children(&self, text: &mut Text) {
        for (index, child) in self.block.module.children.iter().enumerate() {
            let block = self.library.block(&child.module);
            let controls = block.controls.iter().map(|&name| (name, doc(name)));
            let ports = block.ports().map(|(name, _, port)| match port.side {
                Side::Input(at) => {
                    let driver = child.inputs[at].expect("an input with bits has a driver");
                    let notation = Notation::Number(child.module.input_radix(at));
                    (name, self.expressions.value(driver, notation))
                }
                Side::Output(at) => (name, doc(&self.plan.child_outputs[index][at])),
            });
            let pins = controls.chain(ports).collect();
            text.instance(&block.name, &self.block.children[index], pins);
        }
    }

    fn registers(&self, text: &mut Text) {
        if self.block.registers.is_empty() {
            return;
        }
        text.line("always @(posedge clock) begin");
        text.indented(|text| {
            text.line("if (reset) begin");
            text.indented(|text| {
                for (index, name) in self.block.registers.iter().enumerate() {
                    text.line(format!("{name} <= {};", self.reset_value(index)));
                }
            });
            text.line("end else begin");
            self.statements(text, &self.plan.clocked);
            text.line("end");
        });
        text.line("end");
    }

    fn rams(&self, text: &mut Text) {
        if self.block.rams.is_empty() {
            return;
        }
        self.ram_contents(text);
        for (index, ram) in self.block.module.rams.iter().enumerate() {
            let word = |address| {
                let open = doc(format!("{}[", self.block.rams[index]));
                open.append(self.value(address)).append("]")
            };
            let port = |enable: NodeId, target: Doc, value: Doc| {
                let transfer = hanging(target.append(" <="), value.append(";"));
                match self.block.module[enable].op {
                    Op::Const(1) => transfer,
                    _ => (doc("if (").append(self.value(enable).nest(4)).append(")"))
                        .append(Doc::line().append(transfer).nest(2).group()),
                }
            };
            let write = port(
                ram.write,
                word(ram.write_address),
                self.value(ram.write_data),
            );
            let read_data = doc(&self.block.ram_data[index]);
            text.gap();
            text.line("always @(posedge clock) begin");
            text.indented(|text| {
                text.wrapped(write);
                text.wrapped(port(ram.read, read_data, word(ram.read_address)));
            });
            text.line("end");
        }
    }

    fn unused(&self, text: &mut Text) {
        let (block, module) = (self.block, self.block.module);
        let registers = (block.registers.iter()).zip(module.registers.iter().map(|it| it.width));
        let ram_data = (block.ram_data.iter()).zip(module.rams.iter().map(|ram| ram.width));
        let wires = (self.plan.wires.keys())
            .map(|id| (&self.plan.names[id], module[*id].width))
            .filter(|(name, _)| !block.outputs.contains(name));
        let signals = (self.inputs().chain(registers).chain(ram_data))
            .chain(self.child_wires())
            .chain(wires);
        let unread = signals.flat_map(|(name, width)| self.expressions.unread(name, width));
        text.sink(&self.sink, unread.collect());
    }

    fn value(&self, id: NodeId) -> Doc {
        self.expressions.value(id, Notation::PLAIN)
    }
}
