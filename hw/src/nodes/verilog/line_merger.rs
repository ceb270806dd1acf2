//! A processor's printer, with two links up the console's tree in place of one.
//!
//! Both links share the printer's `ready`, so `passes_over` tells one of them that it is not meant.

use crate::cells::{constant, signals};
use crate::nodes::processor::printer::Printer;
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct LineMerger {
    pub clock: Signal<In, ClockReset>,
    /// A byte from this node's module.
    pub character: Signal<In, Bits<8>>,
    /// The module offers that byte.
    pub print: Signal<In, Bit>,
    /// The byte is taken at this edge.
    pub has_room: Signal<Out, Bit>,
    /// A line that the module leaves open may be ended for it.
    pub is_resting: Signal<In, Bit>,
    /// A byte of a line from further up the tree.
    pub up_data: Vec<Signal<In, Bits<8>>>,
    /// That link holds a byte.
    pub up_valid: Vec<Signal<In, Bit>>,
    /// High for one cycle once a byte has been copied.
    pub up_ready: Signal<Out, Bit>,
    /// `up_ready` is for the other link.
    pub passes_over: Vec<Signal<Out, Bit>>,
    /// A byte on its way to the root.
    pub down_data: Signal<Out, Bits<8>>,
    /// `down_data` holds a byte, which stays until `down_ready`.
    pub down_valid: Signal<Out, Bit>,
    /// High for one cycle once the byte has been copied.
    pub down_ready: Signal<In, Bit>,
    /// Some bytes have yet to go down.
    pub has_bytes: Signal<Out, Bit>,
    printer: Printer,
    hears_near: Register<Bit>,
    hears_far: Register<Bit>,
    is_in_line: Register<Bit>,
    /// The cycles of rest that are left before an open line is ended.
    grace: Register<Bits<16>>,
    whole_grace: Constant<Bits<16>>,
    origin: Origin,
}

impl LineMerger {
    pub fn new(grace_bits: u32) -> Self {
        Self {
            clock: Signal::default(),
            character: Signal::default(),
            print: Signal::default(),
            has_room: Signal::default(),
            is_resting: Signal::default(),
            up_data: signals(2),
            up_valid: signals(2),
            up_ready: Signal::default(),
            passes_over: signals(2),
            down_data: Signal::default(),
            down_valid: Signal::default(),
            down_ready: Signal::default(),
            has_bytes: Signal::default(),
            printer: Printer::default(),
            hears_near: Register::new(true),
            hears_far: Register::default(),
            is_in_line: Register::default(),
            grace: Register::narrow(grace_bits, 0),
            whole_grace: constant(mask(grace_bits)),
            origin: Origin::documented::<Self>(
                "Merges a node's lines with those from two links of the console's tree.",
            ),
        }
    }
}

impl Logic for LineMerger {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, hears_near, hears_far, is_in_line, grace);
        clock!(self, clock, printer);
        self.down_data.next = self.printer.down.data.val();
        self.down_valid.next = self.printer.down.valid.val();
        self.printer.down.ready.next = self.down_ready.val();
        self.has_bytes.next = self.printer.down.running.val();
        self.printer.up.running.next = false;
        self.printer.up.failed.next = false;
        self.printer.has_failed.next = false;

        self.has_room.next = !self.printer.is_busy.val();
        self.printer.print.next = self.print.val() && !self.printer.is_busy.val();
        self.printer.character.next = self.character.val();
        self.printer.is_stopped.next = !self.print.val() && !self.grace.q.val().any();
        if self.printer.print.val() {
            self.grace.d.next = self.whole_grace.val();
            if self.character.val() == 0x0a {
                self.grace.d.next = 0.into();
            }
        } else if self.is_resting.val() && self.grace.q.val().any() {
            self.grace.d.next = self.grace.q.val() - 1;
        }

        self.up_ready.next = self.printer.up.ready.val();
        self.passes_over[0].next = self.hears_far.q.val();
        self.passes_over[1].next = self.hears_near.q.val();
        self.printer.up.data.next = self.up_data[0].val();
        self.printer.up.valid.next = self.up_valid[0].val();
        if self.hears_far.q.val() {
            self.printer.up.data.next = self.up_data[1].val();
            self.printer.up.valid.next = self.up_valid[1].val();
        }
        if self.printer.up.ready.val() {
            self.is_in_line.d.next = self.printer.up.data.val() != 0x0a;
        } else if !self.is_in_line.q.val()
            && !self.printer.up.valid.val()
            && (self.up_valid[0].val() || self.up_valid[1].val())
        {
            self.hears_near.d.next = self.hears_far.q.val();
            self.hears_far.d.next = self.hears_near.q.val();
        }
    }
}
