//! Lets a router's probes read an engine, of which the hardware knows nothing.

use ocube_engine::Engine;
use ocube_hw::State;
use ocube_netlist::{RamId, SignalId};

pub(crate) struct EngineState<'a>(pub &'a dyn Engine);

impl State for EngineState<'_> {
    fn read(&self, signal: SignalId, instance: u32) -> u32 {
        self.0.read(signal, instance)
    }

    fn read_ram(&self, ram: RamId, instance: u32, address: u32) -> u32 {
        self.0.read_ram(ram, instance, address)
    }
}
