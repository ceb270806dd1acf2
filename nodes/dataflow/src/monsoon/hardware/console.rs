//! Prints the program's result, as eight hexadecimal digits and a line feed.

use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Console {
    pub clock: Signal<In, ClockReset>,
    /// Node 0 has the result.
    pub has_result: Signal<In, Bit>,
    /// That result.
    pub result: Signal<In, Bits<32>>,
    /// Some node has failed.
    pub has_failed: Signal<In, Bit>,
    /// The next byte of the result.
    pub data: Signal<Out, Bits<8>>,
    /// `data` holds a byte, which stays until it is taken.
    pub valid: Signal<Out, Bit>,
    /// The byte is taken at this edge, if it is valid.
    pub ready: Signal<In, Bit>,
    /// The result has been printed, or a node has failed.
    pub finished: Signal<Out, Bit>,
    /// Some node has met a fault, or has run out of something.
    pub failed: Signal<Out, Bit>,
    printed: Register<Bits<5>>,
    character: Register<Bits<8>>,
    is_full: Register<Bit>,
    has_finished: Register<Bit>,
    is_failing: Register<Bit>,
    digit: Signal<Local, Bits<8>>,
    origin: Origin,
}

inputs!(Console: clock, has_result, result, has_failed, ready);

impl Default for Console {
    fn default() -> Self {
        construct! {
            origin: Origin::documented::<Self>("Offers the program's result at the top, in hexadecimal."),
            ..clock, has_result, result, has_failed, data, valid, ready, finished, failed, printed, character, is_full,
            has_finished, is_failing, digit,
        }
    }
}

impl Logic for Console {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            printed,
            character,
            is_full,
            has_finished,
            is_failing
        );
        self.data.next = self.character.q.val();
        self.valid.next = self.is_full.q.val();
        self.finished.next = self.has_finished.q.val();
        self.failed.next = self.is_failing.q.val();
        self.is_failing.d.next = self.has_failed.val();
        self.has_finished.d.next =
            self.has_failed.val() || (self.printed.q.val() == 9 && !self.is_full.q.val());

        self.digit.next =
            ((self.result.val() << (self.printed.q.val() << 2)) >> 28).get_bits::<8>(0);
        if self.is_full.q.val() {
            self.is_full.d.next = !self.ready.val();
        } else if self.has_result.val() && self.printed.q.val() < 9 {
            self.is_full.d.next = true;
            self.printed.d.next = self.printed.q.val() + 1;
            if self.printed.q.val() == 8 {
                self.character.d.next = 0x0a.into();
            } else if self.digit.val() < 10 {
                self.character.d.next = self.digit.val() + 0x30;
            } else {
                self.character.d.next = self.digit.val() + 0x57;
            }
        }
    }
}
