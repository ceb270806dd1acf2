//! One kind of block without the rest of its design, to be instanced by hand.

use super::library::Library;
use super::text::{Text, doc, range};
use super::{File, top_module};
use crate::Error;
use ocube_netlist::ir::Side;
use ocube_netlist::{Design, Driver, Kind, KindId};

/// The modules of a kind, under the names that they have in the whole design.
#[derive(Clone, Debug)]
pub struct LoneBlock {
    pub top: String,
    /// What the Verilog calls each input and each output of the kind.
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    pub modules: Vec<File>,
    /// The file list and the instantiation template.
    pub aids: [File; 2],
    /// A module, in a file of its name, that puts the block on a chip of few pins to be timed.
    pub harness: File,
}

impl LoneBlock {
    pub fn new(design: &Design, kind: KindId, prefix: &str) -> Result<Self, Error> {
        top_module(prefix)?;
        let (library, kind) = (Library::new(design, prefix), design.kind(kind));
        let block = library.block(&kind.module);
        let top = block.name.clone();
        let modules = library.files_of(&kind.module);
        let aids = [File::listing(&modules, &top), template(&library, kind)];
        let harness = harness(&library, kind);
        Ok(Self {
            top,
            inputs: block.inputs.clone(),
            outputs: block.outputs.clone(),
            modules,
            aids,
            harness,
        })
    }
}

/// One shift register drives every input and takes in every output, so that all of the block's
/// logic is in use and each of its paths lies between registers.
fn harness(library: &Library, kind: &Kind) -> File {
    let (module, block) = (&kind.module, library.block(&kind.module));
    let resets = (block.controls.iter().copied()).filter(|&name| name != "clock");
    let inputs = (block.inputs.iter().zip(&module.inputs)).map(|(name, it)| (&**name, it.width));
    let inputs = resets.map(|name| (name, 1)).chain(inputs).collect();
    let outputs = (block.outputs.iter().enumerate())
        .map(|(index, name)| (&**name, module.output_width(index)))
        .collect();

    let (mut pins, mut length) = (vec![("clock", doc("clock"))], 2);
    let sides: [(_, Vec<_>); 2] = [("chain", inputs), ("outputs", outputs)];
    let [_, output_bits] = sides.map(|(vector, ports)| {
        let mut low = 0;
        for (name, width) in ports.into_iter().filter(|port| port.1 > 0) {
            pins.push((name, doc(format!("{vector}[{}:{low}]", low + width - 1))));
            low += width;
        }
        length = length.max(low);
        low
    });

    let name = format!("{}_harness", block.name);
    let mut text = Text::generated();
    text.line("// For timing only: one shift register drives every input and takes every output.");
    text.line(format!(
        "module {name} (input clock, input serial_in, output serial_out);"
    ));
    text.line(format!("    reg {}chain;", range(length)));
    text.line(format!("    wire {}outputs;", range(output_bits)));
    text.line(format!(
        "    always @(posedge clock) chain <= {{chain[{}:0], serial_in}} ^ outputs;",
        length - 2
    ));
    text.line(format!("    assign serial_out = chain[{}];", length - 1));
    text.line("    (* keep_hierarchy *)");
    text.instance(&block.name, &kind.name, pins);
    text.line("endmodule");
    text.into_file(format!("{name}.v"))
}

fn template(library: &Library, kind: &Kind) -> File {
    let (module, block) = (&kind.module, library.block(&kind.module));
    let mut text = Text::generated();
    text.line("// Copy what follows into the module that is to hold the block.");
    text.line("// The reset is synchronous and active high. Every output comes from a register.");
    text.gap();
    for (name, width, port) in block.ports() {
        let direction = match port.side {
            Side::Input(_) => "to",
            Side::Output(_) => "from",
        };
        let declaration = format!("wire {}{name};", range(width));
        text.line(format!("{declaration:40}  // {direction} the block"));
    }
    let names = (block.controls.iter().copied()).chain(block.ports().map(|port| port.0));
    let pins = names.map(|name| (name, doc(name)));
    text.instance(&block.name, &kind.name, pins.collect());

    let tied = (block.inputs.iter().zip(&module.inputs).zip(&kind.drivers)).filter_map(
        |((name, input), driver)| match driver {
            Driver::Constants(values) if input.width > 0 => Some((name, values)),
            _ => None,
        },
    );
    if tied.clone().next().is_some() {
        text.line("// The constants that tell the instances apart:");
        for instance in 0..kind.count as usize {
            let ties =
                (tied.clone()).map(|(name, values)| format!("{name} = {}", values[instance]));
            let ties = ties.collect::<Vec<_>>().join(", ");
            text.line(format!("// {} {instance}: {ties}", kind.name));
        }
    }
    text.into_file(format!("{}.veo", block.name))
}
