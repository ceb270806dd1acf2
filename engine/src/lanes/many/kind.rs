//! A kind, compiled, and how its instances are divided into blocks of lanes.

use super::checked::Checked;
use super::compile::compile;
use super::planes::GROUP;
use crate::lanes::interpreter::run_gates;
use crate::lanes::native::{Code, Target};

use super::state::{MOST_GROUPS, State};
use crate::lanes::part::{Part, exported_bits};
use ocube_netlist::ir::mask;
use ocube_netlist::{Driver, Place};
use std::ops::Range;

pub(super) struct Kind {
    pub count: u32,
    pub program: Checked,
    pub code: Option<Code>,
    pub blocks: Range<usize>,
    /// A block has two to this power lanes.
    lane_bits: u32,
    drivers: Vec<Driver>,
    pub input_widths: Vec<u32>,
    /// Each register's value at power-on, and whether a reset brings that back.
    pub resets: Vec<(u32, bool)>,
    /// The input that stands for the reset, if the logic reads that.
    pub reset_input: Option<usize>,
}

impl Kind {
    pub fn new(parts: &[Part], index: usize, first_block: usize, target: Option<Target>) -> Self {
        let part = &parts[index];
        let exported = exported_bits(parts, index);
        let groups = (part.count as usize).div_ceil(GROUP);
        let width = (groups.next_power_of_two()).min(target.map_or(MOST_GROUPS, Target::widest));
        // The interpreter takes as long over any gate.
        let costs = target.map_or([1; _], Target::costs);
        let (program, reset_input) =
            part.with_reset_input(|part| Checked::new(compile(part, &exported, width, costs)));
        Self {
            count: part.count,
            code: target.and_then(|target| Code::new(&program.tape, target)),
            program,
            blocks: first_block..first_block + groups.div_ceil(width),
            lane_bits: (width * GROUP).ilog2(),
            drivers: part.drivers.to_vec(),
            input_widths: part.module.inputs.iter().map(|it| it.width).collect(),
            resets: part.resets(),
            reset_input,
        }
    }

    #[inline]
    pub fn driver(&self, place: Place) -> Option<&Driver> {
        match place {
            Place::Input(index) => Some(&self.drivers[index]),
            _ => None,
        }
    }

    /// The block and lane of an instance.
    #[inline]
    pub fn locate(&self, instance: u32) -> (usize, usize) {
        assert!(instance < self.count, "there is no instance {instance}");
        let block = self.blocks.start + (instance >> self.lane_bits) as usize;
        (block, (instance & mask(self.lane_bits)) as usize)
    }

    /// Those in one of its own blocks.
    pub fn instances(&self, block: usize) -> Range<u32> {
        let first = (block as u32) << self.lane_bits;
        first..self.count.min(first + (1 << self.lane_bits))
    }

    /// Its blocks, with their constants but before their reset.
    pub fn states(&self) -> Vec<State> {
        let program = &self.program;
        let length = (self.code.as_ref()).map_or(program.tape.end.index(), |code| code.length);
        let mut states = State::blocks(program, length, self.count as usize);
        for (input, driver) in self.drivers.iter().enumerate() {
            if let Driver::Constants(values) = driver {
                for (state, values) in states.iter_mut().zip(values.chunks(1 << self.lane_bits)) {
                    for (lane, &value) in values.iter().enumerate() {
                        state.set(program, program.home(Place::Input(input)), lane, value);
                    }
                }
            }
        }
        states
    }

    #[inline(always)]
    pub fn run_gates<const WIDTH: usize>(&self, stage: usize, state: &mut State) {
        match &self.code {
            Some(code) => code.run(stage, &mut state.rows),
            None => run_gates::<WIDTH>(&self.program.tape, stage, &mut state.rows),
        }
    }

    /// Gates times 64-bit words in an edge.
    pub fn work(&self) -> usize {
        self.program.tape.steps() * self.program.tape.width * self.blocks.len()
    }
}
