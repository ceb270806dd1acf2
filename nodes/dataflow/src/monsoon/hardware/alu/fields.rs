//! The parts of a binary32 number. A subnormal one counts as zero.

use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Fields {
    /// The number.
    pub word: Signal<In, Bits<32>>,
    /// Its sign.
    pub is_negative: Signal<Out, Bit>,
    /// With its bias of 127.
    pub exponent: Signal<Out, Bits<10>>,
    /// With its leading one in bit 23, unless it is zero.
    pub significand: Signal<Out, Bits<32>>,
    /// The word without its sign, by which numbers can be ordered.
    pub magnitude: Signal<Out, Bits<32>>,
    /// It is zero or subnormal.
    pub is_zero: Signal<Out, Bit>,
    /// It is infinite, or no number.
    pub is_unbounded: Signal<Out, Bit>,
    /// It is no number.
    pub is_nan: Signal<Out, Bit>,
    origin: Origin,
}

impl Default for Fields {
    fn default() -> Self {
        construct! {
            origin: Origin::documented::<Self>("Takes a binary32 number apart."),
            ..word, is_negative, exponent, significand, magnitude, is_zero, is_unbounded, is_nan,
        }
    }
}

impl Logic for Fields {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        self.is_negative.next = self.word.val().get_bit(31);
        self.exponent.next = bit_cast::<10, 8>(self.word.val().get_bits::<8>(23));
        self.is_zero.next = self.exponent.val() == 0;
        self.is_unbounded.next = self.exponent.val() == 255;
        self.is_nan.next = self.is_unbounded.val() && self.word.val().get_bits::<23>(0).any();
        self.significand.next = (self.word.val() & 0x7f_ffff) | 0x80_0000;
        self.magnitude.next = self.word.val() & 0x7fff_ffff;
        if self.is_zero.val() {
            self.significand.next = 0.into();
            self.magnitude.next = 0.into();
        }
    }
}
