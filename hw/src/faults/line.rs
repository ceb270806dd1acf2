//! One direction of a long link between two ends.

use crate::cells::{Delay, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Line {
    pub clock: Signal<In, ClockReset>,
    /// Wires from the sending end.
    pub early: Vec<Signal<In, Bits<32>>>,
    /// The same wires at the receiving end.
    pub late: Vec<Signal<Out, Bits<32>>>,
    delay: Vec<Delay>,
    origin: Origin,
}

impl Line {
    pub fn new(widths: &[u32], cycles: u32) -> Self {
        Self {
            clock: Signal::default(),
            early: signals(widths.len()),
            late: signals(widths.len()),
            delay: widths
                .iter()
                .map(|&width| Delay::new(width, cycles))
                .collect(),
            origin: Origin::documented::<Self>(
                "One direction of a link that takes several cycles.",
            ),
        }
    }
}

inputs!(Line: clock, early);

impl Logic for Line {
    #[hdl_gen]
    fn update(&mut self) {
        for w in 0..self.delay.len() {
            self.delay[w].clock.next = self.clock.val();
            self.delay[w].early.next = self.early[w].val();
            self.late[w].next = self.delay[w].late.val();
        }
    }
}
