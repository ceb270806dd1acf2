//! What the lanes need of a kind.

use ocube_netlist::ir::{Input, Module, Op};
use ocube_netlist::{Driver, Place};

#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    pub count: u32,
    pub module: &'a Module,
    pub drivers: &'a [Driver],
}

impl Part<'_> {
    /// Each register's value at power-on, and whether a reset brings that back.
    pub fn resets(self) -> Vec<(u32, bool)> {
        let registers = self.module.registers.iter();
        registers.map(|it| (it.reset, it.obeys_reset)).collect()
    }

    /// Gives `compile` the part with one more input in place of the reset, if its logic reads that.
    /// It tells which input that is.
    pub fn with_reset_input<T>(self, compile: impl FnOnce(&Part) -> T) -> (T, Option<usize>) {
        let Some(reset) = self.module.find(&Op::Reset) else {
            return (compile(&self), None);
        };
        let (mut module, input) = (self.module.clone(), self.drivers.len());
        module.nodes[reset.index()].op = Op::Input(input);
        module.inputs.push(Input {
            name: "reset".into(),
            width: 1,
            declared_width: 1,
        });
        let part = Part {
            count: self.count,
            module: &module,
            drivers: &[self.drivers, &[Driver::External]].concat(),
        };
        (compile(&part), Some(input))
    }
}

/// How many bits of each output of `parts[own]` the wires carry.
pub(super) fn exported_bits(parts: &[Part], own: usize) -> Vec<u32> {
    let module = parts[own].module;
    let mut exported = vec![0; module.outputs.len()];
    for receiver in parts {
        for (input, driver) in receiver.module.inputs.iter().zip(receiver.drivers) {
            for bundle in driver.bundles().iter().filter(|it| it.kind.0 == own) {
                let bits = input.width.min(module.output_width(bundle.output));
                exported[bundle.output] = exported[bundle.output].max(bits);
            }
        }
    }
    exported
}

/// Something for each input, output, register and read register. As lists in an array, they are
/// looked up without a branch.
pub(super) type ByPlace<T> = [Vec<T>; 4];

#[inline(always)]
pub(super) fn at<T>(all: &ByPlace<T>, place: Place) -> &T {
    match place {
        Place::Input(index) => &all[0][index],
        Place::Output(index) => &all[1][index],
        Place::Register(index) => &all[2][index],
        Place::RamData(index) => &all[3][index],
    }
}
