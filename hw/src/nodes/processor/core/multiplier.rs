//! Multiplies with one 16-bit multiplier, a partial product a cycle, and divides a bit a cycle.
//! The operands must hold still while `run` is high.

use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Multiplier {
    pub clock: Signal<In, ClockReset>,
    /// High until the operation is done.
    pub run: Signal<In, Bit>,
    /// An instruction's `funct3`.
    pub operation: Signal<In, Bits<3>>,
    /// The first factor, or the dividend.
    pub a: Signal<In, Bits<32>>,
    /// The second factor, or the divisor.
    pub b: Signal<In, Bits<32>>,
    /// This is the operation's last cycle.
    pub is_done: Signal<Out, Bit>,
    /// Valid only while `is_done`.
    pub result: Signal<Out, Bits<32>>,
    step: Register<Bits<6>>,
    /// The halves of the product, or the remainder and the quotient.
    high: Register<Bits<32>>,
    low: Register<Bits<32>>,
    a_is_negative: Signal<Local, Bit>,
    b_is_negative: Signal<Local, Bit>,
    a_half: Signal<Local, Bits<16>>,
    b_half: Signal<Local, Bits<16>>,
    partial: Signal<Local, Bits<32>>,
    divides: Signal<Local, Bit>,
    /// One adder makes every change to `high`: `base` plus or minus `change`.
    base: Signal<Local, Bits<32>>,
    change: Signal<Local, Bits<32>>,
    subtracts: Signal<Local, Bit>,
    total: Signal<Local, Bits<32>>,
    /// The divisor goes into the remainder.
    fits: Signal<Local, Bit>,
    negates: Signal<Local, Bit>,
    magnitude: Signal<Local, Bits<32>>,
    origin: Origin,
}

impl Default for Multiplier {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            run: Signal::default(),
            operation: Signal::default(),
            a: Signal::default(),
            b: Signal::default(),
            is_done: Signal::default(),
            result: Signal::default(),
            step: Register::default(),
            high: Register::default(),
            low: Register::default(),
            a_is_negative: Signal::default(),
            b_is_negative: Signal::default(),
            a_half: Signal::default(),
            b_half: Signal::default(),
            partial: Signal::default(),
            divides: Signal::default(),
            base: Signal::default(),
            change: Signal::default(),
            subtracts: Signal::default(),
            total: Signal::default(),
            fits: Signal::default(),
            negates: Signal::default(),
            magnitude: Signal::default(),
            origin: Origin::documented::<Self>(
                "Multiplies by 16-bit parts, and divides bit by bit.",
            ),
        }
    }
}

impl Logic for Multiplier {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, high, low);
        self.a_half.next = self.a.val().get_bits::<16>(0);
        if self.step.q.val().get_bit(0) {
            self.a_half.next = self.a.val().get_bits::<16>(16);
        }
        self.b_half.next = self.b.val().get_bits::<16>(0);
        if self.step.q.val().get_bit(1) {
            self.b_half.next = self.b.val().get_bits::<16>(16);
        }
        self.partial.next = self.low.q.val() >> 16;
        if self.step.q.val().get_bits::<2>(0) == 0 {
            self.partial.next = 0.into();
        } else if self.step.q.val().get_bits::<2>(0) == 3 {
            self.partial.next = self.high.q.val();
        }
        self.partial.next = self.partial.val() + (self.a_half.val() * self.b_half.val());

        self.a_is_negative.next = self.a.val().get_bit(31)
            && (self.operation.val() == 0b001 || (self.operation.val() & 0b001) == 0b000);
        self.b_is_negative.next = self.b.val().get_bit(31)
            && (self.operation.val() == 0b001 || (self.operation.val() & 0b101) == 0b100);

        self.divides.next = self.operation.val().get_bit(2);
        self.base.next = self.high.q.val();
        self.change.next = self.b.val();
        self.subtracts.next = true;
        if self.divides.val() {
            self.base.next = (self.high.q.val() << 1) | (self.low.q.val() >> 31);
            self.subtracts.next = !self.b_is_negative.val();
        } else if !self.step.q.val().get_bit(2) {
            self.change.next = self.partial.val() >> 16;
            self.subtracts.next = false;
        } else if self.step.q.val().get_bit(0) {
            self.change.next = self.a.val();
        }
        if self.subtracts.val() {
            self.change.next = !self.change.val();
        }
        self.total.next = self.base.val()
            + self.change.val()
            + bits::<32>(0).replace_bit(0, self.subtracts.val());
        // This is the adder's carry.
        self.fits.next = self.base.val().get_bit(31);
        if self.base.val().get_bit(31) != self.change.val().get_bit(31) {
            self.fits.next = !self.total.val().get_bit(31);
        }

        self.negates.next = false;
        self.magnitude.next = self.high.q.val();
        if self.divides.val() {
            self.is_done.next = self.step.q.val() == 33;
            self.negates.next = self.a_is_negative.val();
            if self.step.q.val() == 0 {
                // The gates that give the result its sign also take the dividend's away.
                self.magnitude.next = self.a.val();
            } else if !self.operation.val().get_bit(1) {
                self.magnitude.next = self.low.q.val();
                self.negates.next =
                    self.a_is_negative.val() != self.b_is_negative.val() && self.b.val().any();
            }
        } else if self.operation.val() == 0b000 {
            self.is_done.next = self.step.q.val() == 3;
            self.magnitude.next = self.low.q.val();
        } else if self.operation.val() == 0b011 {
            self.is_done.next = self.step.q.val() == 4;
        } else {
            self.is_done.next = self.step.q.val() == 6;
        }
        self.result.next = self.magnitude.val();
        if self.negates.val() {
            self.result.next = !self.magnitude.val();
        }
        self.result.next = self.result.val() + bits::<32>(0).replace_bit(0, self.negates.val());

        self.step.d.next = 0.into();
        if self.run.val() && !self.is_done.val() {
            self.step.d.next = self.step.q.val() + 1;
            if !self.divides.val() {
                if self.step.q.val() == 0 {
                    self.low.d.next = self.partial.val();
                    self.high.d.next = 0.into();
                } else if self.step.q.val() < 3 {
                    self.low.d.next = (self.partial.val() << 16) | (self.low.q.val() & 0xffff);
                    self.high.d.next = self.total.val();
                } else if self.step.q.val() == 3 {
                    self.high.d.next = self.partial.val();
                } else if (self.step.q.val() == 4 && self.a_is_negative.val())
                    || (self.step.q.val() == 5 && self.b_is_negative.val())
                {
                    // A negative factor, read as unsigned, is too great by 2 to the 32.
                    self.high.d.next = self.total.val();
                }
            } else if self.step.q.val() == 0 {
                self.high.d.next = 0.into();
                self.low.d.next = self.result.val();
            } else if self.fits.val() {
                self.high.d.next = self.total.val();
                self.low.d.next = (self.low.q.val() << 1) | 1;
            } else {
                self.high.d.next = self.base.val();
                self.low.d.next = self.low.q.val() << 1;
            }
        }
    }
}
