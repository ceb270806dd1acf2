//! The files that join one kind of block to `harness.cpp`.

use super::wired_inputs;
use crate::File;
use crate::verilog::{INSTANCE, Library, Text, range};
use ocube_netlist::ir::{Module, mask};
use ocube_netlist::{Kind, Preload};
use std::collections::{BTreeSet, HashMap};

/// No module of a user's is likely to have this name.
const TOP: &str = "ocube_verilated";

pub(super) fn files(library: &Library, kind: &Kind) -> Vec<File> {
    let mut state = State::default();
    state.gather(library, &kind.module, "", &format!("{TOP}.block"));
    kind.preloads.iter().for_each(|it| state.add_loaded(it));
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
    text.line(format!("module {TOP} ({});", ports.join(", ")));
    body.iter().for_each(|line| text.line(line));
    text.line(format!("{} block ({});", block.name, pins.join(", ")));
    text.line("endmodule");
    text.into_file(format!("{TOP}.v"))
}

/// Where the registers and RAMs are in the Verilog.
#[derive(Default)]
struct State<'a> {
    /// The scope and the name of each, by its path in the design.
    places: HashMap<String, (String, &'a str)>,
    /// The module and the name of each.
    declarations: BTreeSet<(&'a str, &'a str)>,
    /// The scope of each block that holds a user's module, by its path.
    wrappers: HashMap<String, String>,
    /// Those of a user's RAMs that are loaded, by their indices.
    loaded: HashMap<usize, String>,
}

impl<'a> State<'a> {
    fn gather(&mut self, library: &'a Library, module: &Module, path: &str, scope: &str) {
        let block = library.block(module);
        for (name, variable) in block.state() {
            (self.places).insert(format!("{path}{name}"), (scope.into(), variable));
            self.declarations.insert((&block.name, variable));
        }
        if module.foreign.is_some() {
            self.wrappers.insert(path.into(), scope.into());
        }
        for (child, instance) in module.children.iter().zip(&block.children) {
            let path = format!("{path}{}.", child.name);
            let scope = format!("{scope}.{instance}");
            self.gather(library, &child.module, &path, &scope);
        }
    }

    fn add_loaded(&mut self, preload: &'a Preload) {
        let (memory, wrapper) = (
            &preload.memory,
            &self.wrappers[&format!("{}.", preload.block)],
        );
        let name = memory.name.rsplit('.').next().unwrap_or_default();
        let whole = format!("{wrapper}.{INSTANCE}.{}", memory.name);
        let scope = &whole[..whole.len() - name.len() - 1];
        for (column, &ram) in preload.rams.iter().enumerate() {
            self.loaded.insert(
                ram,
                place([scope, name], memory.width, memory.words as usize, column),
            );
        }
        self.declarations.insert(("*", name));
    }

    fn place(&self, path: &str, width: u32, words: usize) -> String {
        let found = self.places.get(path);
        found.map_or("{},".into(), |(scope, name)| {
            place([scope, name], width, words, 0)
        })
    }

    /// Only state is public, which leaves Verilator free with everything else. RAMs can be written
    /// all the same, since no combinational logic reads ours, and a user's are loaded before a reset.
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

fn place([scope, name]: [&str; 2], width: u32, entries: usize, column: usize) -> String {
    let bytes = match width {
        ..=64 => width.div_ceil(8).next_power_of_two(),
        _ => 4 * width.div_ceil(32),
    };
    format!("{{{scope:?}, {name:?}, {bytes}, {entries}, {column}}},")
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
    for register in &flat.registers {
        text.line(state.place(&register.name, register.width, 1));
    }
    for ram in &flat.rams {
        text.line(match ram.shape.reads_at_once {
            true => "{},".into(),
            false => state.place(&format!("{}.read_data", ram.name), ram.width, 1),
        });
    }
    for (index, ram) in flat.rams.iter().enumerate() {
        let loaded = state.loaded.get(&index).cloned();
        text.line(loaded.unwrap_or_else(|| state.place(&ram.name, ram.width, ram.words())));
    }
    text.line("};");
    text.into_file("kind.h".into())
}
