//! Carries phits between unrelated clocks, without a FIFO.
//!
//! The sender holds each phit for several cycles and toggles a strobe halfway. The receiver samples
//! both through two registers, and takes the data when the strobe has changed. That is safe while
//! half a phit outlasts one of the receiver's cycles and the skew between the wires.

use super::format::Cable;
use crate::cells::{Delay, constant, counter};
use ocube_netlist::prelude::*;

const SYNCHRONISER_STAGES: u32 = 2;

#[derive(LogicBlock, Documented)]
pub struct Strobes {
    pub clock: Signal<In, ClockReset>,
    /// The next phit goes at this edge.
    pub step: Signal<Out, Bit>,
    /// To the far end. It changes in the middle of each phit.
    pub strobe_out: Signal<Out, Bit>,
    /// The far end's strobe, in another clock.
    pub strobe_in: Signal<In, Bit>,
    /// Its data, likewise.
    pub data_in: Signal<In, Bits<32>>,
    /// `phit` is a new one.
    pub has_phit: Signal<Out, Bit>,
    /// The data in this clock.
    pub phit: Signal<Out, Bits<32>>,
    data: Delay,
    /// The strobe's two stages, and then what it was.
    sampled: Register<Bits<3>>,
    held: Register<Bits<8>>,
    strobe: Register<Bit>,
    halfway: Constant<Bits<8>>,
    last: Constant<Bits<8>>,
    origin: Origin,
}

impl Strobes {
    pub fn new(cable: Cable, wires: u32) -> Self {
        Self {
            clock: Signal::default(),
            step: Signal::default(),
            strobe_out: Signal::default(),
            strobe_in: Signal::default(),
            data_in: Signal::default(),
            has_phit: Signal::default(),
            phit: Signal::default(),
            data: Delay::new(wires, SYNCHRONISER_STAGES),
            sampled: Register::default(),
            held: counter(cable.hold_cycles - 1),
            strobe: Register::default(),
            halfway: constant(cable.hold_cycles / 2 - 1),
            last: constant(cable.hold_cycles - 1),
            origin: Origin::documented::<Self>(
                "Holds each phit for several cycles with a strobe in its middle, and samples those of another clock.",
            ),
        }
    }
}

impl Logic for Strobes {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, sampled, held, strobe);
        clock!(self, clock, data);

        self.step.next = self.held.q.val() == self.last.val();
        self.held.d.next = self.held.q.val() + 1;
        if self.step.val() {
            self.held.d.next = 0.into();
        }
        self.strobe.d.next = self.strobe.q.val() ^ (self.held.q.val() == self.halfway.val());
        self.strobe_out.next = self.strobe.q.val();

        self.data.early.next = self.data_in.val();
        self.phit.next = self.data.late.val();
        self.sampled.d.next = (self.sampled.q.val() << 1).replace_bit(0, self.strobe_in.val());
        self.has_phit.next = self.sampled.q.val().get_bit(1) != self.sampled.q.val().get_bit(2);
    }
}
