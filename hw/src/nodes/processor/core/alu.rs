//! Arithmetic, logic, shifts and comparisons, all in one cycle and with one adder.

use super::shifter::Shifter;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Alu {
    /// The first operand.
    pub a: Signal<In, Bits<32>>,
    /// The second operand.
    pub b: Signal<In, Bits<32>>,
    /// The instruction's field, which names the operation or the condition.
    pub funct3: Signal<In, Bits<3>>,
    /// The instruction is `sub`, `sra` or `srai`.
    pub is_second_form: Signal<In, Bit>,
    /// `result` is the operation that `funct3` names. It is zero otherwise.
    pub computes: Signal<In, Bit>,
    /// `holds` is the branch condition that `funct3` names.
    pub compares: Signal<In, Bit>,
    /// `a + b`, when the ALU neither computes nor compares.
    pub sum: Signal<Out, Bits<32>>,
    /// The branch condition is met.
    pub holds: Signal<Out, Bit>,
    /// Zero unless `computes`.
    pub result: Signal<Out, Bits<32>>,
    shifter: Shifter,
    sets_if_less: Signal<Local, Bit>,
    subtracts: Signal<Local, Bit>,
    /// `b`, inverted in a subtraction. All else reads this too, so that `b` itself needs no gates.
    operand: Signal<Local, Bits<32>>,
    is_unsigned: Signal<Local, Bit>,
    is_less: Signal<Local, Bit>,
    bitwise: Signal<Local, Bits<32>>,
    origin: Origin,
}

impl Default for Alu {
    fn default() -> Self {
        Self {
            a: Signal::default(),
            b: Signal::default(),
            funct3: Signal::default(),
            is_second_form: Signal::default(),
            computes: Signal::default(),
            compares: Signal::default(),
            sum: Signal::default(),
            holds: Signal::default(),
            result: Signal::default(),
            shifter: Shifter::default(),
            sets_if_less: Signal::default(),
            subtracts: Signal::default(),
            operand: Signal::default(),
            is_unsigned: Signal::default(),
            is_less: Signal::default(),
            bitwise: Signal::default(),
            origin: Origin::documented::<Self>("Arithmetic, logic, shifts and comparisons."),
        }
    }
}

impl Logic for Alu {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        self.sets_if_less.next = self.computes.val() && (self.funct3.val() & 0b110) == 0b010;
        self.subtracts.next = self.compares.val()
            || self.sets_if_less.val()
            || (self.is_second_form.val() && self.funct3.val() == 0b000);
        self.operand.next = self.b.val();
        if self.subtracts.val() {
            self.operand.next = !self.b.val();
        }
        self.sum.next =
            self.a.val() + self.operand.val() + bits::<32>(0).replace_bit(0, self.subtracts.val());

        self.is_unsigned.next = self.funct3.val().get_bit(0);
        if self.compares.val() {
            self.is_unsigned.next = self.funct3.val().get_bit(1);
        }
        self.is_less.next = self.sum.val().get_bit(31);
        if self.a.val().get_bit(31) == self.operand.val().get_bit(31) {
            self.is_less.next = self.a.val().get_bit(31) != self.is_unsigned.val();
        }
        self.holds.next = self.sum.val().any() == self.funct3.val().get_bit(0);
        if self.funct3.val().get_bit(2) {
            self.holds.next = self.is_less.val() != self.funct3.val().get_bit(0);
        }

        self.shifter.word.next = self.a.val();
        self.shifter.distance.next = self.operand.val().get_bits::<5>(0);
        self.shifter.goes_left.next = self.computes.val() && self.funct3.val() == 0b001;
        self.shifter.goes_right.next = self.computes.val() && self.funct3.val() == 0b101;
        self.shifter.brings_in_ones.next = self.is_second_form.val() && self.a.val().get_bit(31);

        self.bitwise.next = 0.into();
        if self.computes.val() && (self.funct3.val() & 0b101) == 0b100 {
            self.bitwise.next = self.a.val() ^ self.operand.val();
        }
        // `or` is `xor` and `and` together.
        if self.computes.val() && (self.funct3.val() & 0b110) == 0b110 {
            self.bitwise.next = self.bitwise.val() | (self.a.val() & self.operand.val());
        }

        self.result.next = self.shifter.shifted.val()
            | self.bitwise.val()
            | bits::<32>(0).replace_bit(0, self.sets_if_less.val() && self.is_less.val());
        if self.computes.val() && self.funct3.val() == 0b000 {
            self.result.next = self.result.val() | self.sum.val();
        }
    }
}
