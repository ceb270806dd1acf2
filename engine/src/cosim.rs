//! Clocks the lane engine and Verilator together.

use crate::verilator::Verilator;
use crate::{Engine, EngineKind, Error};
use ocube_netlist::{Design, Place, RamId, SignalId};
use std::num::NonZeroUsize;
use std::path::Path;

/// An engine that compares every output of every instance, at power-on and after every edge, and
/// fails with [`Error::Mismatch`] at the first difference. Reads are answered by the lanes.
pub struct Cosim {
    design: Design,
    lanes: Box<dyn Engine>,
    verilator: Verilator,
    outputs: Vec<SignalId>,
    cycle: u64,
    comparisons: u64,
}

impl Cosim {
    /// `verilog` is a folder that was generated from `design`, under any prefix. Its blocks, which
    /// may have been edited, are used in place of the generated text.
    pub fn start(design: &Design, verilog: Option<&Path>) -> Result<Self, Error> {
        let signals = design.kinds().flat_map(|(kind, _)| design.signals(kind));
        let mut cosim = Self {
            design: design.clone(),
            lanes: EngineKind::Lanes.start_on(design, NonZeroUsize::MIN)?,
            verilator: Verilator::new(design, verilog)?,
            outputs: (signals.filter(|signal| matches!(signal.place, Place::Output(_)))).collect(),
            cycle: 0,
            comparisons: 0,
        };
        cosim.compare()?;
        Ok(cosim)
    }

    /// How many pairs of values have been found equal.
    pub fn comparisons(&self) -> u64 {
        self.comparisons
    }

    fn compare(&mut self) -> Result<(), Error> {
        for &output in &self.outputs {
            let kind = self.design.kind(output.kind);
            for instance in 0..kind.count {
                let lanes = self.lanes.read(output, instance);
                let verilator = self.verilator.read(output, instance);
                if lanes != verilator {
                    return Err(Error::Mismatch {
                        cycle: self.cycle,
                        signal: format!("{}_{instance}.{}", kind.name, self.design.path(output)),
                        lanes,
                        verilator,
                    });
                }
                self.comparisons += 1;
            }
        }
        Ok(())
    }

    fn edge(&mut self, edge: fn(&mut dyn Engine) -> Result<(), Error>) -> Result<(), Error> {
        edge(&mut *self.lanes)?;
        edge(&mut self.verilator)?;
        self.cycle += 1;
        self.compare()
    }
}

impl Engine for Cosim {
    fn clock(&mut self) -> Result<(), Error> {
        self.edge(|engine| engine.clock())
    }

    fn reset(&mut self) -> Result<(), Error> {
        self.edge(|engine| engine.reset())
    }

    fn skip(&mut self, cycles: u64) {
        self.lanes.skip(cycles);
        self.verilator.skip(cycles);
        self.cycle += cycles;
    }

    /// A user's memory can change while no register does, which only the lanes notice.
    fn is_quiescent(&self) -> Option<bool> {
        (self.lanes.is_quiescent()).filter(|_| self.design.has_foreign())
    }

    fn drive(&mut self, input: SignalId, instance: u32, value: u32) {
        self.lanes.drive(input, instance, value);
        self.verilator.drive(input, instance, value);
    }

    fn read(&self, signal: SignalId, instance: u32) -> u32 {
        self.lanes.read(signal, instance)
    }

    fn read_all(&self, output: SignalId, bits: &mut [u64]) {
        self.lanes.read_all(output, bits);
    }

    fn read_ram(&self, ram: RamId, instance: u32, address: u32) -> u32 {
        self.lanes.read_ram(ram, instance, address)
    }

    fn write_ram(&mut self, ram: RamId, instance: u32, address: u32, value: u32) {
        self.lanes.write_ram(ram, instance, address, value);
        self.verilator.write_ram(ram, instance, address, value);
    }
}
