//! The three stages of arithmetic: align or multiply, add, and round.

mod divider;
mod fields;
mod float;
mod integer;
mod multiplier;
mod rounder;

use crate::monsoon::code::OpcodeDecoder;
use divider::Divider;
use float::Float;
use integer::Integer;
use multiplier::Multiplier;
use ocube_netlist::prelude::*;
use rounder::Rounder;

#[derive(LogicBlock, Documented)]
pub struct Alu {
    pub clock: Signal<In, ClockReset>,
    /// Every operation moves on by a stage at this edge. Not while `is_dividing`.
    pub advance: Signal<In, Bit>,
    /// An operation enters.
    pub valid: Signal<In, Bit>,
    /// What it is.
    pub opcode: Signal<In, Bits<6>>,
    /// Its first operand.
    pub left: Signal<In, Bits<32>>,
    /// Its second.
    pub right: Signal<In, Bits<32>>,
    /// It is a division, and must stay where it is.
    pub is_dividing: Signal<Out, Bit>,
    /// That of the operation which entered three advances ago.
    pub result: Signal<Out, Bits<32>>,
    decoder: OpcodeDecoder,
    integer: Integer,
    float: Float,
    multiplier: Multiplier,
    divider: Divider,
    rounder: Rounder,
    /// Before the second stage.
    term: Register<Bits<32>>,
    other_term: Register<Bits<32>>,
    subtracts: Register<Bit>,
    is_product: Register<Bit>,
    will_round: Register<Bit>,
    term_is_negative: Register<Bit>,
    term_exponent: Register<Bits<10>>,
    /// Before the third.
    sum: Register<Bits<32>>,
    rounds: Register<Bit>,
    is_negative: Register<Bit>,
    exponent: Register<Bits<10>>,
    /// After it.
    word: Register<Bits<32>>,
    origin: Origin,
}

impl Default for Alu {
    fn default() -> Self {
        construct! {
            origin: Origin::documented::<Self>("Arithmetic on integers and binary32 numbers, in three stages."),
            ..clock, advance, valid, opcode, left, right, is_dividing, result, decoder, integer, float, multiplier,
            divider, rounder, term, other_term, subtracts, is_product, will_round, term_is_negative, term_exponent,
            sum, rounds, is_negative, exponent, word,
        }
    }
}

impl Logic for Alu {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            term,
            other_term,
            subtracts,
            is_product,
            will_round,
            term_is_negative,
            term_exponent,
            sum,
            rounds,
            is_negative,
            exponent,
            word
        );
        clock!(self, clock, multiplier, divider);
        self.result.next = self.word.q.val();
        self.decoder.code.next = self.opcode.val();
        self.integer.opcode.next = self.opcode.val();
        self.integer.left.next = self.left.val();
        self.integer.right.next = self.right.val();
        self.float.opcode.next = self.opcode.val();
        self.float.left.next = self.left.val();
        self.float.right.next = self.right.val();

        self.multiplier.start.next = self.advance.val()
            && (self.decoder.is_multiply.val() || self.decoder.is_float_multiply.val());
        self.multiplier.a.next = self.left.val();
        self.multiplier.b.next = self.right.val();
        if self.decoder.is_float_multiply.val() {
            self.multiplier.a.next = self.float.left_significand.val();
            self.multiplier.b.next = self.float.right_significand.val();
        }

        self.divider.run.next =
            self.valid.val() && (self.decoder.divides.val() || self.decoder.is_float_divide.val());
        self.divider.finish.next = self.advance.val();
        self.is_dividing.next = self.divider.run.val() && !self.divider.is_done.val();
        self.divider.upper.next = 0.into();
        self.divider.lower.next = self.left.val();
        self.divider.divisor.next = self.right.val();
        if self.decoder.is_float_divide.val() {
            self.divider.upper.next = self.float.left_significand.val() >> 1;
            self.divider.lower.next = self.float.left_significand.val() << 31;
            self.divider.divisor.next = self.float.right_significand.val();
        } else {
            if self.left.val().get_bit(31) {
                self.divider.lower.next = 0 - self.left.val();
            }
            if self.right.val().get_bit(31) {
                self.divider.divisor.next = 0 - self.right.val();
            }
        }

        self.rounder.is_negative.next = self.is_negative.q.val();
        self.rounder.exponent.next = self.exponent.q.val();
        self.rounder.significand.next = self.sum.q.val();

        if self.advance.val() {
            self.term.d.next = self.integer.result.val();
            self.other_term.d.next = 0.into();
            self.subtracts.d.next = false;
            self.will_round.d.next = self.decoder.is_float.val() && self.float.rounds.val();
            self.is_product.d.next = self.decoder.is_multiply.val()
                || (self.decoder.is_float_multiply.val() && self.float.rounds.val());
            self.term_is_negative.d.next = self.float.is_negative.val();
            self.term_exponent.d.next = self.float.exponent.val();
            if self.decoder.is_float_divide.val() && self.float.rounds.val() {
                self.term.d.next = self.divider.quotient.val()
                    | bits::<32>(0).replace_bit(0, self.divider.remainder.val().any());
            } else if self.decoder.is_float.val() {
                self.term.d.next = self.float.term.val();
                self.other_term.d.next = self.float.other_term.val();
                self.subtracts.d.next = self.float.subtracts.val();
            } else if self.decoder.is_divide.val() {
                self.term.d.next = 0.into();
                self.other_term.d.next = self.divider.quotient.val();
                self.subtracts.d.next = self.left.val().get_bit(31) != self.right.val().get_bit(31);
            } else if self.decoder.is_remainder.val() {
                self.term.d.next = 0.into();
                self.other_term.d.next = self.divider.remainder.val();
                self.subtracts.d.next = self.left.val().get_bit(31);
            }

            self.sum.d.next = self.term.q.val() + self.other_term.q.val();
            self.is_negative.d.next = self.term_is_negative.q.val();
            if self.is_product.q.val() && self.will_round.q.val() {
                self.sum.d.next = self.multiplier.high.val();
            } else if self.is_product.q.val() {
                self.sum.d.next = self.multiplier.low.val();
            } else if self.subtracts.q.val() {
                self.sum.d.next = self.term.q.val() - self.other_term.q.val();
                // The difference of equal numbers is positive.
                self.is_negative.d.next =
                    self.term_is_negative.q.val() && self.term.q.val() != self.other_term.q.val();
            }
            self.rounds.d.next = self.will_round.q.val();
            self.exponent.d.next = self.term_exponent.q.val();

            self.word.d.next = self.sum.q.val();
            if self.rounds.q.val() {
                self.word.d.next = self.rounder.word.val();
            }
        }
    }
}
