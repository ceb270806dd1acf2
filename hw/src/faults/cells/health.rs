//! Decides whether a link is up or down, and keeps the receiver in step with the cells.
//!
//! Within a chip, the first cell comes a known time after reset. Across a cable the receiver slips a
//! phit after each bad cell until the first good one, and may search for ever.

use super::format::CellFormat;
use crate::cells::{constant, counter};
use crate::routing::BAD_CELLS_TO_GO_DOWN;
use ocube_netlist::ir::width_of;
use ocube_netlist::prelude::*;

/// A cable's end begins with this silence, in which the far end must go down and forget its state.
const SILENT_CELLS: u32 = 2 * BAD_CELLS_TO_GO_DOWN;

#[derive(LogicBlock, Documented)]
pub struct Health {
    pub clock: Signal<In, ClockReset>,
    /// The cycles from reset until the first cell.
    pub lag: Signal<In, Bits<8>>,
    /// The line holds a new phit.
    pub has_phit: Signal<In, Bit>,
    /// The receiver is to take it.
    pub step: Signal<Out, Bit>,
    /// A good cell has come.
    pub is_good: Signal<In, Bit>,
    /// A bad one has.
    pub is_bad: Signal<In, Bit>,
    /// This end has sent one.
    pub has_sent: Signal<In, Bit>,
    /// A good cell has come since reset, and the link is not down.
    pub up: Signal<Out, Bit>,
    /// Too many cells in a row were bad. It stays high until reset.
    pub down: Signal<Out, Bit>,
    /// This end must neither send nor listen.
    pub is_off: Signal<Out, Bit>,
    waited: Register<Bits<8>>,
    slips: Register<Bit>,
    silence: Register<Bits<8>>,
    bad_run: Register<Bits<8>>,
    is_up: Register<Bit>,
    is_down: Register<Bit>,
    searches: Constant<Bit>,
    last_bad: Constant<Bits<8>>,
    origin: Origin,
}

impl Health {
    pub fn new(format: &CellFormat) -> Self {
        let silence = format.cable.map_or(0, |_| SILENT_CELLS);
        Self {
            clock: Signal::default(),
            lag: Signal::default(),
            has_phit: Signal::default(),
            step: Signal::default(),
            is_good: Signal::default(),
            is_bad: Signal::default(),
            has_sent: Signal::default(),
            up: Signal::default(),
            down: Signal::default(),
            is_off: Signal::default(),
            waited: counter(format.longest_delay + 1),
            slips: Register::default(),
            silence: Register::narrow(width_of(silence), silence),
            bad_run: counter(BAD_CELLS_TO_GO_DOWN - 1),
            is_up: Register::default(),
            is_down: Register::default(),
            searches: Constant::new(format.cable.is_some()),
            last_bad: constant(BAD_CELLS_TO_GO_DOWN - 1),
            origin: Origin::documented::<Self>(
                "Whether a link is up or down, and where its cells begin.",
            ),
        }
    }
}

impl Logic for Health {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, waited, slips, silence, bad_run, is_up, is_down);

        self.up.next = self.is_up.q.val();
        self.down.next = self.is_down.q.val();
        self.is_off.next = self.is_down.q.val() || self.silence.q.val().any();
        if self.has_sent.val() && self.silence.q.val().any() {
            self.silence.d.next = self.silence.q.val() - 1;
        }

        if self.searches.val() {
            self.step.next = self.has_phit.val() && !self.slips.q.val();
        } else {
            self.step.next = self.waited.q.val() == self.lag.val();
        }
        if self.waited.q.val() != self.lag.val() {
            self.waited.d.next = self.waited.q.val() + 1;
        }
        if self.has_phit.val() {
            self.slips.d.next = false;
        }

        if self.is_good.val() {
            self.bad_run.d.next = 0.into();
            self.is_up.d.next = !self.is_down.q.val();
        } else if self.is_bad.val() && !self.is_down.q.val() {
            if self.searches.val() && !self.is_up.q.val() {
                self.slips.d.next = true;
            } else if self.bad_run.q.val() == self.last_bad.val() {
                self.is_up.d.next = false;
                self.is_down.d.next = true;
            } else {
                self.bad_run.d.next = self.bad_run.q.val() + 1;
            }
        }
    }
}
