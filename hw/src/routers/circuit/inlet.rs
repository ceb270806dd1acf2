//! The receiving end of a link: room for the few phits that are on their way when a circuit stalls.

use super::interfaces::Flow;
use super::register_queue::RegisterQueue;
use super::sizes::INLET_PHITS;
use super::sizes::Sizes;
use ocube_netlist::prelude::*;

#[derive(LogicBlock)]
pub struct Inlet {
    pub clock: Signal<In, ClockReset>,
    pub hold: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub data: Signal<In, Bits<32>>,
    pub credit: Signal<Out, Bit>,
    pub flow: Flow,
    phits: RegisterQueue,
    freed: Register<Bit>,
    origin: Origin,
}

impl Inlet {
    pub fn new(sizes: &Sizes) -> Self {
        Self {
            clock: Signal::default(),
            hold: Signal::default(),
            valid: Signal::default(),
            data: Signal::default(),
            credit: Signal::default(),
            flow: Flow::default(),
            phits: RegisterQueue::new(INLET_PHITS, sizes.link_width),
            freed: Register::default(),
            origin: Origin::of::<Self>(
                "Receiving end of a circuit's link. It returns a credit for each phit that
                 goes on.",
            ),
        }
    }
}

impl Logic for Inlet {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, freed);
        clock!(self, clock, phits);
        self.phits.push.next = self.valid.val();
        self.phits.data.next = self.data.val();
        self.phits.pop.next = self.flow.pop.val();
        self.flow.valid.next = self.phits.valid.val();
        self.flow.phit.next = self.phits.head.val();
        self.flow.open.next = self.hold.val() || self.valid.val() || self.phits.valid.val();
        self.freed.d.next = self.flow.pop.val();
        self.credit.next = self.freed.q.val();
    }
}
