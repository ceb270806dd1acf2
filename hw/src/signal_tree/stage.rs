//! One fork of the signal tree: a broadcast down and three ANDs up, each taking one cycle.
//!
//! A child whose bit of `present` is clear counts as true. Reset leaves all five wires low, which
//! is neither an answer nor a release: what the controller acts on has always come from the nodes.

use super::branch::{Branch, Replies};
use crate::cells::signals;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct GcStage {
    pub clock: Signal<In, ClockReset>,
    /// A mask of the children that exist. It must not change.
    #[radix(16)]
    pub present: Signal<In, Bits<16>>,
    /// To the stage above, or the controller.
    pub parent: Branch,
    /// The parent's `poll` a cycle later, to every child.
    pub poll: Signal<Out, Bit>,
    /// The parent's `sweep` a cycle later, to every child.
    pub sweep: Signal<Out, Bit>,
    /// The replies of a stage or an agent below.
    pub child: Vec<Replies>,
    polling: Register<Bit>,
    sweeping: Register<Bit>,
    all_answered: Register<Bit>,
    all_released: Register<Bit>,
    all_done: Register<Bit>,
    answered: Signal<Local, Bit>,
    released: Signal<Local, Bit>,
    done: Signal<Local, Bit>,
    origin: Origin,
}

inputs!(GcStage: clock, present, parent, child);

impl GcStage {
    pub const MOST_CHILDREN: u32 = 16;

    pub fn new(children: u32) -> Self {
        Self {
            clock: Signal::default(),
            present: Signal::default(),
            parent: Branch::default(),
            poll: Signal::default(),
            sweep: Signal::default(),
            child: signals(children as usize),
            polling: Register::default(),
            sweeping: Register::default(),
            all_answered: Register::default(),
            all_released: Register::default(),
            all_done: Register::default(),
            answered: Signal::default(),
            released: Signal::default(),
            done: Signal::default(),
            origin: Origin::documented::<Self>(
                "One fork of the signal tree. It passes commands down, and passes up the AND of
                 each reply over the children that are present.",
            ),
        }
    }
}

impl Logic for GcStage {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(
            self,
            clock,
            polling,
            sweeping,
            all_answered,
            all_released,
            all_done
        );
        self.poll.next = self.polling.q.val();
        self.sweep.next = self.sweeping.q.val();
        self.parent.answered.next = self.all_answered.q.val();
        self.parent.released.next = self.all_released.q.val();
        self.parent.done.next = self.all_done.q.val();

        self.answered.next = true;
        self.released.next = true;
        self.done.next = true;
        for c in 0..self.child.len() {
            self.answered.next = self.answered.val()
                && (self.child[c].answered.val() || !self.present.val().get_bit(c));
            self.released.next = self.released.val()
                && (self.child[c].released.val() || !self.present.val().get_bit(c));
            self.done.next =
                self.done.val() && (self.child[c].done.val() || !self.present.val().get_bit(c));
        }

        self.polling.d.next = self.parent.poll.val();
        self.sweeping.d.next = self.parent.sweep.val();
        self.all_answered.d.next = self.answered.val();
        self.all_released.d.next = self.released.val();
        self.all_done.d.next = self.done.val();
    }
}
