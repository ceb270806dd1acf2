//! The engine that runs the generated Verilog, built by Verilator.

mod models;

use crate::power_up::power_up;
use crate::{Engine, Error};
use models::{Models, Variable};
use ocube_gen::verilator::{build, wired_inputs};
use ocube_netlist::ir::mask;
use ocube_netlist::{Design, Driver, Kind, Place, RamId, SignalId};
use std::path::Path;

/// Most of it is the table of public names that Verilator keeps for each instance.
pub(crate) const BYTES_PER_SIGNAL: usize = 200;

/// The element of the outputs that stays zero, for the inputs that no wire reaches.
const UNDRIVEN: u32 = 0;

pub(crate) struct Verilator {
    design: Design,
    /// One for each kind.
    models: Vec<Models>,
    layout: Layout,
    outputs: Vec<u32>,
    next_outputs: Vec<u32>,
}

/// Where outputs are kept: by kind, then by instance, then by output.
struct Layout {
    /// The first element and the number of outputs of each kind.
    kinds: Vec<(usize, usize)>,
    length: usize,
}

impl Layout {
    fn new(design: &Design) -> Self {
        let (mut kinds, mut length) = (Vec::new(), UNDRIVEN as usize + 1);
        for (_, kind) in design.kinds() {
            kinds.push((length, kind.flat.outputs.len()));
            length += kind.count as usize * kind.flat.outputs.len();
        }
        Self { kinds, length }
    }

    fn element(&self, kind: usize, instance: usize, output: usize) -> usize {
        let (first, outputs) = self.kinds[kind];
        first + instance * outputs + output
    }

    /// The element that drives a wired input of an instance.
    fn source(&self, driver: &Driver, instance: usize) -> u32 {
        let element = driver.bundles().iter().find_map(|bundle| {
            let from = bundle.sources[instance]? as usize;
            Some(self.element(bundle.kind.0, from, bundle.output) as u32)
        });
        element.unwrap_or(UNDRIVEN)
    }

    fn sources(&self, kind: &Kind) -> Vec<u32> {
        let of_instance = |instance| {
            wired_inputs(kind).map(move |input| self.source(&kind.drivers[input], instance))
        };
        (0..kind.count as usize).flat_map(of_instance).collect()
    }
}

impl Verilator {
    /// Takes the blocks from `folder` if there is one.
    pub fn new(design: &Design, folder: Option<&Path>) -> Result<Self, Error> {
        let layout = Layout::new(design);
        let mut outputs = vec![0; layout.length];
        let mut all = Vec::new();
        for ((id, kind), model) in design.kinds().zip(build(design, folder)?) {
            let own = &mut outputs[layout.element(id.0, 0, 0)..];
            let mut models = Models::start(&model, kind, layout.sources(kind), own)?;
            for (input, driver) in kind.drivers.iter().enumerate() {
                if let Driver::Constants(values) = driver {
                    for (instance, &value) in (0..).zip(values) {
                        models.set(instance, Variable::Input(input), value);
                    }
                }
            }
            all.push(models);
        }
        let mut engine = Self {
            design: design.clone(),
            models: all,
            layout,
            next_outputs: outputs.clone(),
            outputs,
        };
        power_up(&mut engine, design)?;
        Ok(engine)
    }

    fn edge(&mut self, reset: bool) -> Result<(), Error> {
        for (kind, models) in self.models.iter_mut().enumerate() {
            let own = &mut self.next_outputs[self.layout.element(kind, 0, 0)..];
            models.edge(reset, &self.outputs, own)?;
        }
        std::mem::swap(&mut self.outputs, &mut self.next_outputs);
        Ok(())
    }
}

impl Engine for Verilator {
    fn clock(&mut self) -> Result<(), Error> {
        self.edge(false)
    }

    fn reset(&mut self) -> Result<(), Error> {
        self.edge(true)
    }

    /// A user's registers are hidden, so there is no telling.
    fn is_quiescent(&self) -> Option<bool> {
        self.design.has_foreign().then_some(false)
    }

    fn drive(&mut self, input: SignalId, instance: u32, value: u32) {
        let variable = Variable::Input(self.design.external_input(input));
        self.models[input.kind.0].set(instance, variable, value);
    }

    fn read(&self, signal: SignalId, instance: u32) -> u32 {
        let (kind, models) = (self.design.kind(signal.kind), &self.models[signal.kind.0]);
        assert!(instance < kind.count, "there is no instance {instance}");
        match signal.place {
            Place::Output(index) => {
                self.outputs[self.layout.element(signal.kind.0, instance as usize, index)]
            }
            Place::Input(index) => match &kind.drivers[index] {
                // The model itself still holds what the wire carried before the last edge.
                wires @ Driver::Wires(_) => {
                    let source = self.layout.source(wires, instance as usize);
                    self.outputs[source as usize] & mask(self.design.width(signal))
                }
                _ => models.get(instance, Variable::Input(index)),
            },
            Place::Register(index) => models.get(instance, Variable::Register(index)),
            Place::RamData(index) => models.get(instance, Variable::RamData(index)),
        }
    }

    fn read_all(&self, output: SignalId, bits: &mut [u64]) {
        let Place::Output(index) = output.place else {
            panic!("`{}` is not an output", self.design.path(output));
        };
        bits.fill(0);
        for instance in 0..self.design.kind(output.kind).count as usize {
            let bit = self.outputs[self.layout.element(output.kind.0, instance, index)];
            bits[instance / 64] |= u64::from(bit) << (instance % 64);
        }
    }

    fn read_ram(&self, ram: RamId, instance: u32, address: u32) -> u32 {
        self.models[ram.kind.0].get(instance, Variable::Word(ram.index, address))
    }

    fn write_ram(&mut self, ram: RamId, instance: u32, address: u32, value: u32) {
        self.models[ram.kind.0].set(instance, Variable::Word(ram.index, address), value);
    }
}
