//! The device word by which a processor hears the manager's steps and acknowledges them. Each load
//! from it is a heartbeat too.

use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Lifeline {
    pub clock: Signal<In, ClockReset>,
    /// That of the core's load or store, in bytes.
    pub address: Signal<In, Bits<32>>,
    /// The core loads from a device in this cycle.
    pub get: Signal<In, Bit>,
    /// The core stores to a device in this cycle.
    pub set: Signal<In, Bit>,
    /// What it stores.
    pub value: Signal<In, Bits<32>>,
    /// Something else shows that the processor does not hang.
    pub is_alive: Signal<In, Bit>,
    /// The manager's step.
    pub recovery: Signal<In, Bits<19>>,
    /// `address` is this word's.
    pub is_addressed: Signal<Out, Bit>,
    /// What a load from it gives.
    pub contents: Signal<Out, Bits<32>>,
    /// What was last stored.
    pub acknowledged: Signal<Out, Bits<19>>,
    /// High in the cycle after a load, or after `is_alive`.
    pub heartbeat: Signal<Out, Bit>,
    step: Register<Bits<19>>,
    has_beaten: Register<Bit>,
    origin: Origin,
}

impl Default for Lifeline {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            address: Signal::default(),
            get: Signal::default(),
            set: Signal::default(),
            value: Signal::default(),
            is_alive: Signal::default(),
            recovery: Signal::default(),
            is_addressed: Signal::default(),
            contents: Signal::default(),
            acknowledged: Signal::default(),
            heartbeat: Signal::default(),
            step: Register::default(),
            has_beaten: Register::default(),
            origin: Origin::documented::<Self>(
                "Gives the processor's heartbeat, and its acknowledgements of the manager's steps.",
            ),
        }
    }
}

impl Logic for Lifeline {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, has_beaten);
        self.is_addressed.next = (self.address.val() & 0xffff_fffc_u64) == 0xf000_0074_u64;
        self.contents.next = bit_cast::<32, 19>(self.recovery.val());
        self.acknowledged.next = self.step.q.val();
        self.heartbeat.next = self.has_beaten.q.val();
        self.has_beaten.d.next = self.is_alive.val() || (self.get.val() && self.is_addressed.val());
        if self.set.val() && self.is_addressed.val() {
            self.step.d.next = self.value.val().get_bits::<19>(0);
        }
    }
}
