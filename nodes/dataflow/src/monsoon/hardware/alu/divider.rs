//! Restoring division, a bit a cycle.

use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Divider {
    pub clock: Signal<In, ClockReset>,
    /// A division is wanted. The operands stay as they are until `finish`.
    pub run: Signal<In, Bit>,
    /// The results are taken at this edge.
    pub finish: Signal<In, Bit>,
    /// The dividend's upper word, which is less than the divisor.
    pub upper: Signal<In, Bits<32>>,
    /// Its lower word.
    pub lower: Signal<In, Bits<32>>,
    /// At most 2 to the power 31.
    pub divisor: Signal<In, Bits<32>>,
    /// The results are ready, 33 cycles after `run` has risen.
    pub is_done: Signal<Out, Bit>,
    /// Rounded down.
    pub quotient: Signal<Out, Bits<32>>,
    /// What is left.
    pub remainder: Signal<Out, Bits<32>>,
    step: Register<Bits<6>>,
    rest: Register<Bits<32>>,
    /// The dividend's bits leave at the top, as the quotient's enter at the bottom.
    digits: Register<Bits<32>>,
    trial: Signal<Local, Bits<32>>,
    origin: Origin,
}

impl Default for Divider {
    fn default() -> Self {
        construct! {
            origin: Origin::documented::<Self>("Divides magnitudes or significands, a bit a cycle."),
            ..clock, run, finish, upper, lower, divisor, is_done, quotient, remainder, step, rest, digits, trial,
        }
    }
}

impl Logic for Divider {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, step, rest, digits);
        self.is_done.next = self.step.q.val() == 33;
        self.quotient.next = self.digits.q.val();
        self.remainder.next = self.rest.q.val();
        self.trial.next = (self.rest.q.val() << 1) | (self.digits.q.val() >> 31);
        if self.finish.val() {
            self.step.d.next = 0.into();
        } else if self.run.val() && !self.is_done.val() {
            self.step.d.next = self.step.q.val() + 1;
            if !self.step.q.val().any() {
                self.rest.d.next = self.upper.val();
                self.digits.d.next = self.lower.val();
            } else if self.trial.val() >= self.divisor.val() {
                self.rest.d.next = self.trial.val() - self.divisor.val();
                self.digits.d.next = (self.digits.q.val() << 1) | 1;
            } else {
                self.rest.d.next = self.trial.val();
                self.digits.d.next = self.digits.q.val() << 1;
            }
        }
    }
}
