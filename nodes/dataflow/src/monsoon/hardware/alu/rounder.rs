//! The last stage of the operations on floats: it normalises, rounds to nearest and flushes to zero.

use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Rounder {
    /// The sign.
    pub is_negative: Signal<In, Bit>,
    /// The weight of the significand's bit 31, with the bias, in two's complement.
    pub exponent: Signal<In, Bits<10>>,
    /// Its bit 0 is sticky.
    pub significand: Signal<In, Bits<32>>,
    /// The nearest binary32 number, or zero if that is subnormal.
    pub word: Signal<Out, Bits<32>>,
    normal: Signal<Local, Bits<32>>,
    zeros: Signal<Local, Bits<10>>,
    scale: Signal<Local, Bits<10>>,
    rounds_up: Signal<Local, Bit>,
    magnitude: Signal<Local, Bits<32>>,
    origin: Origin,
}

impl Default for Rounder {
    fn default() -> Self {
        construct! {
            origin: Origin::documented::<Self>("Makes a binary32 number of a significand, with ties to even."),
            ..is_negative, exponent, significand, word, normal, zeros, scale, rounds_up, magnitude,
        }
    }
}

impl Logic for Rounder {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        self.normal.next = self.significand.val();
        self.zeros.next = 0.into();
        if !self.normal.val().get_bits::<16>(16).any() {
            self.normal.next = self.normal.val() << 16;
            self.zeros.next = 16.into();
        }
        if !self.normal.val().get_bits::<8>(24).any() {
            self.normal.next = self.normal.val() << 8;
            self.zeros.next = self.zeros.val() | 8;
        }
        if !self.normal.val().get_bits::<4>(28).any() {
            self.normal.next = self.normal.val() << 4;
            self.zeros.next = self.zeros.val() | 4;
        }
        if !self.normal.val().get_bits::<2>(30).any() {
            self.normal.next = self.normal.val() << 2;
            self.zeros.next = self.zeros.val() | 2;
        }
        if !self.normal.val().get_bit(31) {
            self.normal.next = self.normal.val() << 1;
            self.zeros.next = self.zeros.val() | 1;
        }
        self.scale.next = self.exponent.val() - self.zeros.val();
        self.rounds_up.next = self.normal.val().get_bit(7) && (self.normal.val() & 0x17f).any();

        // A carry out of the fraction raises the exponent, at last to that of infinity.
        self.magnitude.next = ((bit_cast::<32, 10>(self.scale.val()) << 23)
            | ((self.normal.val() >> 8) & 0x7f_ffff))
            + bits::<32>(0).replace_bit(0, self.rounds_up.val());
        if !self.normal.val().get_bit(31) || self.scale.val().get_bit(9) {
            self.magnitude.next = 0.into();
        } else if self.scale.val() == 0 {
            // Only the very largest of these round up to a normal number.
            self.magnitude.next =
                bits::<32>(0).replace_bit(23, self.normal.val().get_bits::<24>(8).all());
        } else if self.scale.val() >= 255 {
            self.magnitude.next = 0x7f80_0000.into();
        }
        self.word.next = self.magnitude.val().replace_bit(31, self.is_negative.val());
    }
}
