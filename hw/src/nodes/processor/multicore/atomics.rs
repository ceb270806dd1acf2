//! Computes what an AMO stores.

use crate::construct;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Atomics {
    /// Bits 31 to 27 of the instruction.
    pub funct5: Signal<In, Bits<5>>,
    /// The word in memory.
    pub old: Signal<In, Bits<32>>,
    /// The register `rs2`.
    pub operand: Signal<In, Bits<32>>,
    /// The word to store, which for `sc.w` is the operand.
    pub result: Signal<Out, Bits<32>>,
    is_less: Signal<Local, Bit>,
    keeps_old: Signal<Local, Bit>,
    from_old: Signal<Local, Bits<32>>,
    from_operand: Signal<Local, Bits<32>>,
    from_both: Signal<Local, Bits<32>>,
    origin: Origin,
}

impl Default for Atomics {
    fn default() -> Self {
        construct! {
            origin: Origin::documented::<Self>("Computes what an AMO stores."),
            ..funct5, old, operand, result, is_less, keeps_old, from_old, from_operand, from_both,
        }
    }
}

impl Logic for Atomics {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        self.is_less.next = (self.old.val() < self.operand.val())
            ^ (!self.funct5.val().get_bit(3) && (self.old.val() ^ self.operand.val()).get_bit(31));
        // Bit 2 asks for the greater.
        self.keeps_old.next =
            self.funct5.val().get_bit(4) && (self.is_less.val() ^ self.funct5.val().get_bit(2));

        // The XOR of some of four terms takes fewer gates than a choice among six results.
        self.result.next = 0.into();
        if self.funct5.val() == 0b00000 {
            self.result.next = self.old.val() + self.operand.val();
        }
        self.from_old.next = 0.into();
        if self.keeps_old.val() || self.funct5.val() == 0b00100 || self.funct5.val() == 0b01000 {
            self.from_old.next = self.old.val();
        }
        self.from_operand.next = self.operand.val();
        if self.keeps_old.val() || self.funct5.val() == 0b00000 || self.funct5.val() == 0b01100 {
            self.from_operand.next = 0.into();
        }
        self.from_both.next = 0.into();
        if (self.funct5.val() & 0b11000) == 0b01000 {
            self.from_both.next = self.old.val() & self.operand.val();
        }
        self.result.next = self.result.val()
            ^ self.from_old.val()
            ^ self.from_operand.val()
            ^ self.from_both.val();
    }
}
