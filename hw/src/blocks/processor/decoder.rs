//! Tells what kind of instruction a word is, and gathers its immediate.

use ocube_netlist::prelude::*;

/// At most one of the `is_` outputs is high. None is for an illegal word.
#[derive(LogicBlock)]
pub struct Decoder {
    pub word: Signal<In, Bits<32>>,
    pub is_lui: Signal<Out, Bit>,
    pub is_auipc: Signal<Out, Bit>,
    pub is_jal: Signal<Out, Bit>,
    pub is_jalr: Signal<Out, Bit>,
    pub is_branch: Signal<Out, Bit>,
    pub is_load: Signal<Out, Bit>,
    pub is_store: Signal<Out, Bit>,
    pub is_immediate: Signal<Out, Bit>,
    pub is_register: Signal<Out, Bit>,
    pub is_multiply: Signal<Out, Bit>,
    pub is_fence: Signal<Out, Bit>,
    pub is_csr: Signal<Out, Bit>,
    pub is_ecall: Signal<Out, Bit>,
    pub is_ebreak: Signal<Out, Bit>,
    pub is_mret: Signal<Out, Bit>,
    pub is_wfi: Signal<Out, Bit>,
    pub funct3: Signal<Out, Bits<3>>,
    /// For the ALU: of an I-type word, or of a store.
    pub operand: Signal<Out, Bits<32>>,
    /// For the program counter, or `lui`: of a B-type, J-type or U-type word.
    pub offset: Signal<Out, Bits<32>>,
    opcode: Signal<Local, Bits<7>>,
    funct7: Signal<Local, Bits<7>>,
    sign: Signal<Local, Bits<32>>,
    /// `funct7` is that of `sub` or `sra`.
    has_second_form: Signal<Local, Bit>,
    multiplies: Constant<Bit>,
    origin: Origin,
}

impl Decoder {
    pub fn new(multiplies: bool) -> Self {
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
            is_fence: Signal::default(),
            is_csr: Signal::default(),
            is_ecall: Signal::default(),
            is_ebreak: Signal::default(),
            is_mret: Signal::default(),
            is_wfi: Signal::default(),
            funct3: Signal::default(),
            operand: Signal::default(),
            offset: Signal::default(),
            opcode: Signal::default(),
            funct7: Signal::default(),
            sign: Signal::default(),
            has_second_form: Signal::default(),
            multiplies: Constant::new(multiplies),
            origin: Origin::of::<Self>("Classifies an instruction and gathers its immediate."),
        }
    }
}

impl Logic for Decoder {
    #[hdl_gen]
    fn update(&mut self) {
        self.opcode.next = self.word.val().get_bits::<7>(0);
        self.funct3.next = self.word.val().get_bits::<3>(12);
        self.funct7.next = self.word.val().get_bits::<7>(25);
        self.has_second_form.next = self.funct7.val() == 0x20;

        self.is_lui.next = self.opcode.val() == 0x37;
        self.is_auipc.next = self.opcode.val() == 0x17;
        self.is_jal.next = self.opcode.val() == 0x6f;
        self.is_jalr.next = self.opcode.val() == 0x67 && self.funct3.val() == 0;
        self.is_branch.next = self.opcode.val() == 0x63 && (self.funct3.val() & 6) != 2;
        self.is_load.next =
            self.opcode.val() == 0x03 && self.funct3.val() != 3 && (self.funct3.val() & 6) != 6;
        self.is_store.next =
            self.opcode.val() == 0x23 && self.funct3.val() != 3 && !self.funct3.val().get_bit(2);
        self.is_immediate.next = self.opcode.val() == 0x13
            && ((self.funct3.val() & 3) != 1
                || self.funct7.val() == 0
                || (self.has_second_form.val() && self.funct3.val() == 5));
        self.is_register.next = self.opcode.val() == 0x33
            && (self.funct7.val() == 0
                || (self.has_second_form.val()
                    && (self.funct3.val() == 0 || self.funct3.val() == 5)));
        self.is_multiply.next =
            self.opcode.val() == 0x33 && self.funct7.val() == 1 && self.multiplies.val();
        self.is_fence.next = self.opcode.val() == 0x0f && (self.funct3.val() & 6) == 0;
        self.is_csr.next = self.opcode.val() == 0x73 && (self.funct3.val() & 3) != 0;
        self.is_ecall.next = self.word.val() == 0x0000_0073;
        self.is_ebreak.next = self.word.val() == 0x0010_0073;
        self.is_mret.next = self.word.val() == 0x3020_0073;
        self.is_wfi.next = self.word.val() == 0x1050_0073;

        self.sign.next = 0.into();
        if self.word.val().get_bit(31) {
            self.sign.next = 0xffff_ffff_u64.into();
        }
        self.operand.next = (self.sign.val() << 12) | (self.word.val() >> 20);
        if self.opcode.val().get_bits::<2>(5) == 1 {
            self.operand.next = (self.sign.val() << 12)
                | ((self.word.val() >> 20) & 0xfe0)
                | ((self.word.val() >> 7) & 0x1f);
        }
        if self.opcode.val().get_bit(3) {
            self.offset.next = (self.sign.val() << 20)
                | (self.word.val() & 0xf_f000)
                | ((self.word.val() >> 9) & 0x800)
                | ((self.word.val() >> 20) & 0x7fe);
        } else if self.opcode.val().get_bit(4) {
            self.offset.next = self.word.val() & 0xffff_f000_u64;
        } else {
            self.offset.next = (self.sign.val() << 12)
                | ((self.word.val() << 4) & 0x800)
                | ((self.word.val() >> 20) & 0x7e0)
                | ((self.word.val() >> 7) & 0x1e);
        }
    }
}
