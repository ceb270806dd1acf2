//! The CSV tables of a network's instances, constants, links and cables.

use super::cables::{Cabling, End, Instance, driver};
use ocube_gen::{File, LoneBlock};
use ocube_hw::Machine;
use ocube_netlist::Driver;
use ocube_netlist::ir::mask;

/// `blocks` has one for each kind of the network.
pub fn all(machine: &Machine, blocks: &[LoneBlock], cabling: &Cabling, prefix: &str) -> [File; 4] {
    let tables = Tables { machine, blocks };
    [
        ("instances", tables.instances()),
        ("constants", tables.constants()),
        ("links", tables.links(cabling)),
        ("cables", tables.cables(cabling)),
    ]
    .map(|(name, text)| File {
        path: format!("{prefix}_{name}.csv").into(),
        text,
    })
}

/// Every cell is a number or a Verilog identifier, so none needs quotes.
struct Tables<'a> {
    machine: &'a Machine,
    blocks: &'a [LoneBlock],
}

impl Tables<'_> {
    fn instances(&self) -> String {
        let mut text = String::from("instance,module\n");
        for instance in self.every_instance() {
            let module = &self.blocks[instance.0.0].top;
            text += &format!("{},{module}\n", self.name(instance));
        }
        text
    }

    /// The inputs of links that lead nowhere are among them, as zeros.
    fn constants(&self) -> String {
        let (design, mut text) = (self.machine.design(), String::new());
        text += "instance,input,bits,value\n";
        for instance @ (id, number) in self.every_instance() {
            let kind = design.kind(id);
            for (index, input) in kind.module.inputs.iter().enumerate() {
                let value = match &kind.drivers[index] {
                    _ if input.width == 0 => continue,
                    Driver::Constants(values) => values[number as usize] & mask(input.width),
                    Driver::Wires(_) if driver(design, instance, index).is_none() => 0,
                    _ => continue,
                };
                let (name, port) = (self.name(instance), &self.blocks[id.0].inputs[index]);
                text += &format!("{name},{port},{},{value}\n", input.width);
            }
        }
        text
    }

    fn links(&self, cabling: &Cabling) -> String {
        let mut text = String::from("from,from_port,to,to_port,latency,width,through,cable\n");
        for link in &cabling.links {
            let [from, to] =
                [link.from, link.to].map(|(block, port)| format!("{},{port}", self.name(block)));
            let through = link.through.map(|it| self.name(it)).unwrap_or_default();
            let (latency, width, cable) = (link.latency, link.width, link.cable);
            text += &format!("{from},{to},{latency},{width},{through},{cable}\n");
        }
        text
    }

    fn cables(&self, cabling: &Cabling) -> String {
        let mut text = String::from("cable,driver,output,output_bits,receiver,input,input_bits\n");
        let module = |kind| &self.machine.design().kind(kind).module;
        for (cable, wires) in cabling.cables.iter().enumerate() {
            for wire in wires {
                let (end, kind, index) = wire.output;
                let port = &self.blocks[kind.0].outputs[index];
                let bits = module(kind).output_width(index);
                text += &format!("{cable},{},{port},{bits},", column(end));
                let (end, kind, index) = wire.input;
                let port = &self.blocks[kind.0].inputs[index];
                let bits = module(kind).inputs[index].width;
                text += &format!("{},{port},{bits}\n", column(end));
            }
        }
        text
    }

    fn every_instance(&self) -> impl Iterator<Item = Instance> {
        let kinds = self.machine.design().kinds().take(self.blocks.len());
        kinds.flat_map(|(id, kind)| (0..kind.count).map(move |number| (id, number)))
    }

    /// As in waves.
    fn name(&self, (kind, number): Instance) -> String {
        format!("{}_{number}", self.machine.design().kind(kind).name)
    }
}

/// The column of the table of links that names the block at this end.
fn column(end: End) -> &'static str {
    match end {
        End::From => "from",
        End::Through => "through",
        End::To => "to",
    }
}
