//! The default engine: evaluates 64 instances of a kind at a time, one in each lane.
//!
//! A one-bit value of those instances is a `u64`, and a wider one is 64 lanes of 8, 16 or 32 bits.
//! The flat netlist becomes a tape of steps on such values ([`select`], then [`schedule`]), which
//! [`kernel`] interprets with the widest vectors that the processor has.

mod group;
mod kernel;
mod schedule;
mod select;
mod simd;
mod slot;
mod tape;
mod wires;

pub use simd::InstructionSet;

use crate::{Engine, Error};
use group::Group;
use ocube_netlist::{Design, RamId, SignalId};
use wires::Wires;

pub struct Lanes {
    design: Design,
    instructions: InstructionSet,
    /// One for each kind.
    groups: Vec<Group>,
    wires: Vec<Wires>,
}

impl Lanes {
    pub fn new(design: &Design, instructions: InstructionSet) -> Self {
        let groups: Vec<Group> = design.kinds().map(|(_, kind)| Group::new(kind)).collect();
        let wires = Wires::of(design, &groups);
        let mut lanes = Self {
            design: design.clone(),
            instructions,
            groups,
            wires,
        };
        lanes.spread_outputs();
        lanes
    }

    fn update_state(&mut self) {
        self.groups
            .iter_mut()
            .for_each(|group| group.update_state(self.instructions));
    }

    fn spread_outputs(&mut self) {
        self.groups
            .iter_mut()
            .for_each(|group| group.update_outputs(self.instructions));
        self.wires
            .iter_mut()
            .for_each(|wires| wires.carry(&mut self.groups));
    }
}

impl Engine for Lanes {
    fn clock(&mut self) -> Result<(), Error> {
        self.update_state();
        self.spread_outputs();
        Ok(())
    }

    fn reset(&mut self) -> Result<(), Error> {
        // RAMs ignore reset, so they still see this edge.
        self.update_state();
        for (group, (_, kind)) in self.groups.iter_mut().zip(self.design.kinds()) {
            group.reset_registers(&kind.flat);
        }
        self.spread_outputs();
        Ok(())
    }

    fn drive(&mut self, input: SignalId, instance: u32, value: u32) {
        self.design.external_input(input);
        let group = &mut self.groups[input.kind.0];
        group.set(group.slot(input.place), instance as usize, value);
    }

    fn read(&self, signal: SignalId, instance: u32) -> u32 {
        let group = &self.groups[signal.kind.0];
        group.get(group.slot(signal.place), instance as usize)
    }

    fn read_range(&self, signal: SignalId, first: u32, values: &mut [u32]) {
        let group = &self.groups[signal.kind.0];
        group.read_range(group.slot(signal.place), first as usize, values);
    }

    fn read_all(&self, output: SignalId, bits: &mut [u64]) {
        let group = &self.groups[output.kind.0];
        group.read_bits(group.slot(output.place), bits);
    }

    fn read_ram(&self, ram: RamId, instance: u32, address: u32) -> u32 {
        self.groups[ram.kind.0].ram(ram.index, instance as usize)[address as usize]
    }

    fn write_ram(&mut self, ram: RamId, instance: u32, address: u32, value: u32) {
        self.groups[ram.kind.0].ram_mut(ram.index, instance as usize)[address as usize] = value;
    }
}
