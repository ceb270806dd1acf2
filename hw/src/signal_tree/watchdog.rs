//! Notices that a node's processor has died.
//!
//! `halted` rises one cycle after `kill`. `silent` rises once `timeout` + 1 cycles in a row have had
//! no heartbeat, and halts the processor too, so that one which was only slow cannot come back. A
//! halted processor has no heartbeat. All three outputs stay high until a reset.

use crate::cells::constant;
use ocube_netlist::ir::width_of;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct GcWatchdog {
    pub clock: Signal<In, ClockReset>,
    /// Halts the processor for good.
    pub kill: Signal<In, Bit>,
    /// The processor is alive in this cycle.
    pub heartbeat: Signal<In, Bit>,
    /// The manager says that the survivors are ready. It is ignored until `silent`.
    pub excuse: Signal<In, Bit>,
    /// The processor must stop.
    pub halted: Signal<Out, Bit>,
    /// The processor has missed its heartbeat.
    pub silent: Signal<Out, Bit>,
    /// The tree need not wait for this node any more.
    pub excused: Signal<Out, Bit>,
    is_halted: Register<Bit>,
    is_silent: Register<Bit>,
    is_excused: Register<Bit>,
    #[radix(10)]
    remaining: Register<Bits<32>>,
    timeout: Constant<Bits<32>>,
    origin: Origin,
}

impl GcWatchdog {
    pub fn new(timeout: u32) -> Self {
        Self {
            clock: Signal::default(),
            kill: Signal::default(),
            heartbeat: Signal::default(),
            excuse: Signal::default(),
            halted: Signal::default(),
            silent: Signal::default(),
            excused: Signal::default(),
            is_halted: Register::default(),
            is_silent: Register::default(),
            is_excused: Register::default(),
            remaining: Register::narrow(width_of(timeout), timeout),
            timeout: constant(timeout),
            origin: Origin::documented::<Self>(
                "Halts a processor that is killed or misses its heartbeat, and reports its silence.",
            ),
        }
    }
}

impl Logic for GcWatchdog {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, is_halted, is_silent, is_excused, remaining);
        self.halted.next = self.is_halted.q.val();
        self.silent.next = self.is_silent.q.val();
        self.excused.next = self.is_excused.q.val();

        if self.kill.val() {
            self.is_halted.d.next = true;
        }
        if self.heartbeat.val() && !self.is_halted.q.val() {
            self.remaining.d.next = self.timeout.val();
        } else if self.remaining.q.val().any() {
            self.remaining.d.next = self.remaining.q.val() - 1;
        } else {
            self.is_halted.d.next = true;
            self.is_silent.d.next = true;
        }
        if self.excuse.val() && self.is_silent.q.val() {
            self.is_excused.d.next = true;
        }
    }
}
