//! All instances of one kind: their memory, in blocks of 64, and the tapes that advance it.

use super::schedule::schedule;
use super::select::Program;
use super::simd::InstructionSet;
use super::slot::{Allocator, LANES, Size, Slot, State};
use super::tape::Tape;
use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use ocube_netlist::ir::{Module, mask};
use ocube_netlist::{Driver, Kind, Place};
use std::ops::Range;

/// One cache line of a block.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Line([u64; 8]);

pub(super) struct Group {
    count: usize,
    state: State,
    next_state: Tape,
    outputs: Tape,
    block_bytes: usize,
    blocks: Vec<Line>,
    /// Where each RAM lies among the words of one instance.
    rams: Vec<Range<usize>>,
    ram_words_each: usize,
    ram_words: Vec<u32>,
}

impl Group {
    pub fn new(kind: &Kind) -> Self {
        let (module, count) = (&kind.flat, kind.count as usize);
        let mut allocator = Allocator::default();
        let state = State::new(module, &mut allocator);
        let [next_state, outputs] = [Program::next_state, Program::outputs]
            .map(|select| schedule(select(module, &state), module, &mut allocator));
        let mut ram_words_each = 0;
        let rams = module.rams.iter().map(|ram| {
            ram_words_each += ram.words();
            ram_words_each - ram.words()..ram_words_each
        });
        let (rams, block_bytes) = (rams.collect(), allocator.end.max(Allocator::LINE) as usize);
        let blocks = vec![Line::zeroed(); count.div_ceil(LANES) * block_bytes / size_of::<Line>()];
        let ram_words = vec![0; count * ram_words_each];
        let mut group = Self {
            count,
            state,
            next_state,
            outputs,
            block_bytes,
            blocks,
            rams,
            ram_words_each,
            ram_words,
        };
        group.power_on(kind);
        group
    }

    fn power_on(&mut self, kind: &Kind) {
        for (slot, value) in [&self.next_state.constants[..], &self.outputs.constants].concat() {
            self.fill(slot, value);
        }
        self.reset_registers(&kind.flat);
        for (input, driver) in kind.drivers.iter().enumerate() {
            if let Driver::Constants(values) = driver {
                let slot = self.slot(Place::Input(input));
                values
                    .iter()
                    .enumerate()
                    .for_each(|(instance, &value)| self.set(slot, instance, value));
            }
        }
        for (index, ram) in kind.flat.rams.iter().enumerate() {
            (0..self.count).for_each(|instance| {
                self.ram_mut(index, instance)[..ram.contents.len()].copy_from_slice(&ram.contents)
            });
        }
    }

    pub fn reset_registers(&mut self, module: &Module) {
        for (index, register) in module.registers.iter().enumerate() {
            self.fill(self.slot(Place::Register(index)), register.reset);
        }
    }

    pub fn update_state(&mut self, instructions: InstructionSet) {
        let mut rams = &mut self.ram_words[..];
        for (index, block) in self
            .blocks
            .chunks_exact_mut(self.block_bytes / size_of::<Line>())
            .enumerate()
        {
            let lanes = LANES.min(self.count - index * LANES);
            let own = rams
                .split_off_mut(..lanes * self.ram_words_each)
                .expect("each instance has its words");
            instructions.run(&self.next_state, block, own, lanes);
        }
    }

    pub fn update_outputs(&mut self, instructions: InstructionSet) {
        if !self.outputs.steps.is_empty() {
            for block in self
                .blocks
                .chunks_exact_mut(self.block_bytes / size_of::<Line>())
            {
                instructions.run(&self.outputs, block, &mut [], LANES);
            }
        }
    }

    #[inline]
    pub fn slot(&self, place: Place) -> Slot {
        self.state.slot(place)
    }

    /// The 64-bit word that holds an instance's lane of `slot`, and the lane's place in it.
    #[inline]
    fn locate(&self, slot: Slot, instance: usize) -> (usize, usize) {
        assert!(instance < self.count, "there is no instance {instance}");
        let bit = instance % LANES * slot.size.bits() as usize;
        (self.word_index(slot, instance / LANES) + bit / 64, bit % 64)
    }

    #[inline]
    fn word_index(&self, slot: Slot, block: usize) -> usize {
        (block * self.block_bytes + slot.offset as usize) / size_of::<u64>()
    }

    #[inline]
    pub fn get(&self, slot: Slot, instance: usize) -> u32 {
        let (word, shift) = self.locate(slot, instance);
        (cast_slice::<_, u64>(&self.blocks)[word] >> shift) as u32 & mask(slot.width)
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, instance: usize, value: u32) {
        let (word, shift) = self.locate(slot, instance);
        let word = &mut cast_slice_mut::<_, u64>(&mut self.blocks)[word];
        *word ^= u64::from(((*word >> shift) as u32 ^ value) & mask(slot.width)) << shift;
    }

    fn fill(&mut self, slot: Slot, value: u32) {
        let pattern = u64::MAX / u64::from(mask(slot.size.bits())) * u64::from(value);
        for block in 0..self.count.div_ceil(LANES) {
            self.lanes_mut::<u64>(slot, block).fill(pattern);
        }
    }

    /// One block's lanes of `slot`. A slot of bits is a single `u64`.
    #[inline]
    pub fn lanes<T: Pod>(&self, slot: Slot, block: usize) -> &[T] {
        let first = (block * self.block_bytes + slot.offset as usize) / size_of::<T>();
        &cast_slice(&self.blocks)[first..][..slot.size.bytes() as usize / size_of::<T>()]
    }

    #[inline]
    pub fn lanes_mut<T: Pod>(&mut self, slot: Slot, block: usize) -> &mut [T] {
        let first = (block * self.block_bytes + slot.offset as usize) / size_of::<T>();
        &mut cast_slice_mut(&mut self.blocks)[first..]
            [..slot.size.bytes() as usize / size_of::<T>()]
    }

    pub fn read_range(&self, slot: Slot, mut first: usize, mut values: &mut [u32]) {
        fn widen<T: Copy + Into<u32>>(lanes: &[T], values: &mut [u32]) {
            values
                .iter_mut()
                .zip(lanes)
                .for_each(|(value, &lane)| *value = lane.into());
        }
        assert!(
            first + values.len() <= self.count,
            "there are only {} instances",
            self.count
        );
        while !values.is_empty() {
            let (block, lane) = (first / LANES, first % LANES);
            let (part, rest) = values.split_at_mut(values.len().min(LANES - lane));
            match slot.size {
                Size::Bit => {
                    let bits = self.lanes::<u64>(slot, block)[0] >> lane;
                    (part.iter_mut().enumerate())
                        .for_each(|(index, value)| *value = (bits >> index) as u32 & 1);
                }
                Size::U8 => widen(&self.lanes::<u8>(slot, block)[lane..], part),
                Size::U16 => widen(&self.lanes::<u16>(slot, block)[lane..], part),
                Size::U32 => widen(&self.lanes::<u32>(slot, block)[lane..], part),
            }
            (first, values) = (first + part.len(), rest);
        }
    }

    pub fn read_bits(&self, slot: Slot, bits: &mut [u64]) {
        assert!(
            slot.size == Size::Bit && bits.len() == self.count.div_ceil(LANES),
            "one bit for each instance"
        );
        for (block, word) in bits.iter_mut().enumerate() {
            *word = self.lanes(slot, block)[0];
        }
        bits[bits.len() - 1] &= u64::MAX >> (bits.len() * LANES - self.count);
    }

    pub fn ram(&self, ram: usize, instance: usize) -> &[u32] {
        &self.ram_words[instance * self.ram_words_each..][self.rams[ram].clone()]
    }

    pub fn ram_mut(&mut self, ram: usize, instance: usize) -> &mut [u32] {
        &mut self.ram_words[instance * self.ram_words_each..][self.rams[ram].clone()]
    }
}
