//! The plainest interpreter of a netlist: one instance and one node at a time.

use super::netlists::RandomKind;
use ocube_netlist::ir::{Module, Op, mask};
use ocube_netlist::{Driver, Place};

#[derive(Clone, PartialEq)]
pub struct Instance {
    pub inputs: Vec<u32>,
    pub registers: Vec<u32>,
    pub ram_data: Vec<u32>,
    pub rams: Vec<Vec<u32>>,
    outputs: Vec<u32>,
}

impl Instance {
    pub fn signals(&self) -> impl Iterator<Item = (Place, u32)> {
        let places = [Place::Input, Place::Output, Place::Register, Place::RamData];
        let lists = [&self.inputs, &self.outputs, &self.registers, &self.ram_data];
        (places.into_iter().zip(lists))
            .flat_map(|(place, values)| (0..).map(place).zip(values.iter().copied()))
    }

    fn values(&self, module: &Module) -> Vec<u32> {
        let mut values: Vec<u32> = Vec::with_capacity(module.nodes.len());
        for node in &module.nodes {
            let value = match node.op {
                Op::Const(value) => value,
                Op::Input(index) => self.inputs[index],
                Op::Register(index) => self.registers[index],
                Op::RamData(index) => self.ram_data[index],
                Op::Not(a) => !values[a.index()],
                Op::Parity(a) => values[a.index()].count_ones(),
                Op::Binary(op, a, b) => op.apply(values[a.index()], values[b.index()]),
                Op::Slice { of, offset } => values[of.index()] >> offset,
                Op::Concat(ref parts) => parts.iter().rev().fold(0u32, |high, &part| {
                    high.unbounded_shl(module[part].width) | values[part.index()]
                }),
                Op::Mux {
                    condition,
                    then,
                    otherwise,
                } => values[[otherwise, then][values[condition.index()] as usize].index()],
                Op::ChildOutput { .. } | Op::Reset => unreachable!("the module is flat, and ours"),
            };
            values.push(value & mask(node.width));
        }
        values
    }

    fn edge(&mut self, module: &Module, resets: bool) {
        let values = self.values(module);
        for (value, register) in self.registers.iter_mut().zip(&module.registers) {
            *value = [values[register.next.index()], register.reset][usize::from(resets)];
        }
        for ((ram, words), data) in module
            .rams
            .iter()
            .zip(&mut self.rams)
            .zip(&mut self.ram_data)
        {
            let ports = [
                ram.read,
                ram.read_address,
                ram.write,
                ram.write_address,
                ram.write_data,
            ];
            let [read, from, write, to, value] = ports.map(|port| values[port.index()]);
            if read == 1 {
                *data = words[from as usize];
            }
            if write == 1 {
                words[to as usize] = value;
            }
        }
    }
}

/// The instances of each kind.
#[derive(Clone, PartialEq)]
pub struct Plain(pub Vec<Vec<Instance>>);

impl Plain {
    pub fn new(kinds: &[RandomKind]) -> Self {
        let instances = kinds.iter().map(|RandomKind { count, module, .. }| {
            let rams = module.rams.iter().map(|ram| {
                let zeros = std::iter::repeat(0);
                let words = ram.contents.iter().copied().chain(zeros);
                words.take(ram.words()).collect()
            });
            let instance = Instance {
                inputs: vec![0; module.inputs.len()],
                registers: module.registers.iter().map(|it| it.reset).collect(),
                ram_data: vec![0; module.rams.len()],
                rams: rams.collect(),
                outputs: Vec::new(),
            };
            vec![instance; *count as usize]
        });
        let mut plain = Self(instances.collect());
        plain.spread_outputs(kinds);
        plain
    }

    pub fn edge(&mut self, kinds: &[RandomKind], resets: bool) {
        for (kind, instances) in kinds.iter().zip(&mut self.0) {
            (instances.iter_mut()).for_each(|instance| instance.edge(&kind.module, resets));
        }
        self.spread_outputs(kinds);
    }

    pub fn has_the_outputs_of(&self, other: &Self) -> bool {
        let mut pairs = self.0.iter().flatten().zip(other.0.iter().flatten());
        pairs.all(|(own, other)| own.outputs == other.outputs)
    }

    fn spread_outputs(&mut self, kinds: &[RandomKind]) {
        for (RandomKind { module, .. }, instances) in kinds.iter().zip(&mut self.0) {
            for instance in instances {
                let (values, outputs) = (instance.values(module), module.outputs.iter());
                instance.outputs = outputs.map(|it| values[it.value.index()]).collect();
            }
        }
        for (own, kind) in kinds.iter().enumerate() {
            for (input, driver) in kind.drivers.iter().enumerate() {
                for instance in 0..kind.count as usize {
                    let value = match driver {
                        Driver::External => continue,
                        Driver::Constants(values) => Some(values[instance]),
                        Driver::Wires(bundles) => bundles.iter().find_map(|bundle| {
                            let source = bundle.sources[instance]? as usize;
                            Some(self.0[bundle.kind.0][source].outputs[bundle.output])
                        }),
                    };
                    self.0[own][instance].inputs[input] =
                        value.unwrap_or(0) & mask(kind.module.inputs[input].width);
                }
            }
        }
    }
}
