//! The machine's own ports, each of which packs one field of every instance of a block.

use ocube_hw::soc::{Direction, Field};
use ocube_netlist::{Design, Driver, KindId};

pub struct Bus {
    pub kind: KindId,
    /// Of the block.
    port: String,
    /// Of the machine.
    pub name: String,
    pub direction: Direction,
    bits_each: u32,
    /// How many of each instance's low bits a node's port has taken.
    taken: Vec<u32>,
}

impl Bus {
    pub fn bits(&self) -> u32 {
        self.bits_each * self.taken.len() as u32
    }

    /// The runs of bits that no node's port has taken, each with its width.
    pub fn leftovers(&self) -> Vec<(String, u32)> {
        let mut runs: Vec<(u32, u32)> = Vec::new();
        for (instance, &taken) in (0..).zip(&self.taken) {
            let (low, bits) = (instance * self.bits_each + taken, self.bits_each - taken);
            match runs.last_mut() {
                Some((start, length)) if *start + *length == low => *length += bits,
                _ if bits > 0 => runs.push((low, bits)),
                _ => {}
            }
        }
        let named = |(low, bits)| (self.slice(low, bits), bits);
        runs.into_iter().map(named).collect()
    }

    fn slice(&self, low: u32, bits: u32) -> String {
        match bits {
            1 => format!("{}[{low}]", self.name),
            _ => format!("{}[{}:{low}]", self.name, low + bits - 1),
        }
    }
}

pub struct Buses(pub Vec<Bus>);

impl Buses {
    pub fn of(design: &Design) -> Self {
        let mut buses = Vec::new();
        for (id, kind) in design.kinds() {
            let inputs = (kind.module.inputs.iter().zip(&kind.drivers))
                .filter(|(_, driver)| matches!(driver, Driver::External))
                .map(|(input, _)| (Direction::In, &input.name, input.declared_width));
            let outputs = (kind.module.outputs.iter().zip(&kind.internal_outputs))
                .filter(|&(_, is_internal)| !is_internal)
                .map(|(output, _)| (Direction::Out, &output.name, output.declared_width));
            buses.extend(inputs.chain(outputs).map(|(direction, port, bits)| Bus {
                kind: id,
                port: port.clone(),
                name: match id {
                    KindId(0) => port.clone(),
                    _ => format!("{}_{port}", kind.name),
                },
                direction,
                bits_each: bits,
                taken: vec![0; kind.count as usize],
            }));
        }
        Self(buses)
    }

    /// The bits of which `field` is made at one instance, highest first.
    pub fn take(&mut self, (kind, instance): (KindId, u32), field: &Field) -> Vec<String> {
        let slices = field.parts.iter().rev().map(|(port, bits)| {
            let bus = (self.0.iter_mut()).find(|it| it.kind == kind && it.port == *port);
            let bus = bus.unwrap_or_else(|| panic!("`{port}` is exposed, and so is a port"));
            bus.taken[instance as usize] = *bits;
            bus.slice(instance * bus.bits_each, *bits)
        });
        slices.collect()
    }
}
