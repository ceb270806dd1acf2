//! Gathers an instruction's immediate. It is zero for a CSR instruction that has none, and means
//! nothing for any other word without one.

use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Immediate {
    /// The instruction.
    pub word: Signal<In, Bits<32>>,
    /// Its immediate, extended to a word.
    pub value: Signal<Out, Bits<32>>,
    sign: Signal<Local, Bits<32>>,
    origin: Origin,
}

impl Default for Immediate {
    fn default() -> Self {
        Self {
            word: Signal::default(),
            value: Signal::default(),
            sign: Signal::default(),
            origin: Origin::documented::<Self>("Gathers an instruction's immediate."),
        }
    }
}

impl Logic for Immediate {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        self.sign.next = 0.into();
        if self.word.val().get_bit(31) {
            self.sign.next = 0xffff_ffff_u64.into();
        }
        // Just enough of the opcode to tell the formats apart: J, U, CSR, B, S and I.
        if self.word.val().get_bit(3) {
            self.value.next = (self.sign.val() << 20)
                | (self.word.val() & 0xf_f000)
                | ((self.word.val() >> 9) & 0x800)
                | ((self.word.val() >> 20) & 0x7fe);
        } else if (self.word.val() & 0x14) == 0x14 {
            self.value.next = self.word.val() & 0xffff_f000_u64;
        } else if (self.word.val() & 0x50) == 0x50 {
            self.value.next = 0.into();
            if self.word.val().get_bit(14) {
                self.value.next = (self.word.val() >> 15) & 31;
            }
        } else if (self.word.val() & 0x44) == 0x40 {
            self.value.next = (self.sign.val() << 12)
                | ((self.word.val() << 4) & 0x800)
                | ((self.word.val() >> 20) & 0x7e0)
                | ((self.word.val() >> 7) & 0x1e);
        } else if (self.word.val() & 0x24) == 0x20 {
            self.value.next = (self.sign.val() << 12)
                | ((self.word.val() >> 20) & 0xfe0)
                | ((self.word.val() >> 7) & 0x1f);
        } else {
            self.value.next = (self.sign.val() << 12) | (self.word.val() >> 20);
        }
    }
}
