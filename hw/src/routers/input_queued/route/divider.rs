//! Divides by a constant. It has no state, and for a power of two no logic.

use crate::cells::constant;
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Divider {
    /// The number to divide.
    pub dividend: Signal<In, Bits<16>>,
    /// Rounded down.
    pub quotient: Signal<Out, Bits<16>>,
    /// Less than the divisor.
    pub remainder: Signal<Out, Bits<16>>,
    /// The divisor times each power of two that can fit, the largest first.
    #[radix(10)]
    multiple: Vec<Constant<Bits<16>>>,
    is_power: Constant<Bit>,
    power: Constant<Bits<5>>,
    dividend_mask: Constant<Bits<16>>,
    remainder_mask: Constant<Bits<16>>,
    origin: Origin,
}

impl Divider {
    /// The dividend is at most `largest`.
    pub fn new(divisor: u32, largest: u32) -> Self {
        let multiples = (0..u16::BITS).rev().map(|power| divisor << power);
        let multiples = multiples.filter(|&it| it <= largest && !divisor.is_power_of_two());
        Self {
            dividend: Signal::default(),
            quotient: Signal::default(),
            remainder: Signal::default(),
            multiple: multiples.map(constant).collect(),
            is_power: Constant::new(divisor.is_power_of_two()),
            power: constant(divisor.ilog2()),
            dividend_mask: constant(mask(width_of(largest))),
            remainder_mask: constant(mask(width_of(divisor - 1))),
            origin: Origin::documented::<Self>("Quotient and remainder by a constant."),
        }
    }
}

impl Logic for Divider {
    #[hdl_gen]
    fn update(&mut self) {
        self.remainder.next = self.dividend.val() & self.dividend_mask.val();
        self.quotient.next = 0.into();
        if self.is_power.val() {
            self.quotient.next = self.remainder.val() >> self.power.val();
        }
        for m in 0..self.multiple.len() {
            self.quotient.next = (self.quotient.val() << 1)
                .replace_bit(0, self.remainder.val() >= self.multiple[m].val());
            if self.remainder.val() >= self.multiple[m].val() {
                self.remainder.next =
                    (self.remainder.val() - self.multiple[m].val()) & self.dividend_mask.val();
            }
        }
        self.remainder.next = self.remainder.val() & self.remainder_mask.val();
    }
}
