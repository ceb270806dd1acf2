//! The operations on integers that take one stage, and the addresses of fetches.

use crate::monsoon::code::OpcodeDecoder;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Integer {
    /// What to do.
    pub opcode: Signal<In, Bits<6>>,
    /// The first operand.
    pub left: Signal<In, Bits<32>>,
    /// The second.
    pub right: Signal<In, Bits<32>>,
    /// The result, or `left` for an opcode of another kind.
    pub result: Signal<Out, Bits<32>>,
    decoder: OpcodeDecoder,
    is_less: Signal<Local, Bit>,
    is_equal: Signal<Local, Bit>,
    /// All ones if `left` is negative.
    sign: Signal<Local, Bits<32>>,
    origin: Origin,
}

impl Default for Integer {
    fn default() -> Self {
        construct! {
            origin: Origin::documented::<Self>("Adds, compares and shifts signed integers, and combines their bits."),
            ..opcode, left, right, result, decoder, is_less, is_equal, sign,
        }
    }
}

impl Logic for Integer {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        self.decoder.code.next = self.opcode.val();
        self.is_less.next =
            (self.left.val() ^ 0x8000_0000_u64) < (self.right.val() ^ 0x8000_0000_u64);
        self.is_equal.next = self.left.val() == self.right.val();
        self.sign.next = 0.into();
        if self.left.val().get_bit(31) {
            self.sign.next = !bits::<32>(0);
        }

        self.result.next = self.left.val();
        if self.decoder.is_add.val() || self.decoder.fetches.val() {
            self.result.next = self.left.val() + self.right.val();
        } else if self.decoder.is_subtract.val() {
            self.result.next = self.left.val() - self.right.val();
        } else if self.decoder.is_and.val() {
            self.result.next = self.left.val() & self.right.val();
        } else if self.decoder.is_or.val() {
            self.result.next = self.left.val() | self.right.val();
        } else if self.decoder.is_xor.val() {
            self.result.next = self.left.val() ^ self.right.val();
        } else if self.decoder.is_shift_left.val() {
            self.result.next = self.left.val() << self.right.val().get_bits::<5>(0);
        } else if self.decoder.is_shift_right.val() {
            self.result.next = ((self.left.val() ^ self.sign.val())
                >> self.right.val().get_bits::<5>(0))
                ^ self.sign.val();
        } else if self.decoder.is_less.val() || self.decoder.is_at_most.val() {
            self.result.next = bits::<32>(0).replace_bit(
                0,
                self.is_less.val() || (self.decoder.is_at_most.val() && self.is_equal.val()),
            );
        } else if self.decoder.is_equal.val() || self.decoder.is_unequal.val() {
            self.result.next =
                bits::<32>(0).replace_bit(0, self.is_equal.val() == self.decoder.is_equal.val());
        }
    }
}
