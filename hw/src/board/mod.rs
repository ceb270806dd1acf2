//! What stands between a machine's console and a board's pins: reset, a UART and LEDs.
//!
//! Nothing resets this block; it relies on its registers' power-on values. It holds the machine in
//! reset at first, and again whenever the UART's receive line falls, so that a key pressed in a
//! terminal runs the machine again.

mod uart;

use crate::cells::constant;
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;
use uart::Uart;

const BAUD: u32 = 115_200;

/// Reset outlasts a character, so that one key gives one run. That is also far longer than an
/// iCE40's block RAMs take to wake.
const RESET_BITS: u32 = 12;

#[derive(LogicBlock, Documented)]
pub struct BoardIo {
    pub clock: Signal<In, ClockReset>,
    /// From the host. A low level resets the machine.
    pub uart_rx: Signal<In, Bit>,
    /// The console's bytes, to the host.
    pub uart_tx: Signal<Out, Bit>,
    /// From bit 0: failed, passed, running, and then a count of the bytes sent.
    pub led: Signal<Out, Bits<8>>,
    /// High at power-on, and for a character's time after `uart_rx` was low.
    pub machine_reset: Signal<Out, Bit>,
    /// The machine's next byte.
    pub console_data: Signal<In, Bits<8>>,
    /// `console_data` holds a byte.
    pub console_valid: Signal<In, Bit>,
    /// The byte is taken at this edge, if it is valid.
    pub console_ready: Signal<Out, Bit>,
    /// The machine has ended, and has no more to print.
    pub console_finished: Signal<In, Bit>,
    /// Its self-test or its program has failed.
    pub console_failed: Signal<In, Bit>,
    uart: Uart,
    /// `uart_rx` has another clock, so it passes through two registers.
    received: Register<Bits<2>>,
    #[radix(10)]
    reset_left: Register<Bits<32>>,
    resetting: Register<Bit>,
    sent: Register<Bits<5>>,
    #[radix(2)]
    lights: Register<Bits<8>>,
    #[radix(2)]
    lit: Signal<Local, Bits<8>>,
    reset_cycles: Constant<Bits<32>>,
    dark: Constant<Bits<8>>,
    origin: Origin,
}
inputs!(
    BoardIo: clock, uart_rx, console_data, console_valid, console_finished, console_failed
);

impl BoardIo {
    /// `leds` is from 1 to 8, and `active_low` says that a low pin lights one.
    pub fn new(clock_hz: u32, leds: u32, active_low: bool) -> Self {
        let bit_cycles = (clock_hz + BAUD / 2) / BAUD;
        let reset_cycles = RESET_BITS * bit_cycles;
        let dark = if active_low { mask(leds) } else { 0 };
        Self {
            clock: Signal::default(),
            uart_rx: Signal::default(),
            uart_tx: Signal::default(),
            led: Signal::default(),
            machine_reset: Signal::default(),
            console_data: Signal::default(),
            console_valid: Signal::default(),
            console_ready: Signal::default(),
            console_finished: Signal::default(),
            console_failed: Signal::default(),
            uart: Uart::new(bit_cycles),
            received: Register::default(),
            reset_left: Register::narrow(width_of(reset_cycles), reset_cycles),
            resetting: Register::new(true),
            sent: Register::default(),
            lights: Register::narrow(leds, dark),
            lit: Signal::default(),
            reset_cycles: constant(reset_cycles),
            dark: constant(dark),
            origin: Origin::documented::<Self>(
                "Resets the machine at power-on and when a byte is received, sends its console
                 at 115,200 baud, and shows on the LEDs that it has failed, has passed or runs.",
            ),
        }
    }
}

impl Logic for BoardIo {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, received, reset_left, resetting, sent, lights);
        clock!(self, clock, uart);
        self.uart.data.next = self.console_data.val();
        self.uart.valid.next = self.console_valid.val();
        self.console_ready.next = self.uart.ready.val();
        self.uart_tx.next = self.uart.tx.val();

        self.received.d.next = (self.received.q.val() << 1).replace_bit(0, self.uart_rx.val());
        if !self.received.q.val().get_bit(1) {
            self.reset_left.d.next = self.reset_cycles.val();
        } else if self.reset_left.q.val().any() {
            self.reset_left.d.next = self.reset_left.q.val() - 1;
        }
        self.resetting.d.next = self.reset_left.q.val().any();
        self.machine_reset.next = self.resetting.q.val();

        if self.console_failed.val() {
            self.lit.next = 1.into();
        } else if self.console_finished.val() {
            self.lit.next = 2.into();
        } else {
            self.lit.next = 4.into();
        }
        if self.console_valid.val() && self.uart.ready.val() {
            self.sent.d.next = self.sent.q.val() + 1;
        }
        self.lights.d.next =
            self.dark.val() ^ (self.lit.val() | (bit_cast::<8, 5>(self.sent.q.val()) << 3));
        self.led.next = self.lights.q.val();
    }
}
