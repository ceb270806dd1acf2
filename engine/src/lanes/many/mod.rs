//! Evaluates up to 512 instances of a kind at a time, with one bit of each in a row.
//!
//! The logic of such a [`block`] is a tape of three-input gates. RAMs, and data that only passes
//! between them, are words instead, which [`ports`] move in the lanes that are enabled.

mod block;
mod checked;
mod compile;
mod kind;
mod list;
mod pacing;
mod planes;
mod ports;
mod program;
mod slices;
mod state;
#[cfg(test)]
mod tests;
mod view;
mod wires;
mod worker_pool;

use super::counters::{Coasting, Sleeper};
use super::tape::with_width;
use super::{InstructionSet, Part};
use crate::{Engine, Error};
use block::{Block, Edge, Scratch};
use kind::Kind;
use ocube_netlist::ir::mask;
use ocube_netlist::{Bundle, Driver, KindId, Place, RamId, SignalId};
use planes::GROUP;
use program::Home;
use std::cell::RefCell;
use std::ops::Range;
use wires::{Feed, Outputs};
use worker_pool::WorkerPool;

/// A thread pays for itself with about this much of [`Kind::work`].
const WORK_FOR_A_THREAD: usize = 40_000;

pub(super) struct Many {
    instructions: InstructionSet,
    kinds: Vec<Kind>,
    blocks: Vec<Block>,
    /// The outputs of each block in this cycle.
    shown: Vec<Outputs>,
    workers: WorkerPool,
    coasting: Coasting,
}

impl Many {
    pub fn new(parts: &[Part], instructions: InstructionSet) -> Self {
        let mut kinds: Vec<Kind> = Vec::new();
        for index in 0..parts.len() {
            let first_block = kinds.last().map_or(0, |kind| kind.blocks.end);
            kinds.push(Kind::new(parts, index, first_block, instructions.target()));
        }
        let (mut feeds, mut blocks) = (Feed::all(parts, &kinds), Vec::new());
        for (index, kind) in kinds.iter().enumerate() {
            for (state, feeds) in kind
                .states()
                .into_iter()
                .zip(&mut feeds[kind.blocks.clone()])
            {
                let outputs = Outputs::zeros(&kind.program);
                blocks.push(Block::new(index, state, std::mem::take(feeds), outputs));
            }
        }
        let mut lanes = Self {
            instructions,
            kinds,
            shown: blocks.iter().map(|block| block.outputs.clone()).collect(),
            workers: WorkerPool::new(1, blocks.len()),
            coasting: Coasting::new(parts),
            blocks,
        };
        lanes.reset_registers(true);
        lanes.show_outputs();
        lanes
    }

    /// It uses as many of `threads` as it has work for.
    pub fn on_threads(mut self, threads: usize) -> Self {
        let work: usize = self.kinds.iter().map(Kind::work).sum();
        let most_blocks = self.kinds.iter().map(|kind| kind.blocks.len()).max();
        let useful = (work / WORK_FOR_A_THREAD).min(most_blocks.unwrap_or(0));
        self.workers = WorkerPool::new(threads.min(useful), self.blocks.len());
        self
    }

    fn edge(&mut self, meanwhile: &mut dyn FnMut()) {
        thread_local! {
            static SCRATCH: RefCell<Scratch> = RefCell::default();
        }
        let (instructions, kinds, shown) = (self.instructions, &self.kinds, &self.shown[..]);
        let clock = |own: usize, block: &mut Block| {
            let kind = &kinds[block.kind];
            SCRATCH.with_borrow_mut(|scratch| {
                block.clock(
                    instructions,
                    Edge {
                        kind,
                        shown,
                        own,
                        scratch,
                    },
                )
            });
        };
        self.workers.share(&mut self.blocks, clock, meanwhile);
    }

    fn set_reset_inputs(&mut self, value: u32) {
        for block in &mut self.blocks {
            let Kind {
                program,
                reset_input,
                ..
            } = &self.kinds[block.kind];
            if let &Some(input) = reset_input {
                (block.state).fill(program, program.home(Place::Input(input)), value);
                block.is_disturbed = true;
            }
        }
    }

    fn reset_registers(&mut self, is_power_on: bool) {
        for (block, shown) in self.blocks.iter_mut().zip(&self.shown) {
            let Kind {
                program, resets, ..
            } = &self.kinds[block.kind];
            let registers = resets.iter().enumerate();
            for (index, &(value, _)) in registers.filter(|(_, (_, obeys))| *obeys || is_power_on) {
                (block.state).fill(program, program.home(Place::Register(index)), value);
            }
            with_width!(program.tape, WIDTH => block.state.mirror_what_was_set::<WIDTH>(program));
            let (outputs, rows) = (&mut block.outputs, &block.state.rows);
            with_width!(program.tape, WIDTH => outputs.copy::<WIDTH>(program, rows, shown));
            (block.is_disturbed, block.has_new_outputs) = (true, true);
        }
    }

    fn show_outputs(&mut self) {
        for (block, shown) in self.blocks.iter_mut().zip(&mut self.shown) {
            if block.has_new_outputs {
                block.has_new_outputs = false;
                std::mem::swap(&mut block.outputs, shown);
            }
        }
    }

    /// A block takes in its wires at the next edge, so until then their drivers are asked.
    #[cold]
    fn read_wire(&self, bundles: &[Bundle], instance: u32) -> u32 {
        let value = bundles.iter().find_map(|bundle| {
            let (kind, place) = (bundle.kind, Place::Output(bundle.output));
            Some(self.read(SignalId { kind, place }, bundle.sources[instance as usize]?))
        });
        value.unwrap_or(0)
    }

    /// The block that has a word of RAM, its index there, and its value at power-on.
    fn locate_word(&self, ram: RamId, instance: u32, address: u32) -> (usize, usize, u32) {
        let kind = &self.kinds[ram.kind.0];
        let ((block, lane), ram) = (kind.locate(instance), &kind.program.rams[ram.index]);
        assert!((address as usize) < ram.words, "no address {address}");
        let index = kind.program.word_index(ram, lane, address);
        (block, index, ram.initial(address))
    }
}

impl Sleeper for Many {
    fn coasting(&mut self) -> &mut Coasting {
        &mut self.coasting
    }

    fn awake(&self, kind: KindId) -> impl Iterator<Item = Range<u32>> {
        let kind = &self.kinds[kind.0];
        let blocks = self.blocks[kind.blocks.clone()].iter().enumerate();
        (blocks.filter(|(_, block)| !block.is_quiescent())).map(|(index, _)| kind.instances(index))
    }

    fn set_register(&mut self, register: SignalId, instance: u32, value: u32) {
        let kind = &self.kinds[register.kind.0];
        let ((block, lane), home) = (kind.locate(instance), kind.program.home(register.place));
        let block = &mut self.blocks[block];
        block.is_disturbed |= block.state.set(&kind.program, home, lane, value);
    }
}

impl Engine for Many {
    fn clock(&mut self) -> Result<(), Error> {
        self.clock_during(&mut || ())
    }

    fn clock_during(&mut self, meanwhile: &mut dyn FnMut()) -> Result<(), Error> {
        self.edge(meanwhile);
        self.show_outputs();
        Ok(())
    }

    fn reset(&mut self) -> Result<(), Error> {
        // RAMs and a user's registers see this edge like any other.
        self.set_reset_inputs(1);
        self.edge(&mut || ());
        self.set_reset_inputs(0);
        self.reset_registers(false);
        self.show_outputs();
        Ok(())
    }

    fn is_quiescent(&self) -> Option<bool> {
        Some(self.blocks.iter().all(Block::is_quiescent))
    }

    fn coast(&mut self, most: u64) -> u64 {
        // A block that sleeps has yet to take in such outputs.
        if self.shown.iter().any(|outputs| outputs.has_changed) {
            return 0;
        }
        Coasting::coast(self, most)
    }

    fn drive(&mut self, input: SignalId, instance: u32, value: u32) {
        self.drive_each(input, &[(instance, value)]);
    }

    #[inline]
    fn drive_each(&mut self, input: SignalId, values: &[(u32, u32)]) {
        let kind = &self.kinds[input.kind.0];
        assert!(
            matches!(kind.driver(input.place), Some(Driver::External)),
            "{input:?} is not an external input"
        );
        let home = kind.program.home(input.place);
        for &(instance, value) in values {
            let (block, lane) = kind.locate(instance);
            let block = &mut self.blocks[block];
            block.is_disturbed |= block.state.set(&kind.program, home, lane, value);
        }
    }

    fn read(&self, signal: SignalId, instance: u32) -> u32 {
        let mut value = [0];
        self.read_each(signal, &[instance], &mut value);
        value[0]
    }

    #[inline]
    fn read_each(&self, signal: SignalId, instances: &[u32], values: &mut [u32]) {
        let (kind, pairs) = (&self.kinds[signal.kind.0], values.iter_mut().zip(instances));
        if let (Some(Driver::Wires(bundles)), Place::Input(input)) =
            (kind.driver(signal.place), signal.place)
        {
            let all = mask(kind.input_widths[input]);
            return pairs
                .for_each(|(value, &instance)| *value = self.read_wire(bundles, instance) & all);
        }
        let home = kind.program.home(signal.place);
        for (value, &instance) in pairs {
            let (block, lane) = kind.locate(instance);
            *value = self.blocks[block].state.get(&kind.program, home, lane);
        }
    }

    fn read_range(&self, signal: SignalId, mut first: u32, mut values: &mut [u32]) {
        if let Place::Input(_) = signal.place {
            let instances = values.iter_mut().zip(first..);
            return instances.for_each(|(value, instance)| *value = self.read(signal, instance));
        }
        let kind = &self.kinds[signal.kind.0];
        let (program, home) = (&kind.program, kind.program.home(signal.place));
        assert!(first as usize + values.len() <= kind.count as usize);
        while !values.is_empty() {
            let (block, lane) = kind.locate(first);
            let (part, rest) = values.split_at_mut(values.len().min(GROUP - lane % GROUP));
            self.blocks[block].state.get_many(program, home, lane, part);
            (first, values) = (first + part.len() as u32, rest);
        }
    }

    #[inline]
    fn read_all(&self, output: SignalId, bits: &mut [u64]) {
        let kind = &self.kinds[output.kind.0];
        let row = match (output.place, kind.program.home(output.place)) {
            (Place::Output(_), Home::Slices(rows)) if rows.len() == 1 => rows[0],
            _ => panic!("an output of one bit was expected"),
        };
        assert!(bits.len() == (kind.count as usize).div_ceil(GROUP));
        let (blocks, width) = (&self.blocks[kind.blocks.clone()], kind.program.tape.width);
        for (index, bits) in bits.iter_mut().enumerate() {
            let (state, group) = (
                &blocks[index >> width.trailing_zeros()].state,
                index & (width - 1),
            );
            *bits = state.rows[row.index() + group] & state.present[group];
        }
    }

    fn read_ram(&self, ram: RamId, instance: u32, address: u32) -> u32 {
        let (block, index, initial) = self.locate_word(ram, instance, address);
        self.blocks[block].state.rams[index] ^ initial
    }

    fn write_ram(&mut self, ram: RamId, instance: u32, address: u32, value: u32) {
        let (block, index, initial) = self.locate_word(ram, instance, address);
        self.blocks[block].state.rams[index] = value ^ initial;
        self.blocks[block].is_disturbed = true;
    }
}
