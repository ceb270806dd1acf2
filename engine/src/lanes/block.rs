//! Gives one block of instances a clock edge, unless it has been found to have nothing to do.

use super::Kind;
use super::planes::Transpose;
use super::ports::Pending;
use super::state::{Snapshot, State};
use super::wires::{Feed, Outputs};

/// Looking for a change costs about as much as an edge, so a block that keeps changing is looked at
/// ever less often, down to once in this many quiet cycles.
const LONGEST_PAUSE: u32 = 32;

/// What a thread needs while it clocks a block.
#[derive(Default)]
pub(super) struct Scratch {
    pending: Pending,
    snapshot: Snapshot,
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

    /// This is block `own`, and `shown` has every block's outputs before the edge.
    #[inline(always)]
    pub fn clock(
        &mut self,
        transpose: impl Transpose,
        kind: &Kind,
        (shown, own): (&[Outputs], usize),
        scratch: &mut Scratch,
    ) {
        let mut is_quiet = !std::mem::take(&mut self.is_disturbed);
        for feed in &self.feeds {
            is_quiet &= !feed.carry(shown, &mut self.state.rows, kind.program.tape.width);
        }
        if self.is_asleep && is_quiet {
            return;
        }
        let (program, state) = (&kind.program, &mut self.state);
        let looks = is_quiet && self.countdown == 0;
        if looks {
            state.save(program, &mut scratch.snapshot);
        }
        kind.run_gates(0, state);
        scratch.pending.look_up(transpose, program, state);
        kind.run_gates(1, state);
        let has_written = scratch.pending.carry_out(transpose, program, state);
        self.outputs.copy(program, &state.rows, &shown[own]);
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
