//! Marsaglia's xorshift generator of 32 bits. It moves on only when it is told to.

use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Xorshift {
    pub clock: Signal<In, ClockReset>,
    /// Its first value, which must not be zero.
    pub seed: Signal<In, Bits<32>>,
    /// Give another value from the next cycle.
    pub advance: Signal<In, Bit>,
    /// A random word.
    pub value: Signal<Out, Bits<32>>,
    /// The value's difference from the seed, so that every generator has the same reset.
    state: Register<Bits<32>>,
    mixed: Signal<Local, Bits<32>>,
    origin: Origin,
}

impl Default for Xorshift {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            seed: Signal::default(),
            advance: Signal::default(),
            value: Signal::default(),
            state: Register::default(),
            mixed: Signal::default(),
            origin: Origin::documented::<Self>("Random numbers by xorshift."),
        }
    }
}

impl Logic for Xorshift {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, state);
        self.value.next = self.state.q.val() ^ self.seed.val();
        self.mixed.next = self.value.val() ^ (self.value.val() << 13);
        self.mixed.next = self.mixed.val() ^ (self.mixed.val() >> 17);
        self.mixed.next = self.mixed.val() ^ (self.mixed.val() << 5);
        if self.advance.val() {
            self.state.d.next = self.mixed.val() ^ self.seed.val();
        }
    }
}
