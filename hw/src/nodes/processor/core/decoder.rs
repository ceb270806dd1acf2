//! Tells what kind of instruction a word is.

use crate::nodes::processor::parameters::Processor;
use ocube_netlist::prelude::*;

/// The kinds go by little more than the opcode, and so mean nothing unless `is_known`.
/// `is_ecall` and `is_ebreak` are exact.
#[derive(LogicBlock, Documented)]
pub struct Decoder {
    /// The instruction.
    pub word: Signal<In, Bits<32>>,
    /// Load upper immediate.
    pub is_lui: Signal<Out, Bit>,
    /// Add upper immediate to `pc`.
    pub is_auipc: Signal<Out, Bit>,
    /// Jump and link.
    pub is_jal: Signal<Out, Bit>,
    /// Jump and link, through a register.
    pub is_jalr: Signal<Out, Bit>,
    /// A conditional branch.
    pub is_branch: Signal<Out, Bit>,
    /// A load of any size.
    pub is_load: Signal<Out, Bit>,
    /// A store of any size.
    pub is_store: Signal<Out, Bit>,
    /// An ALU operation on a register and an immediate.
    pub is_immediate: Signal<Out, Bit>,
    /// An ALU operation on two registers.
    pub is_register: Signal<Out, Bit>,
    /// A multiplication or a division, if the core has them.
    pub is_multiply: Signal<Out, Bit>,
    /// It writes the register `rd`.
    pub has_result: Signal<Out, Bit>,
    /// It reads or writes a control and status register.
    pub is_csr: Signal<Out, Bit>,
    /// Environment call.
    pub is_ecall: Signal<Out, Bit>,
    /// Breakpoint.
    pub is_ebreak: Signal<Out, Bit>,
    /// Return from a trap.
    pub is_mret: Signal<Out, Bit>,
    /// Wait for an interrupt.
    pub is_wfi: Signal<Out, Bit>,
    /// The word is an instruction, other than the two that always trap.
    pub is_known: Signal<Out, Bit>,
    /// Bits 14 to 12 of the instruction.
    pub funct3: Signal<Out, Bits<3>>,
    /// Without the two ones that end every instruction.
    opcode: Signal<Local, Bits<5>>,
    funct7: Signal<Local, Bits<7>>,
    /// `funct7` is that of `sub` or `sra`.
    has_second_form: Signal<Local, Bit>,
    is_operation: Signal<Local, Bit>,
    is_fence: Signal<Local, Bit>,
    multiplies: Constant<Bit>,
    origin: Origin,
}

impl Decoder {
    pub fn new(processor: &Processor) -> Self {
        Self {
            word: Signal::default(),
            is_lui: Signal::default(),
            is_auipc: Signal::default(),
            is_jal: Signal::default(),
            is_jalr: Signal::default(),
            is_branch: Signal::default(),
            is_load: Signal::default(),
            is_store: Signal::default(),
            is_immediate: Signal::default(),
            is_register: Signal::default(),
            is_multiply: Signal::default(),
            has_result: Signal::default(),
            is_csr: Signal::default(),
            is_ecall: Signal::default(),
            is_ebreak: Signal::default(),
            is_mret: Signal::default(),
            is_wfi: Signal::default(),
            is_known: Signal::default(),
            funct3: Signal::default(),
            opcode: Signal::default(),
            funct7: Signal::default(),
            has_second_form: Signal::default(),
            is_operation: Signal::default(),
            is_fence: Signal::default(),
            multiplies: Constant::new(processor.multiplies),
            origin: Origin::documented::<Self>("Classifies an instruction."),
        }
    }
}

impl Logic for Decoder {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        self.opcode.next = self.word.val().get_bits::<5>(2);
        self.funct3.next = self.word.val().get_bits::<3>(12);
        self.funct7.next = self.word.val().get_bits::<7>(25);
        self.has_second_form.next = self.funct7.val() == 0x20;

        self.is_load.next = self.opcode.val() == 0b00000;
        self.is_fence.next = self.opcode.val() == 0b00011;
        self.is_immediate.next = self.opcode.val() == 0b00100;
        self.is_auipc.next = self.opcode.val() == 0b00101;
        self.is_store.next = self.opcode.val() == 0b01000;
        self.is_operation.next = self.opcode.val() == 0b01100;
        self.is_lui.next = self.opcode.val() == 0b01101;
        self.is_branch.next = self.opcode.val() == 0b11000;
        self.is_jalr.next = self.opcode.val() == 0b11001;
        self.is_jal.next = self.opcode.val() == 0b11011;
        self.is_csr.next = self.opcode.val() == 0b11100 && (self.funct3.val() & 0b011) != 0b000;
        self.is_multiply.next =
            self.is_operation.val() && self.funct7.val().get_bit(0) && self.multiplies.val();
        self.is_register.next = self.is_operation.val() && !self.is_multiply.val();
        self.has_result.next =
            !(self.is_branch.val() || self.is_store.val() || self.is_fence.val());
        self.is_ecall.next = self.word.val() == 0x0000_0073;
        self.is_ebreak.next = self.word.val() == 0x0010_0073;
        self.is_mret.next = self.word.val() == 0x3020_0073;
        self.is_wfi.next = self.word.val() == 0x1050_0073;

        self.is_known.next = self.word.val().get_bits::<2>(0).all()
            && (self.is_lui.val()
                || self.is_auipc.val()
                || self.is_jal.val()
                || self.is_csr.val()
                || self.is_mret.val()
                || self.is_wfi.val()
                || (self.is_jalr.val() && self.funct3.val() == 0b000)
                || (self.is_branch.val() && (self.funct3.val() & 0b110) != 0b010)
                || (self.is_load.val()
                    && self.funct3.val() != 0b011
                    && (self.funct3.val() & 0b110) != 0b110)
                || (self.is_store.val()
                    && self.funct3.val() != 0b011
                    && !self.funct3.val().get_bit(2))
                || (self.is_fence.val() && (self.funct3.val() & 0b110) == 0b000)
                || (self.is_multiply.val() && self.funct7.val() == 0x01)
                || (self.is_immediate.val()
                    && ((self.funct3.val() & 0b011) != 0b001
                        || self.funct7.val() == 0x00
                        || (self.has_second_form.val() && self.funct3.val() == 0b101)))
                || (self.is_register.val()
                    && (self.funct7.val() == 0x00
                        || (self.has_second_form.val()
                            && (self.funct3.val() == 0b000 || self.funct3.val() == 0b101)))));
    }
}
