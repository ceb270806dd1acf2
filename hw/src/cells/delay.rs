//! Delays a few wires by a number of cycles, which may be none.

use super::repeated;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Delay {
    pub clock: Signal<In, ClockReset>,
    /// The wires.
    pub early: Signal<In, Bits<32>>,
    /// What they held so many cycles ago.
    pub late: Signal<Out, Bits<32>>,
    stage: Vec<Register<Bits<32>>>,
    origin: Origin,
}

impl Delay {
    pub fn new(wires: u32, cycles: u32) -> Self {
        Self {
            clock: Signal::default(),
            early: Signal::default(),
            late: Signal::default(),
            stage: repeated(cycles as usize, || Register::narrow(wires, 0)),
            origin: Origin::documented::<Self>("A line of registers."),
        }
    }
}

impl Logic for Delay {
    #[hdl_gen]
    fn update(&mut self) {
        self.late.next = self.early.val();
        for s in 0..self.stage.len() {
            self.stage[s].clock.next = self.clock.val();
            self.stage[s].d.next = self.late.val();
            self.late.next = self.stage[s].q.val();
        }
    }
}
