//! The receiving end of a link: room for the few phits that are on their way when a circuit stalls.

use super::interfaces::Flow;
use super::register_queue::RegisterQueue;

use super::sizes::Sizes;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Inlet {
    pub clock: Signal<In, ClockReset>,
    /// The link belongs to a circuit.
    pub hold: Signal<In, Bit>,
    /// `data` holds a phit of that circuit.
    pub valid: Signal<In, Bit>,
    /// The link's data wires.
    pub data: Signal<In, Bits<32>>,
    /// High for one cycle for each phit that has gone on.
    pub credit: Signal<Out, Bit>,
    /// The phits, in order.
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
            phits: RegisterQueue::new(sizes.inlet_phits(), sizes.link_width),
            freed: Register::default(),
            origin: Origin::documented::<Self>(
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
