//! The memory of up to eight instances of a kind, and their clock edge.

use super::program::{Access, Program, Signal};
use super::terms::in_lane;
use crate::Ones;
use crate::lanes::interpreter::run_words;
use crate::lanes::memory::Memory;
use crate::lanes::native::Code;
use crate::lanes::tape::Row;
use bytemuck::{cast_slice, cast_slice_mut};
use ocube_netlist::Place;
use ocube_netlist::ir::mask;

/// The lanes in each 64-bit word of a row.
pub(super) const LANES_IN_A_WORD: usize = 2;

/// A word that has been read from a RAM, and is yet to reach its read register.
pub(super) struct Fetched {
    ram: usize,
    lane: usize,
    value: u32,
}

pub(super) struct Block {
    rows: Memory<u64>,
    /// By instance.
    pub rams: Memory<u32>,
    /// Otherwise the last edge changed nothing, and no other will until an input changes.
    pub is_awake: bool,
    /// At the last edge.
    has_enabled_ports: bool,
    /// A bit for each lane that holds an instance.
    present: u32,
}

impl Block {
    /// Of `count` instances, with every signal zero and `length` 64-bit words for rows.
    pub fn new(program: &Program, length: usize, count: usize) -> Self {
        let mut block = Self {
            rows: Memory::one(length),
            rams: Memory::one(count * program.ram_words),
            is_awake: true,
            has_enabled_ports: false,
            present: mask(count as u32),
        };
        block.lanes_mut(Row::ones(program.tape.width))[..count].fill(u32::MAX);
        for &(row, value) in &program.constants {
            block.lanes_mut(row)[..count].fill(value);
        }
        // The other flags follow those of the clusters.
        block.rows[program.flags.start.index()..program.tape.state_end.index()].fill(u64::MAX);
        block
    }

    /// Those of a row, and what follows them.
    #[inline(always)]
    pub fn lanes(&self, row: Row) -> &[u32] {
        cast_slice(&self.rows[row.index()..])
    }

    #[inline(always)]
    pub fn lanes_mut(&mut self, row: Row) -> &mut [u32] {
        cast_slice_mut(&mut self.rows[row.index()..])
    }

    #[inline(always)]
    pub fn get(&self, signal: &Signal, lane: usize) -> u32 {
        self.lanes(signal.row)[lane] & mask(signal.width)
    }

    #[inline(always)]
    pub fn set<const WIDTH: usize>(&mut self, signal: &Signal, lane: usize, value: u32) {
        let value = in_lane(value, signal.width);
        if std::mem::replace(&mut self.lanes_mut(signal.row)[lane], value) != value {
            self.flag::<WIDTH>(&signal.readers);
        }
    }

    /// It sets whole rows, since the processor cannot forward a narrower store to a guard's load.
    #[inline(always)]
    pub fn flag<const WIDTH: usize>(&mut self, flags: &[Row]) {
        self.is_awake = true;
        let rows = self.rows.as_chunks_mut::<WIDTH>().0;
        flags
            .iter()
            .for_each(|flag| rows[flag.index() / WIDTH] = [u64::MAX; WIDTH]);
    }

    /// Tells whether the flag was set.
    #[inline(always)]
    pub fn lower<const WIDTH: usize>(&mut self, flag: Row) -> bool {
        let was_set = self.is_set::<WIDTH>(flag);
        self.rows.as_chunks_mut().0[flag.index() / WIDTH] = [0; WIDTH];
        was_set
    }

    /// In the lane of any instance.
    #[inline(always)]
    pub fn is_set<const WIDTH: usize>(&self, row: Row) -> bool {
        let rows = self.rows.as_chunks::<WIDTH>().0;
        let [row, present] = [row, Row::ones(WIDTH)].map(|it| rows[it.index() / WIDTH]);
        (0..WIDTH).fold(0, |any, word| any | row[word] & present[word]) != 0
    }

    /// The instances in which a row is not zero, each as a bit.
    #[inline(always)]
    pub fn nonzero<const WIDTH: usize>(&self, row: Row) -> u64 {
        let row = &self.rows.as_chunks::<WIDTH>().0[row.index() / WIDTH];
        let bits = cast_slice::<u64, u32>(row)
            .iter()
            .enumerate()
            .map(|(lane, &bits)| u32::from(bits != 0) << lane);
        u64::from(bits.fold(0, |all, bit| all | bit) & self.present)
    }

    #[inline(always)]
    pub fn run<const WIDTH: usize>(
        &mut self,
        program: &Program,
        code: Option<&Code>,
        stage: usize,
    ) {
        match code {
            _ if program.tape.stages[stage].is_empty() => {}
            Some(code) => code.run(stage, &mut self.rows),
            None => run_words::<WIDTH>(&program.tape, stage, &mut self.rows),
        }
    }

    /// `fetched` is empty, and is left so.
    #[inline(always)]
    pub fn clock<const WIDTH: usize>(
        &mut self,
        program: &Program,
        code: Option<&Code>,
        fetched: &mut Vec<Fetched>,
    ) {
        self.is_awake = false;
        let had_enabled_ports = std::mem::take(&mut self.has_enabled_ports);
        for (stage, reads) in program.reads.iter().enumerate() {
            self.run::<WIDTH>(program, code, stage);
            if !had_enabled_ports && !self.is_set::<WIDTH>(program.ports_flag) {
                continue;
            }
            self.read::<WIDTH>(program, reads, fetched);
            if stage + 1 == program.reads.len() {
                self.is_awake |= self.write::<WIDTH>(program);
                self.lower::<WIDTH>(program.ports_flag);
            }
            for Fetched { ram, lane, value } in fetched.drain(..) {
                self.set::<WIDTH>(program.signal(Place::RamData(ram)), lane, value);
            }
        }
        self.run::<WIDTH>(program, code, program.reads.len());
        let mut flags = (program.flags.start.0..program.flags.end.0).step_by(WIDTH);
        self.is_awake = self.is_awake || flags.any(|flag| self.is_set::<WIDTH>(Row(flag)));
    }

    /// Each lane in which a port works, with its address.
    #[inline(always)]
    fn enabled<const WIDTH: usize>(
        &mut self,
        program: &Program,
        port: &Access,
    ) -> impl Iterator<Item = (usize, u32)> + use<WIDTH> {
        self.has_enabled_ports = true;
        let lanes = self.nonzero::<WIDTH>(port.enable);
        let addresses = self.rows.as_chunks::<WIDTH>().0[port.address.index() / WIDTH];
        let last = program.rams[port.ram].words as u32 - 1;
        Ones(lanes).map(move |lane| (lane, cast_slice::<u64, u32>(&addresses)[lane] & last))
    }

    #[inline(always)]
    fn read<const WIDTH: usize>(
        &mut self,
        program: &Program,
        reads: &[Access],
        fetched: &mut Vec<Fetched>,
    ) {
        for read in reads {
            if !self.is_set::<WIDTH>(read.enable) {
                continue;
            }
            let ram = &program.rams[read.ram];
            for (lane, address) in self.enabled::<WIDTH>(program, read) {
                let value =
                    self.rams[program.word_index(ram, lane, address)] ^ ram.initial(address);
                fetched.push(Fetched {
                    ram: read.ram,
                    lane,
                    value,
                });
            }
        }
    }

    /// Tells whether a word has changed.
    #[inline(always)]
    fn write<const WIDTH: usize>(&mut self, program: &Program) -> bool {
        let mut changes = 0;
        for write in &program.writes {
            if !self.is_set::<WIDTH>(write.access.enable) {
                continue;
            }
            let ram = &program.rams[write.access.ram];
            for (lane, address) in self.enabled::<WIDTH>(program, &write.access) {
                let all = mask(program.signal(Place::RamData(write.access.ram)).width);
                let [data, bits] = [write.data, write.mask].map(|row| self.lanes(row)[lane]);
                let word = &mut self.rams[program.word_index(ram, lane, address)];
                let change = (*word ^ ram.initial(address) ^ data) & bits & all;
                *word ^= change;
                changes |= change;
            }
        }
        changes != 0
    }
}
