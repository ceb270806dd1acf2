//! The first stage of the operations on floats.
//!
//! It gives two terms, whose sum or difference is the result. If that is to be rounded, it is a
//! significand whose bit 31 has the weight of `exponent`, and whose bit 0 is sticky.

use super::fields::Fields;
use crate::monsoon::code::OpcodeDecoder;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Float {
    /// What to do.
    pub opcode: Signal<In, Bits<6>>,
    /// The first operand.
    pub left: Signal<In, Bits<32>>,
    /// The second.
    pub right: Signal<In, Bits<32>>,
    /// That of `left`, for the multiplier and the divider.
    pub left_significand: Signal<Out, Bits<32>>,
    /// That of `right`.
    pub right_significand: Signal<Out, Bits<32>>,
    /// The first term. Where a product or a quotient is rounded, that takes its place.
    pub term: Signal<Out, Bits<32>>,
    /// The second.
    pub other_term: Signal<Out, Bits<32>>,
    /// The second is taken from the first.
    pub subtracts: Signal<Out, Bit>,
    /// The result is a significand, and not the final word.
    pub rounds: Signal<Out, Bit>,
    /// Its sign.
    pub is_negative: Signal<Out, Bit>,
    /// Its exponent with the bias, in two's complement.
    pub exponent: Signal<Out, Bits<10>>,
    decoder: OpcodeDecoder,
    a: Fields,
    b: Fields,
    /// The sign of `right`, turned for a subtraction.
    b_is_negative: Signal<Local, Bit>,
    is_smaller: Signal<Local, Bit>,
    is_equal: Signal<Local, Bit>,
    is_less: Signal<Local, Bit>,
    has_nan: Signal<Local, Bit>,
    /// What the shifter moves right, and how far.
    shifted: Signal<Local, Bits<32>>,
    distance: Signal<Local, Bits<10>>,
    aligned: Signal<Local, Bits<32>>,
    has_lost_bits: Signal<Local, Bit>,
    /// The result is infinite, or no number.
    overflows: Signal<Local, Bit>,
    is_invalid: Signal<Local, Bit>,
    origin: Origin,
}

impl Default for Float {
    fn default() -> Self {
        construct! {
            origin: Origin::documented::<Self>("Compares and aligns binary32 numbers, and finds the results that need no rounding."),
            ..opcode, left, right, left_significand, right_significand, term, other_term, subtracts, rounds, is_negative,
            exponent, decoder, a, b, b_is_negative, is_smaller, is_equal, is_less, has_nan, shifted, distance, aligned,
            has_lost_bits, overflows, is_invalid,
        }
    }
}

impl Logic for Float {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        self.decoder.code.next = self.opcode.val();
        self.a.word.next = self.left.val();
        self.b.word.next = self.right.val();
        self.left_significand.next = self.a.significand.val();
        self.right_significand.next = self.b.significand.val();
        self.b_is_negative.next = self.b.is_negative.val() != self.decoder.is_float_subtract.val();
        self.has_nan.next = self.a.is_nan.val() || self.b.is_nan.val();
        self.is_smaller.next = self.a.magnitude.val() < self.b.magnitude.val();
        self.is_equal.next = !self.has_nan.val()
            && (self.left.val() == self.right.val()
                || (self.a.is_zero.val() && self.b.is_zero.val()));
        self.is_less.next = self.is_smaller.val() != self.a.is_negative.val();
        if self.a.is_negative.val() != self.b.is_negative.val() {
            self.is_less.next = self.a.is_negative.val();
        }
        if self.has_nan.val() || self.is_equal.val() {
            self.is_less.next = false;
        }

        self.shifted.next = self.b.significand.val() << 7;
        self.distance.next = self.a.exponent.val() - self.b.exponent.val();
        if self.decoder.is_truncate.val() {
            self.shifted.next = self.a.significand.val() << 7;
            self.distance.next = bits::<10>(157) - self.a.exponent.val();
        } else if self.is_smaller.val() {
            self.shifted.next = self.a.significand.val() << 7;
            self.distance.next = self.b.exponent.val() - self.a.exponent.val();
        }
        self.aligned.next = self.shifted.val() >> self.distance.val().get_bits::<5>(0);
        self.has_lost_bits.next =
            (self.shifted.val() & !(!bits::<32>(0) << self.distance.val().get_bits::<5>(0))).any();
        if self.distance.val().get_bits::<5>(5).any() {
            self.aligned.next = 0.into();
            self.has_lost_bits.next = self.shifted.val().any();
        }

        self.term.next = 0.into();
        self.other_term.next = 0.into();
        self.subtracts.next = false;
        self.rounds.next = true;
        self.is_negative.next = self.a.is_negative.val() != self.b.is_negative.val();
        self.exponent.next = 158.into();
        self.overflows.next = false;
        self.is_invalid.next = false;
        if self.decoder.is_float_sum.val() {
            self.term.next = self.a.significand.val() << 7;
            self.is_negative.next = self.a.is_negative.val();
            self.exponent.next = self.a.exponent.val() + 1;
            if self.is_smaller.val() {
                self.term.next = self.b.significand.val() << 7;
                self.is_negative.next = self.b_is_negative.val();
                self.exponent.next = self.b.exponent.val() + 1;
            }
            self.other_term.next =
                self.aligned.val() | bits::<32>(0).replace_bit(0, self.has_lost_bits.val());
            self.subtracts.next = self.a.is_negative.val() != self.b_is_negative.val();
            self.overflows.next = self.a.is_unbounded.val() || self.b.is_unbounded.val();
            self.is_invalid.next = self.has_nan.val()
                || (self.a.is_unbounded.val() && self.b.is_unbounded.val() && self.subtracts.val());
        } else if self.decoder.is_float_multiply.val() {
            self.exponent.next = self.a.exponent.val() + self.b.exponent.val() - 126;
            self.overflows.next = self.a.is_unbounded.val() || self.b.is_unbounded.val();
            self.is_invalid.next = self.has_nan.val()
                || (self.overflows.val() && (self.a.is_zero.val() || self.b.is_zero.val()));
        } else if self.decoder.is_float_divide.val() {
            self.exponent.next = self.a.exponent.val() - self.b.exponent.val() + 127;
            self.overflows.next = self.a.is_unbounded.val() || self.b.is_zero.val();
            self.is_invalid.next = self.has_nan.val()
                || (self.a.is_zero.val() && self.b.is_zero.val())
                || (self.a.is_unbounded.val() && self.b.is_unbounded.val());
            if self.b.is_unbounded.val() {
                self.rounds.next = false;
                self.term.next = bits::<32>(0).replace_bit(31, self.is_negative.val());
            }
        } else if self.decoder.is_to_float.val() {
            self.other_term.next = self.left.val();
            self.subtracts.next = self.a.is_negative.val();
            self.is_negative.next = self.a.is_negative.val();
        } else if self.decoder.is_truncate.val() {
            self.rounds.next = false;
            if self.a.exponent.val() < 158 {
                self.other_term.next = self.aligned.val();
                self.subtracts.next = self.a.is_negative.val();
            } else if !self.a.is_nan.val() {
                // It saturates, and a negative number's limit is one further.
                self.term.next = 0x7fff_ffff.into();
                self.other_term.next = bits::<32>(0).replace_bit(0, self.a.is_negative.val());
            }
        } else {
            self.rounds.next = false;
            self.term.next = bits::<32>(0).replace_bit(
                0,
                (self.is_less.val()
                    && (self.decoder.is_float_less.val() || self.decoder.is_float_at_most.val()))
                    || (self.is_equal.val()
                        && (self.decoder.is_float_equal.val()
                            || self.decoder.is_float_at_most.val()))
                    || (!self.is_equal.val() && self.decoder.is_float_unequal.val()),
            );
        }

        if self.overflows.val() || self.is_invalid.val() {
            self.rounds.next = false;
            self.other_term.next = 0.into();
            self.term.next = bits::<32>(0x7f80_0000).replace_bit(31, self.is_negative.val());
            if self.is_invalid.val() {
                self.term.next = 0x7fc0_0000.into();
            }
        }
    }
}
