//! Gives one block of instances a clock edge, unless it has been found to have nothing to do.

use super::Kind;

use super::ports::Pending;
use super::state::{Snapshot, State};
use super::wires::{Feed, Outputs};
use crate::lanes::InstructionSet;
use crate::lanes::tape::with_width;

/// Looking for a change costs about as much as an edge, so a block that keeps changing is looked at
/// ever less often, down to once in this many quiet cycles.
const LONGEST_PAUSE: u32 = 32;

/// What a thread needs while it clocks a block.
#[derive(Default)]
pub(super) struct Scratch {
    pending: Pending,
    snapshot: Snapshot,
}

/// What a block needs for an edge, besides itself.
pub(super) struct Edge<'a> {
    pub kind: &'a Kind,
    /// The outputs of every block before the edge, and which of them are its own.
    pub shown: &'a [Outputs],
    pub own: usize,
    pub scratch: &'a mut Scratch,
}

/// Threads work on neighbouring blocks, which must not share a cache line.
#[repr(align(64))]
pub(super) struct Block {
    pub state: State,
    /// The host has changed an input or a word of RAM since the last edge.
    pub is_disturbed: bool,
    pub kind: usize,
    pub feeds: Vec<Feed>,
    /// Its outputs after the edge, which the others do not see yet.
    pub outputs: Outputs,
    /// The last edge changed nothing, so no other will until an input changes.
    pub is_asleep: bool,
    pub has_new_outputs: bool,
    /// Cycles in which no input changed: those until the next look, and those after that one.
    countdown: u32,
    pause: u32,
}

impl Block {
    pub fn new(kind: usize, state: State, feeds: Vec<Feed>, outputs: Outputs) -> Self {
        Self {
            state,
            is_disturbed: true,
            kind,
            feeds,
            outputs,
            is_asleep: false,
            has_new_outputs: false,
            countdown: 0,
            pause: 1,
        }
    }

    pub fn is_quiescent(&self) -> bool {
        self.is_asleep && !self.is_disturbed
    }

    pub fn clock(&mut self, instructions: InstructionSet, edge: Edge) {
        with_width!(edge.kind.program.tape, WIDTH => self.clock_rows::<WIDTH>(instructions, edge));
    }

    /// `WIDTH` is that of its rows.
    fn clock_rows<const WIDTH: usize>(&mut self, instructions: InstructionSet, edge: Edge) {
        let Edge {
            kind,
            shown,
            own,
            scratch,
        } = edge;
        // As one function, the steps below would be too large for the compiler to do well.
        macro_rules! apart {
            ($step:expr) => {
                instructions.within(
                    #[inline(always)]
                    || $step,
                )
            };
        }
        let mut is_quiet = !std::mem::take(&mut self.is_disturbed);
        apart!(for feed in &self.feeds {
            is_quiet &= !feed.carry::<WIDTH>(shown, &mut self.state.rows);
        });
        if self.is_asleep && is_quiet {
            return;
        }
        let (program, state, pending) = (&kind.program, &mut self.state, &mut scratch.pending);
        apart!(state.mirror_what_was_set::<WIDTH>(program));
        let looks = is_quiet && self.countdown == 0;
        if looks {
            state.save(program, &mut scratch.snapshot);
        }
        let mut has_written = false;
        for (stage, reads) in program.reads.iter().enumerate() {
            kind.run_gates::<WIDTH>(stage, state);
            apart!(pending.look_up_reads::<WIDTH>(program, reads, state));
            if stage + 1 == program.reads.len() {
                apart!(pending.look_up_writes::<WIDTH>(program, state));
                apart!(pending.look_up_loads::<WIDTH>(program, state));
                kind.run_gates::<WIDTH>(stage + 1, state);
            }
            apart!(has_written = pending.carry_out::<WIDTH>(program, state));
        }
        apart!(
            self.outputs
                .copy::<WIDTH>(program, &state.rows, &shown[own])
        );
        self.has_new_outputs = true;

        self.is_asleep = looks && !has_written && state.equals(program, &scratch.snapshot);
        if looks {
            self.pause = match self.is_asleep {
                true => self.pause.div_ceil(2),
                false => LONGEST_PAUSE.min(2 * self.pause),
            };
            self.countdown = self.pause;
        } else {
            self.countdown -= u32::from(is_quiet);
        }
    }
}
