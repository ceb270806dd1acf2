//! The files that join one kind of block to `harness.cpp`.

use super::wired_inputs;
use crate::File;
use crate::verilog::{Library, Text, range};
use ocube_netlist::Kind;
use ocube_netlist::ir::{Module, mask};
use std::collections::{BTreeSet, HashMap};

pub(super) fn files(library: &Library, kind: &Kind) -> Vec<File> {
    let mut state = State::default();
    state.gather(library, &kind.module, "", "kind.block");
    let harness = File {
        path: "harness.cpp".into(),
        text: include_str!("harness.cpp").into(),
    };
    let header = header(kind, &state);
    vec![wrapper(library, kind), state.public(), header, harness]
}

/// The block with numbered ports, since a port's own name may be a keyword of C++.
///
/// Inputs are taken in at the falling edge, because Verilator works out whatever depends on a
/// top-level input in every evaluation, changed or not.
fn wrapper(library: &Library, kind: &Kind) -> File {
    let (block, module) = (library.block(&kind.module), &kind.module);
    let mut ports = vec!["input wire clock".into(), "input wire reset".into()];
    let mut pins: Vec<_> = (block.controls.iter().map(|name| format!(".{name}({name})"))).collect();
    let mut body = Vec::new();
    for (index, (input, name)) in module.inputs.iter().zip(&block.inputs).enumerate() {
        let range = range(input.width.max(1));
        ports.push(format!("input wire {range}in{index}"));
        if input.width > 0 {
            body.push(format!("reg {range}held{index} = 0;"));
            body.push(format!("always @(negedge clock) held{index} <= in{index};"));
            pins.push(format!(".{name}(held{index})"));
        }
    }
    for (index, name) in block.outputs.iter().enumerate() {
        let range = range(module.output_width(index));
        ports.push(format!("output wire {range}out{index}"));
        pins.push(format!(".{name}(out{index})"));
    }
    let mut text = Text::default();
    text.line(format!("module kind ({});", ports.join(", ")));
    body.iter().for_each(|line| text.line(line));
    text.line(format!("{} block ({});", block.name, pins.join(", ")));
    text.line("endmodule");
    text.into_file("kind.v".into())
}

/// Where the registers and RAMs are in the Verilog.
#[derive(Default)]
struct State<'a> {
    /// The scope and the name of each, by its path in the design.
    places: HashMap<String, (String, &'a str)>,
    /// The module and the name of each.
    declarations: BTreeSet<(&'a str, &'a str)>,
}

impl<'a> State<'a> {
    fn gather(&mut self, library: &'a Library, module: &Module, path: &str, scope: &str) {
        let block = library.block(module);
        let registers = module.registers.iter().map(|it| it.name.clone());
        let rams = module.rams.iter().map(|ram| ram.name.clone());
        let ram_data = rams.clone().map(|name| name + ".read_data");
        let variables = (registers.zip(&block.registers))
            .chain(ram_data.zip(&block.ram_data))
            .chain(rams.zip(&block.rams));
        for (name, variable) in variables {
            (self.places).insert(format!("{path}{name}"), (scope.into(), variable));
            self.declarations.insert((&block.name, variable));
        }
        for (child, instance) in module.children.iter().zip(&block.children) {
            let path = format!("{path}{}.", child.name);
            let scope = format!("{scope}.{instance}");
            self.gather(library, &child.module, &path, &scope);
        }
    }

    /// Only state is public, which leaves Verilator free with everything else. RAMs can be written
    /// all the same, since no combinational logic reads them.
    fn public(&self) -> File {
        let mut text = Text::default();
        text.line("`verilator_config");
        for (module, name) in &self.declarations {
            text.line(format!(
                r#"public_flat_rd -module "{module}" -var "{name}""#
            ));
        }
        text.into_file("kind.vlt".into())
    }
}

fn header(kind: &Kind, state: &State) -> File {
    let flat = &kind.flat;
    let mut text = Text::default();
    let wired: Vec<_> = wired_inputs(kind).collect();
    text.line(format!("constexpr size_t WIRED_INPUTS = {};", wired.len()));
    let outputs = flat.outputs.len();
    text.line(format!("constexpr size_t OUTPUTS = {outputs};"));

    text.line("inline void fetch(Root& root, const uint32_t* outputs, const uint32_t* sources) {");
    for (position, &input) in wired.iter().enumerate() {
        let mask = mask(flat.inputs[input].width);
        text.line(format!(
            "root.in{input} = outputs[sources[{position}]] & {mask}u;"
        ));
    }
    text.line("}");

    text.line("inline void publish(const Root& root, uint32_t* outputs) {");
    for output in 0..outputs {
        text.line(format!("outputs[{output}] = root.out{output};"));
    }
    text.line("}");

    text.line("template <typename Visit> void each_input(Root& root, Visit visit) {");
    for input in 0..flat.inputs.len() {
        text.line(format!("visit(root.in{input});"));
    }
    text.line("}");

    text.line("const std::initializer_list<Place> STATE = {");
    let registers = (flat.registers.iter()).map(|it| (it.name.clone(), it.width, 1));
    let ram_data = (flat.rams.iter()).map(|ram| (format!("{}.read_data", ram.name), ram.width, 1));
    let rams = (flat.rams.iter()).map(|ram| (ram.name.clone(), ram.width, ram.words()));
    for (path, width, words) in registers.chain(ram_data).chain(rams) {
        let (scope, name) = &state.places[&path];
        let bytes = width.div_ceil(8).next_power_of_two();
        text.line(format!(r#"{{"{scope}", "{name}", {bytes}, {words}}},"#));
    }
    text.line("};");
    text.into_file("kind.h".into())
}
