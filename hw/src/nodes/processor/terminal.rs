//! The end of the console's chain, whose other side is the machine's ports.

use super::printer::ChainIn;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Terminal {
    pub clock: Signal<In, ClockReset>,
    /// The chain, from node 0.
    pub up: ChainIn,
    /// The next byte that a program has printed.
    pub data: Signal<Out, Bits<8>>,
    /// `data` holds a byte, which stays until it is taken.
    pub valid: Signal<Out, Bit>,
    /// The byte is taken at this edge, if it is valid.
    pub ready: Signal<In, Bit>,
    /// Every node has stopped, and every byte has been taken.
    pub finished: Signal<Out, Bit>,
    /// Some node has stopped by a trap, or with a status other than zero.
    pub failed: Signal<Out, Bit>,
    character: Register<Bits<8>>,
    is_full: Register<Bit>,
    has_taken: Register<Bit>,
    has_finished: Register<Bit>,
    has_failed: Register<Bit>,
    origin: Origin,
}

inputs!(Terminal: clock, up, ready);

impl Default for Terminal {
    fn default() -> Self {
        Self {
            clock: Signal::default(),
            up: ChainIn::default(),
            data: Signal::default(),
            valid: Signal::default(),
            ready: Signal::default(),
            finished: Signal::default(),
            failed: Signal::default(),
            character: Register::default(),
            is_full: Register::default(),
            has_taken: Register::default(),
            has_finished: Register::default(),
            has_failed: Register::default(),
            origin: Origin::documented::<Self>("Offers the processors' console bytes at the top."),
        }
    }
}

impl Logic for Terminal {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            character,
            is_full,
            has_taken,
            has_finished,
            has_failed
        );
        self.up.ready.next = self.has_taken.q.val();
        self.data.next = self.character.q.val();
        self.valid.next = self.is_full.q.val();
        self.finished.next = self.has_finished.q.val();
        self.failed.next = self.has_failed.q.val();
        self.has_finished.d.next = !self.up.running.val() && !self.is_full.q.val();
        self.has_failed.d.next = self.up.failed.val();

        self.has_taken.d.next =
            self.up.valid.val() && !self.is_full.q.val() && !self.has_taken.q.val();
        if self.has_taken.d.val() {
            self.character.d.next = self.up.data.val();
            self.is_full.d.next = true;
        } else if self.ready.val() {
            self.is_full.d.next = false;
        }
    }
}
