//! A product in two stages: four products of halves, and then their sum.

use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Multiplier {
    pub clock: Signal<In, ClockReset>,
    /// Take the factors at this edge.
    pub start: Signal<In, Bit>,
    /// A factor.
    pub a: Signal<In, Bits<32>>,
    /// The other.
    pub b: Signal<In, Bits<32>>,
    /// Bits 31 to 0 of the product, from the next cycle on.
    pub low: Signal<Out, Bits<32>>,
    /// Bits 47 to 16, the last of them sticky.
    pub high: Signal<Out, Bits<32>>,
    lows: Register<Bits<32>>,
    low_by_high: Register<Bits<32>>,
    high_by_low: Register<Bits<32>>,
    highs: Register<Bits<32>>,
    middle: Signal<Local, Bits<32>>,
    origin: Origin,
}

impl Default for Multiplier {
    fn default() -> Self {
        construct! {
            origin: Origin::documented::<Self>("Multiplies integers or significands, by halves of 16 bits."),
            ..clock, start, a, b, low, high, lows, low_by_high, high_by_low, highs, middle,
        }
    }
}

impl Logic for Multiplier {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, lows, low_by_high, high_by_low, highs);
        if self.start.val() {
            self.lows.d.next = self.a.val().get_bits::<16>(0) * self.b.val().get_bits::<16>(0);
            self.low_by_high.d.next =
                self.a.val().get_bits::<16>(0) * self.b.val().get_bits::<16>(16);
            self.high_by_low.d.next =
                self.a.val().get_bits::<16>(16) * self.b.val().get_bits::<16>(0);
            self.highs.d.next = self.a.val().get_bits::<16>(16) * self.b.val().get_bits::<16>(16);
        }
        self.middle.next = (self.lows.q.val() >> 16)
            + self.low_by_high.q.val()
            + self.high_by_low.q.val()
            + (self.highs.q.val() << 16);
        self.low.next = (self.middle.val() << 16) | (self.lows.q.val() & 0xffff);
        self.high.next = self.middle.val()
            | bits::<32>(0).replace_bit(0, self.lows.q.val().get_bits::<16>(0).any());
    }
}
