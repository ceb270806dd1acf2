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
    origin: Origin,
}

impl Default for Atomics {
    fn default() -> Self {
        construct! {
            origin: Origin::documented::<Self>("Computes what an AMO stores."),
            ..funct5, old, operand, result, is_less,
        }
    }
}

impl Logic for Atomics {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        self.is_less.next = (self.old.val() < self.operand.val())
            ^ (!self.funct5.val().get_bit(3) && (self.old.val() ^ self.operand.val()).get_bit(31));
        self.result.next = self.operand.val();
        if self.funct5.val().get_bit(4) {
            // Bit 2 asks for the greater.
            if self.is_less.val() ^ self.funct5.val().get_bit(2) {
                self.result.next = self.old.val();
            }
        } else if self.funct5.val() == 0b00000 {
            self.result.next = self.old.val() + self.operand.val();
        } else if self.funct5.val() == 0b00100 {
            self.result.next = self.old.val() ^ self.operand.val();
        } else if self.funct5.val() == 0b01000 {
            self.result.next = self.old.val() | self.operand.val();
        } else if self.funct5.val() == 0b01100 {
            self.result.next = self.old.val() & self.operand.val();
        }
    }
}
