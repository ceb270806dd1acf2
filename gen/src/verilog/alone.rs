//! One kind of block without the rest of its design, to be instanced by hand.

use super::library::Library;
use super::text::{Text, doc, range};
use super::{File, top_module};
use crate::Error;
use ocube_netlist::{Design, Driver, Kind, KindId};

/// The modules of a kind, under the names that they have in the whole design.
#[derive(Clone, Debug)]
pub struct LoneBlock {
    pub top: String,
    pub modules: Vec<File>,
    /// The file list and the instantiation template.
    pub aids: [File; 2],
}

impl LoneBlock {
    pub fn new(design: &Design, kind: KindId, prefix: &str) -> Result<Self, Error> {
        top_module(prefix)?;
        let (library, kind) = (Library::new(design, prefix), design.kind(kind));
        let top = library.block(&kind.module).name.clone();
        let modules = library.files_of(&kind.module);
        let aids = [File::listing(&modules, &top), template(&library, kind)];
        Ok(Self { top, modules, aids })
    }
}

fn template(library: &Library, kind: &Kind) -> File {
    let (module, block) = (&kind.module, library.block(&kind.module));
    let inputs =
        (block.inputs.iter().zip(&module.inputs)).map(|(name, input)| (name, input.width, "to"));
    let outputs = (block.outputs.iter().enumerate())
        .map(|(index, name)| (name, module.output_width(index), "from"));
    let ports: Vec<_> = inputs.chain(outputs).filter(|port| port.1 > 0).collect();

    let mut text = Text::generated();
    text.line("// Copy what follows into the module that is to hold the block.");
    text.line("// The reset is synchronous and active high. Every output comes from a register.");
    text.gap();
    for (name, width, direction) in &ports {
        let declaration = format!("wire {}{name};", range(*width));
        text.line(format!("{declaration:40}  // {direction} the block"));
    }
    let names = (block.controls.iter().copied()).chain(ports.iter().map(|port| port.0.as_str()));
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
