//! A serial transmitter: 8 data bits, no parity and one stop bit.

use crate::cells::{constant, counter};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Uart {
    pub clock: Signal<In, ClockReset>,
    /// The byte to send.
    pub data: Signal<In, Bits<8>>,
    /// `data` holds a byte.
    pub valid: Signal<In, Bit>,
    /// The line is idle, so a valid byte is taken at this edge.
    pub ready: Signal<Out, Bit>,
    /// The serial line, which is high when idle.
    pub tx: Signal<Out, Bit>,
    line: Register<Bit>,
    idle: Register<Bit>,
    /// The bits still to go, lowest first. The highest that is set is the stop bit.
    pending: Register<Bits<9>>,
    /// The cycles left of the bit on the line.
    #[radix(10)]
    remaining: Register<Bits<32>>,
    last_cycle: Constant<Bits<32>>,
    origin: Origin,
}

impl Uart {
    pub fn new(bit_cycles: u32) -> Self {
        Self {
            clock: Signal::default(),
            data: Signal::default(),
            valid: Signal::default(),
            ready: Signal::default(),
            tx: Signal::default(),
            line: Register::new(true),
            idle: Register::new(true),
            pending: Register::default(),
            remaining: counter(bit_cycles - 1),
            last_cycle: constant(bit_cycles - 1),
            origin: Origin::documented::<Self>("Serial transmitter, 8N1."),
        }
    }
}

impl Logic for Uart {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, line, idle, pending, remaining);
        self.ready.next = self.idle.q.val();
        self.tx.next = self.line.q.val();

        self.remaining.d.next = self.last_cycle.val();
        if self.idle.q.val() {
            if self.valid.val() {
                self.idle.d.next = false;
                self.line.d.next = false;
                self.pending.d.next = bit_cast::<9, 8>(self.data.val()).replace_bit(8, true);
            }
        } else if self.remaining.q.val().any() {
            self.remaining.d.next = self.remaining.q.val() - 1;
        } else if self.pending.q.val().any() {
            self.line.d.next = self.pending.q.val().get_bit(0);
            self.pending.d.next = self.pending.q.val() >> 1;
        } else {
            self.idle.d.next = true;
        }
    }
}
