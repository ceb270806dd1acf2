//! The reference engine: each instance is a rust-hdl block that runs its own `update` code.

use crate::{Engine, Error};
use ocube_netlist::ir::mask;
use ocube_netlist::{Design, Driver, Model, Place, RamId, SignalId};
use std::cell::OnceCell;

/// rust-hdl spends hundreds of bytes on every port and local behind each readable signal.
pub(crate) const BYTES_PER_SIGNAL: usize = 1_600;

pub(crate) struct Reference {
    design: Design,
    /// By kind, then by instance.
    instances: Vec<Vec<Instance>>,
}

struct Instance {
    model: Model,
    inputs: Vec<u32>,
    outputs: Vec<u32>,
    /// Reading these visits the whole block, so it waits until someone asks.
    registers: OnceCell<Vec<u32>>,
    ram_data: OnceCell<Vec<u32>>,
}

impl Reference {
    pub fn new(design: &Design) -> Self {
        let instances = design.kinds().map(|(_, kind)| {
            let instance = |index: usize| {
                let model = kind.model();
                let inputs = kind.drivers.iter().map(|driver| match driver {
                    Driver::Constants(values) => values[index],
                    _ => 0,
                });
                let (registers, ram_data) = Default::default();
                Instance {
                    inputs: inputs.collect(),
                    outputs: model.outputs(),
                    model,
                    registers,
                    ram_data,
                }
            };
            (0..kind.count as usize).map(instance).collect()
        });
        let mut engine = Self {
            design: design.clone(),
            instances: instances.collect(),
        };
        engine.carry_wires();
        engine
    }

    fn edge(&mut self, reset: bool) -> Result<(), Error> {
        for instance in self.instances.iter_mut().flatten() {
            instance.model.clock(&instance.inputs, reset);
            instance.outputs = instance.model.outputs();
            (instance.registers, instance.ram_data) = Default::default();
        }
        self.carry_wires();
        Ok(())
    }

    fn carry_wires(&mut self) {
        for (id, kind) in self.design.kinds() {
            for (input, driver) in kind.drivers.iter().enumerate() {
                for bundle in driver.bundles() {
                    for (to, from) in bundle.wires() {
                        self.instances[id.0][to].inputs[input] =
                            self.instances[bundle.kind.0][from].outputs[bundle.output];
                    }
                }
            }
        }
    }
}

impl Engine for Reference {
    fn clock(&mut self) -> Result<(), Error> {
        self.edge(false)
    }

    fn reset(&mut self) -> Result<(), Error> {
        self.edge(true)
    }

    fn drive(&mut self, input: SignalId, instance: u32, value: u32) {
        let index = self.design.external_input(input);
        // All declared bits reach the block, so that an input wrongly trimmed shows as a
        // difference.
        let declared = self.design.kind(input.kind).flat.inputs[index].declared_width;
        self.instances[input.kind.0][instance as usize].inputs[index] = value & mask(declared);
    }

    fn read(&self, signal: SignalId, instance: u32) -> u32 {
        let instance = &self.instances[signal.kind.0][instance as usize];
        match signal.place {
            Place::Input(index) => instance.inputs[index] & mask(self.design.width(signal)),
            Place::Output(index) => instance.outputs[index],
            Place::Register(index) => instance
                .registers
                .get_or_init(|| instance.model.registers())[index],
            Place::RamData(index) => {
                instance.ram_data.get_or_init(|| instance.model.ram_data())[index]
            }
        }
    }

    fn read_all(&self, output: SignalId, bits: &mut [u64]) {
        bits.fill(0);
        for instance in 0..self.design.kind(output.kind).count {
            bits[instance as usize / 64] |=
                u64::from(self.read(output, instance)) << (instance % 64);
        }
    }

    fn read_ram(&self, ram: RamId, instance: u32, address: u32) -> u32 {
        self.instances[ram.kind.0][instance as usize]
            .model
            .read_ram(ram.index, address)
    }

    fn write_ram(&mut self, ram: RamId, instance: u32, address: u32, value: u32) {
        self.instances[ram.kind.0][instance as usize]
            .model
            .write_ram(ram.index, address, value);
    }
}
