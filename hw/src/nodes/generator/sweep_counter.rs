//! Plays a collector on the signal tree, and counts its sweeps.
//!
//! After each sweep a node is not done for up to three polls, by its address, so that the others
//! have to wait for it.

use crate::cells::counter;
use ocube_netlist::prelude::*;

/// The count stops here.
pub const MOST_SWEEPS: u32 = u16::MAX as u32;

/// The processor's end of the signal tree.
#[derive(Default, LogicInterface, Documented)]
pub struct Answering {
    /// The controller asks whether the node has finished marking.
    pub poll: Signal<In, Bit>,
    /// The controller tells the node to sweep.
    pub sweep: Signal<In, Bit>,
    /// The node has acted on the command.
    pub answer: Signal<Out, Bit>,
    /// Sampled with the answer to a poll: nothing is left to mark.
    pub done: Signal<Out, Bit>,
}
inputs!(Answering: poll, sweep);

#[derive(LogicBlock, Documented)]
pub struct SweepCounter {
    pub clock: Signal<In, ClockReset>,
    /// This node's number, which sets how many polls it refuses.
    pub address: Signal<In, Bits<16>>,
    /// Low to put off an answer.
    pub willing: Signal<In, Bit>,
    /// The signal tree.
    pub gc: Answering,
    /// How many have been answered.
    pub sweeps: Signal<Out, Bits<16>>,
    /// A sweep has come, though the last answer was not `done`.
    pub early: Signal<Out, Bit>,
    answering: Register<Bit>,
    is_done: Register<Bit>,
    said_done: Register<Bit>,
    refusals: Register<Bits<2>>,
    count: Register<Bits<16>>,
    origin: Origin,
}

impl Default for SweepCounter {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            address: Signal::default(),
            willing: Signal::default(),
            gc: Answering::default(),
            sweeps: Signal::default(),
            early: Signal::default(),
            answering: Register::default(),
            is_done: Register::default(),
            said_done: Register::default(),
            refusals: Register::default(),
            count: counter(MOST_SWEEPS),
            origin: Origin::documented::<Self>(
                "Answers the signal tree, counts sweeps and flags one that comes too early.",
            ),
        }
    }
}

impl Logic for SweepCounter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, answering, is_done, said_done, refusals, count);
        self.gc.answer.next = self.answering.q.val();
        self.gc.done.next = self.is_done.q.val();
        self.sweeps.next = self.count.q.val();
        self.early.next = self.gc.sweep.val() && !self.said_done.q.val();

        self.answering.d.next = self.willing.val();
        if self.answering.q.val() && self.gc.poll.val() {
            self.said_done.d.next = self.is_done.q.val();
            if !self.is_done.q.val() {
                self.refusals.d.next = self.refusals.q.val() + 1;
            }
        }
        if self.answering.q.val() && self.gc.sweep.val() {
            self.said_done.d.next = false;
            self.refusals.d.next = 0.into();
            if !self.count.q.val().all() {
                self.count.d.next = self.count.q.val() + 1;
            }
        }
        self.is_done.d.next = self.refusals.d.val() == self.address.val().get_bits::<2>(0);
    }
}
