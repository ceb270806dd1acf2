//! Evaluates up to eight instances of a kind at a time, with one word of each in a row.
//!
//! A kind's logic becomes [`terms`], which are divided into [`clusters`]. Each of those is a
//! [`section`] of the tape that runs only after something that it reads has changed.

mod block;
mod clusters;
mod compile;
mod hierarchy;
mod kind;
mod program;
mod section;
mod terms;
mod wires;

use super::counters::{Coasting, Sleeper};
use super::native::Target;
use super::tape::with_width;
use super::{InstructionSet, Part};
use crate::{Engine, Error};
use block::{Block, Fetched, LANES_IN_A_WORD};
use kind::Kind;
use ocube_netlist::{Driver, KindId, Place, RamId, SignalId};

use std::ops::Range;
use wires::Exports;

pub(super) struct Few {
    instructions: InstructionSet,
    /// The 64-bit words in a row of any kind: 2 or 4.
    width: usize,
    kinds: Vec<Kind>,
    blocks: Vec<Block>,
    /// Those of each block.
    exports: Vec<Exports>,
    fetched: Vec<Fetched>,
    /// The blocks whose outputs have changed.
    changed: Vec<usize>,
    coasting: Coasting,
}

impl Few {
    pub fn new(parts: &[Part], instructions: InstructionSet) -> Self {
        let target = instructions.target().map(Target::for_words);
        let is_narrow = parts
            .iter()
            .all(|part| part.count as usize <= 2 * LANES_IN_A_WORD);
        let width = if is_narrow {
            2
        } else {
            target.map_or(4, Target::widest)
        };
        let mut kinds: Vec<Kind> = Vec::new();
        for index in 0..parts.len() {
            let first_block = kinds.last().map_or(0, |kind| kind.blocks.end);
            kinds.push(Kind::new(parts, index, first_block, width, target));
        }
        let mut few = Self {
            instructions,
            width,
            blocks: kinds.iter().flat_map(Kind::new_blocks).collect(),
            exports: Exports::all(parts, &kinds),
            kinds,
            fetched: Vec::new(),
            changed: Vec::new(),
            coasting: Coasting::new(parts),
        };
        for (kind, part) in (0..).map(KindId).zip(parts) {
            for (place, driver) in (0..).map(Place::Input).zip(part.drivers) {
                if let Driver::Constants(values) = driver {
                    few.set(SignalId { kind, place }, (0..).zip(values.iter().copied()));
                }
            }
        }
        few.reset_registers(true);
        few
    }

    /// Sets an input or a register, in each instance to its value.
    #[inline(always)]
    fn set(&mut self, signal: SignalId, values: impl IntoIterator<Item = (u32, u32)>) {
        let kind = &self.kinds[signal.kind.0];
        let signal = kind.program.signal(signal.place);
        for (instance, value) in values {
            let (block, lane) = kind.locate(instance);
            with_width!(self, WIDTH => self.blocks[block].set::<WIDTH>(signal, lane, value); 2, 4);
        }
    }

    fn fill(&mut self, kind: usize, place: Place, value: u32) {
        let values = (0..self.kinds[kind].count).map(|instance| (instance, value));
        self.set(
            SignalId {
                kind: KindId(kind),
                place,
            },
            values,
        );
    }

    fn set_reset_inputs(&mut self, value: u32) {
        for kind in 0..self.kinds.len() {
            if let Some(input) = self.kinds[kind].reset_input {
                self.fill(kind, Place::Input(input), value);
            }
        }
    }

    fn reset_registers(&mut self, is_power_on: bool) {
        for kind in 0..self.kinds.len() {
            for (index, (value, obeys)) in self.kinds[kind].resets.clone().into_iter().enumerate() {
                if obeys || is_power_on {
                    self.fill(kind, Place::Register(index), value);
                }
            }
            let Kind {
                program,
                code,
                blocks,
                ..
            } = &self.kinds[kind];
            self.changed.extend(blocks.clone());
            for block in &mut self.blocks[blocks.clone()] {
                with_width!(self, WIDTH => block.run::<WIDTH>(program, code.as_ref(), program.reads.len()); 2, 4);
            }
        }

        with_width!(self, WIDTH => self.carry_wires::<WIDTH>(); 2, 4);
    }

    #[inline(always)]
    fn edge<const WIDTH: usize>(&mut self) {
        for kind in &self.kinds {
            for (index, block) in kind
                .blocks
                .clone()
                .zip(&mut self.blocks[kind.blocks.clone()])
            {
                if block.is_awake {
                    block.clock::<WIDTH>(&kind.program, kind.code.as_ref(), &mut self.fetched);
                    if block.lower::<WIDTH>(kind.program.exports_flag) {
                        self.changed.push(index);
                    }
                }
            }
        }
        self.carry_wires::<WIDTH>();
    }

    #[inline(always)]
    fn carry_wires<const WIDTH: usize>(&mut self) {
        for block in self.changed.drain(..) {
            self.exports[block].carry::<WIDTH>(&mut self.blocks, &mut self.kinds);
        }
    }

    /// The block that has a word of RAM, its index there, and its value at power-on.
    #[inline]
    fn locate_word(&self, ram: RamId, instance: u32, address: u32) -> (usize, usize, u32) {
        let kind = &self.kinds[ram.kind.0];
        let ((block, lane), ram) = (kind.locate(instance), &kind.program.rams[ram.index]);
        assert!((address as usize) < ram.words, "no address {address}");
        (
            block,
            kind.program.word_index(ram, lane, address),
            ram.initial(address),
        )
    }
}

impl Sleeper for Few {
    fn coasting(&mut self) -> &mut Coasting {
        &mut self.coasting
    }

    fn awake(&self, kind: KindId) -> impl Iterator<Item = Range<u32>> {
        let kind = &self.kinds[kind.0];
        let blocks = self.blocks[kind.blocks.clone()].iter().enumerate();
        (blocks.filter(|(_, block)| block.is_awake)).map(|(index, _)| kind.instances(index))
    }

    fn set_register(&mut self, register: SignalId, instance: u32, value: u32) {
        self.set(register, [(instance, value)]);
    }
}

impl Engine for Few {
    fn clock(&mut self) -> Result<(), Error> {
        with_width!(self, WIDTH => self.instructions.within(#[inline(always)] || self.edge::<WIDTH>()); 2, 4);
        Ok(())
    }

    fn reset(&mut self) -> Result<(), Error> {
        // RAMs and a user's registers see this edge like any other.
        self.set_reset_inputs(1);
        self.clock()?;
        self.set_reset_inputs(0);
        self.reset_registers(false);
        Ok(())
    }

    fn is_quiescent(&self) -> Option<bool> {
        Some(self.blocks.iter().all(|block| !block.is_awake))
    }

    fn coast(&mut self, most: u64) -> u64 {
        Coasting::coast(self, most)
    }

    fn drive(&mut self, input: SignalId, instance: u32, value: u32) {
        self.drive_each(input, &[(instance, value)]);
    }

    #[inline]
    fn drive_each(&mut self, input: SignalId, values: &[(u32, u32)]) {
        assert!(
            matches!(input.place, Place::Input(index) if self.kinds[input.kind.0].is_external[index]),
            "{input:?} is not an external input"
        );
        self.set(input, values.iter().copied());
    }

    #[inline]
    fn read(&self, signal: SignalId, instance: u32) -> u32 {
        let kind = &self.kinds[signal.kind.0];
        let (block, lane) = kind.locate(instance);
        self.blocks[block].get(kind.program.signal(signal.place), lane)
    }

    #[inline]
    fn read_all(&self, output: SignalId, bits: &mut [u64]) {
        let highs = match output.place {
            Place::Output(index) => &self.kinds[output.kind.0].highs[index][..],
            _ => &[],
        };
        match (bits, highs) {
            // A call of `memcpy` would cost more than all the rest.
            ([bits], [highs]) => *bits = *highs,
            (bits, highs) => bits.copy_from_slice(highs),
        }
    }

    fn read_ram(&self, ram: RamId, instance: u32, address: u32) -> u32 {
        let (block, index, initial) = self.locate_word(ram, instance, address);
        self.blocks[block].rams[index] ^ initial
    }

    fn write_ram(&mut self, ram: RamId, instance: u32, address: u32, value: u32) {
        let (block, index, initial) = self.locate_word(ram, instance, address);
        self.blocks[block].rams[index] = value ^ initial;
        self.blocks[block].is_awake = true;
    }
}
