//! Arithmetic, logic, shifts and comparisons, all in one cycle.

use ocube_netlist::prelude::*;

#[derive(LogicBlock)]
pub struct Alu {
    pub a: Signal<In, Bits<32>>,
    pub b: Signal<In, Bits<32>>,
    /// An instruction's `funct3`.
    pub operation: Signal<In, Bits<3>>,
    /// Set for a comparison too.
    pub subtracts: Signal<In, Bit>,
    pub shifts_in_sign: Signal<In, Bit>,
    pub is_unsigned: Signal<In, Bit>,
    pub sum: Signal<Out, Bits<32>>,
    pub is_less: Signal<Out, Bit>,
    pub is_equal: Signal<Out, Bit>,
    pub result: Signal<Out, Bits<32>>,
    distance: Signal<Local, Bits<5>>,
    /// What a right shift brings in, in every bit.
    sign: Signal<Local, Bits<32>>,
    origin: Origin,
}

impl Default for Alu {
    fn default() -> Self {
        Self {
            a: Signal::default(),
            b: Signal::default(),
            operation: Signal::default(),
            subtracts: Signal::default(),
            shifts_in_sign: Signal::default(),
            is_unsigned: Signal::default(),
            sum: Signal::default(),
            is_less: Signal::default(),
            is_equal: Signal::default(),
            result: Signal::default(),
            distance: Signal::default(),
            sign: Signal::default(),
            origin: Origin::of::<Self>("Arithmetic, logic, shifts and comparisons."),
        }
    }
}

impl Logic for Alu {
    #[hdl_gen]
    fn update(&mut self) {
        self.sum.next = self.a.val() + self.b.val();
        if self.subtracts.val() {
            self.sum.next = self.a.val() - self.b.val();
        }
        self.is_equal.next = self.a.val() == self.b.val();
        self.is_less.next = self.sum.val().get_bit(31);
        if self.a.val().get_bit(31) != self.b.val().get_bit(31) {
            self.is_less.next = self.a.val().get_bit(31) != self.is_unsigned.val();
        }

        self.distance.next = self.b.val().get_bits::<5>(0);
        self.sign.next = 0.into();
        if self.shifts_in_sign.val() && self.a.val().get_bit(31) {
            self.sign.next = 0xffff_ffff_u64.into();
        }

        if self.operation.val() == 0 {
            self.result.next = self.sum.val();
        } else if self.operation.val() == 1 {
            self.result.next = self.a.val() << self.distance.val();
        } else if self.operation.val() == 4 {
            self.result.next = self.a.val() ^ self.b.val();
        } else if self.operation.val() == 5 {
            self.result.next =
                ((self.a.val() ^ self.sign.val()) >> self.distance.val()) ^ self.sign.val();
        } else if self.operation.val() == 6 {
            self.result.next = self.a.val() | self.b.val();
        } else if self.operation.val() == 7 {
            self.result.next = self.a.val() & self.b.val();
        } else {
            self.result.next = bits::<32>(0).replace_bit(0, self.is_less.val());
        }
    }
}
