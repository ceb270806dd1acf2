//! A kind, compiled, and how its instances are divided into blocks of lanes.

use super::block::{Block, LANES_IN_A_WORD};
use super::compile::compile;
use super::program::Program;
use crate::lanes::native::{Code, Target};
use crate::lanes::part::{Part, exported_bits};
use ocube_netlist::Driver;
use std::ops::Range;

pub(super) struct Kind {
    pub count: u32,
    pub program: Program,
    pub code: Option<Code>,
    pub blocks: Range<usize>,
    /// For each output, the instances in which it is high, if it has one bit. The host reads these often.
    pub highs: Vec<Vec<u64>>,
    /// For each input, whether the host drives it.
    pub is_external: Vec<bool>,
    /// Each register's value at power-on, and whether a reset brings that back.
    pub resets: Vec<(u32, bool)>,
    /// The input that stands for the reset, if the logic reads that.
    pub reset_input: Option<usize>,
}

impl Kind {
    pub fn new(
        parts: &[Part],
        index: usize,
        first_block: usize,
        width: usize,
        target: Option<Target>,
    ) -> Self {
        let (part, exported) = (&parts[index], exported_bits(parts, index));
        let (program, reset_input) = part.with_reset_input(|part| compile(part, &exported, width));
        let words = part.count.div_ceil(u64::BITS) as usize;
        let blocks = (part.count as usize).div_ceil(width * LANES_IN_A_WORD);
        Self {
            count: part.count,
            highs: (program.signals[1].iter())
                .map(|output| vec![0; if output.width == 1 { words } else { 0 }])
                .collect(),
            code: target.and_then(|target| Code::new(&program.tape, target)),
            program,
            blocks: first_block..first_block + blocks,
            is_external: part
                .drivers
                .iter()
                .map(|it| *it == Driver::External)
                .collect(),
            resets: part.resets(),
            reset_input,
        }
    }

    #[inline(always)]
    fn lanes(&self) -> usize {
        self.program.tape.width * LANES_IN_A_WORD
    }

    /// The block and lane of an instance.
    #[inline(always)]
    pub fn locate(&self, instance: u32) -> (usize, usize) {
        assert!(instance < self.count, "there is no instance {instance}");
        let block = instance as usize >> self.lanes().trailing_zeros();
        (
            self.blocks.start + block,
            instance as usize & (self.lanes() - 1),
        )
    }

    /// Those in one of its own blocks.
    pub fn instances(&self, block: usize) -> Range<u32> {
        let first = (block * self.lanes()) as u32;
        first..self.count.min(first + self.lanes() as u32)
    }

    pub fn new_blocks(&self) -> impl Iterator<Item = Block> {
        let length = (self.code.as_ref()).map_or(self.program.tape.end.index(), |code| code.length);
        (0..self.blocks.len())
            .map(move |it| Block::new(&self.program, length, self.instances(it).len()))
    }
}
