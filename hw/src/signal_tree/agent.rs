//! A node's end of the signal tree.
//!
//! `poll` or `sweep` rises one cycle after the tree's command, falls at the edge that takes
//! `answer`, and stays low for the rest of the round. `done` is sampled at that edge. At any other
//! time `answer` is ignored, so a processor may take as long as it likes, or tie it high.

use super::branch::Branch;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct GcAgent {
    pub clock: Signal<In, ClockReset>,
    /// The controller asks whether the node has finished marking. High until `answer`.
    pub poll: Signal<Out, Bit>,
    /// The controller tells the node to sweep. High until `answer`.
    pub sweep: Signal<Out, Bit>,
    /// The processor has acted. It is ignored while neither command is high.
    pub answer: Signal<In, Bit>,
    /// Sampled with the answer to a poll: the node has nothing left to mark.
    pub done: Signal<In, Bit>,
    /// To the stage above.
    pub parent: Branch,
    polled: Register<Bit>,
    sweeping: Register<Bit>,
    answered: Register<Bit>,
    /// The inverse of `answered`, since an output must come straight from a register.
    released: Register<Bit>,
    said_done: Register<Bit>,
    origin: Origin,
}

inputs!(GcAgent: clock, answer, done, parent);

impl GcAgent {
    pub fn new() -> Self {
        Self {
            clock: Signal::default(),
            poll: Signal::default(),
            sweep: Signal::default(),
            answer: Signal::default(),
            done: Signal::default(),
            parent: Branch::default(),
            polled: Register::default(),
            sweeping: Register::default(),
            answered: Register::default(),
            released: Register::new(true),
            said_done: Register::default(),
            origin: Origin::documented::<Self>(
                "A node's end of the signal tree. It shows each command to the processor until
                 that answers, and holds the answer until the command is withdrawn.",
            ),
        }
    }
}

impl Logic for GcAgent {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, polled, sweeping, answered, released, said_done);
        self.poll.next = self.polled.q.val();
        self.sweep.next = self.sweeping.q.val();
        self.parent.answered.next = self.answered.q.val();
        self.parent.released.next = self.released.q.val();
        self.parent.done.next = self.said_done.q.val();

        if self.polled.q.val() || self.sweeping.q.val() {
            if self.answer.val() {
                self.polled.d.next = false;
                self.sweeping.d.next = false;
                self.answered.d.next = true;
                self.released.d.next = false;
                self.said_done.d.next = self.done.val();
            }
        } else if self.released.q.val() {
            self.polled.d.next = self.parent.poll.val();
            self.sweeping.d.next = self.parent.sweep.val();
        } else if !self.parent.poll.val() && !self.parent.sweep.val() {
            self.answered.d.next = false;
            self.released.d.next = true;
            self.said_done.d.next = false;
        }
    }
}
