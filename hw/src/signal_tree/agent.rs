//! A node's end of the signal tree.
//!
//! `poll` or `sweep` rises one cycle after the tree's command, falls at the edge that takes
//! `answer`, and stays low for the rest of the round. `done` is sampled at that edge. At any other
//! time `answer` is ignored, so a processor may take as long as it likes, or tie it high.
//!
//! With a watchdog, a dead processor leaves the tree waiting, which is safe. Two cycles after the
//! manager's `excuse`, all three replies are high for good.

use super::branch::Branch;
use super::watchdog::GcWatchdog;
use crate::cells::signals;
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
    /// Halts the processor for good.
    pub kill_: Vec<Signal<In, Bit>>,
    /// The processor is alive in this cycle.
    pub heartbeat_: Vec<Signal<In, Bit>>,
    /// The manager says that the tree can go on without this node. It is ignored until `silent`.
    pub excuse_: Vec<Signal<In, Bit>>,
    /// The processor must stop: it has been killed, or has missed its heartbeat.
    pub halted_: Vec<Signal<Out, Bit>>,
    /// For the manager: the processor has missed its heartbeat.
    pub silent_: Vec<Signal<Out, Bit>>,
    watchdog_: Vec<GcWatchdog>,
    polled: Register<Bit>,
    sweeping: Register<Bit>,
    answered: Register<Bit>,
    /// The inverse of `answered`, since an output must come straight from a register.
    released: Register<Bit>,
    said_done: Register<Bit>,
    origin: Origin,
}

inputs!(GcAgent: clock, answer, done, parent, kill_, heartbeat_, excuse_);

impl GcAgent {
    /// With a `timeout`, it has a watchdog.
    pub fn new(timeout: Option<u32>) -> Self {
        let watchdogs = timeout.iter().count();
        Self {
            clock: Signal::default(),
            poll: Signal::default(),
            sweep: Signal::default(),
            answer: Signal::default(),
            done: Signal::default(),
            parent: Branch::default(),
            kill_: signals(watchdogs),
            heartbeat_: signals(watchdogs),
            excuse_: signals(watchdogs),
            halted_: signals(watchdogs),
            silent_: signals(watchdogs),
            watchdog_: Vec::from_iter(timeout.map(GcWatchdog::new)),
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

        for w in 0..self.watchdog_.len() {
            self.watchdog_[w].clock.next = self.clock.val();
            self.watchdog_[w].kill.next = self.kill_[w].val();
            self.watchdog_[w].heartbeat.next = self.heartbeat_[w].val();
            self.watchdog_[w].excuse.next = self.excuse_[w].val();
            self.halted_[w].next = self.watchdog_[w].halted.val();
            self.silent_[w].next = self.watchdog_[w].silent.val();
            if self.watchdog_[w].excused.val() {
                self.polled.d.next = false;
                self.sweeping.d.next = false;
                self.answered.d.next = true;
                self.released.d.next = true;
                self.said_done.d.next = true;
            }
        }
    }
}
