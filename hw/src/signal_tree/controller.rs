//! The head of the signal tree: it pauses, polls until a round is all done, sweeps once, and repeats.
//!
//! A command falls one cycle after the tree shows `answered`, and the next rises one cycle after it
//! shows `released`. After a sweep or a reset, `pause` more cycles pass first.

use super::branch::Replies;
use crate::cells::constant;
use ocube_netlist::ir::width_of;
use ocube_netlist::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Phase {
    Pause,
    Poll,
    /// Some node was not done, so another poll follows the release.
    Retry,
    /// Every node was done, so the sweep follows the release.
    Agreed,
    Sweep,
}

#[derive(LogicBlock, Documented)]
pub struct GcController {
    pub clock: Signal<In, ClockReset>,
    /// The command to report whether marking has finished.
    pub poll: Signal<Out, Bit>,
    /// The command to sweep.
    pub sweep: Signal<Out, Bit>,
    /// The replies of the whole tree.
    pub root: Replies,
    phase: Register<Phase>,
    polling: Register<Bit>,
    sweeping: Register<Bit>,
    /// Cycles of the pause.
    #[radix(10)]
    remaining: Register<Bits<32>>,
    pause: Constant<Bits<32>>,
    origin: Origin,
}

inputs!(GcController: clock, root);

impl GcController {
    pub fn new(pause: u32) -> Self {
        Self {
            clock: Signal::default(),
            poll: Signal::default(),
            sweep: Signal::default(),
            root: Replies::default(),
            phase: Register::default(),
            polling: Register::default(),
            sweeping: Register::default(),
            remaining: Register::narrow(width_of(pause), pause),
            pause: constant(pause),
            origin: Origin::documented::<Self>(
                "Head of the signal tree. It pauses, polls until every node is done in the same
                 round, sweeps once, and starts again.",
            ),
        }
    }
}

impl Logic for GcController {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phase, polling, sweeping, remaining);
        self.poll.next = self.polling.q.val();
        self.sweep.next = self.sweeping.q.val();

        match self.phase.q.val() {
            Phase::Pause => {
                if self.root.released.val() {
                    if self.remaining.q.val().any() {
                        self.remaining.d.next = self.remaining.q.val() - 1;
                    } else {
                        self.phase.d.next = Phase::Poll;
                        self.polling.d.next = true;
                    }
                }
            }
            Phase::Poll => {
                if self.root.answered.val() {
                    self.polling.d.next = false;
                    if self.root.done.val() {
                        self.phase.d.next = Phase::Agreed;
                    } else {
                        self.phase.d.next = Phase::Retry;
                    }
                }
            }
            Phase::Retry => {
                if self.root.released.val() {
                    self.phase.d.next = Phase::Poll;
                    self.polling.d.next = true;
                }
            }
            Phase::Agreed => {
                if self.root.released.val() {
                    self.phase.d.next = Phase::Sweep;
                    self.sweeping.d.next = true;
                }
            }
            Phase::Sweep => {
                if self.root.answered.val() {
                    self.phase.d.next = Phase::Pause;
                    self.sweeping.d.next = false;
                    self.remaining.d.next = self.pause.val();
                }
            }
        }
    }
}
