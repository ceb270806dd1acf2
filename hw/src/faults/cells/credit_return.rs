//! Keeps the credits that the router's input has given, until a new cell takes them.

use super::format::CellFormat;
use crate::cells::{constant, counter, repeated};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct CreditReturn {
    pub clock: Signal<In, ClockReset>,
    /// The channels in which a place has come free.
    pub freed: Signal<In, Bits<32>>,
    /// A new cell takes `fields` at this edge. A replay takes none.
    pub take: Signal<In, Bit>,
    /// As many credits as a cell has room for, where its control word has them.
    pub fields: Signal<Out, Bits<32>>,
    pending: Vec<Register<Bits<16>>>,
    offered: Signal<Local, Bits<16>>,
    left: Signal<Local, Bits<16>>,
    most: Constant<Bits<16>>,
    offset: Vec<Constant<Bits<5>>>,
    origin: Origin,
}

impl CreditReturn {
    pub fn new(format: &CellFormat) -> Self {
        Self {
            clock: Signal::default(),
            freed: Signal::default(),
            take: Signal::default(),
            fields: Signal::default(),
            pending: repeated(format.channels as usize, || counter(format.buffer)),
            offered: Signal::default(),
            left: Signal::default(),
            most: constant(format.most_credits()),
            offset: format.credit_offsets().map(constant).collect(),
            origin: Origin::documented::<Self>("The credits of each channel that wait for a cell."),
        }
    }
}

impl Logic for CreditReturn {
    #[hdl_gen]
    fn update(&mut self) {
        self.fields.next = 0.into();
        for c in 0..self.pending.len() {
            self.offered.next = self.pending[c].q.val();
            if self.pending[c].q.val() > self.most.val() {
                self.offered.next = self.most.val();
            }
            self.fields.next = self.fields.val()
                | (bit_cast::<32, 16>(self.offered.val()) << self.offset[c].val());

            self.left.next = self.pending[c].q.val();
            if self.take.val() {
                self.left.next = self.pending[c].q.val() - self.offered.val();
            }
            self.pending[c].clock.next = self.clock.val();
            self.pending[c].d.next = self.left.val();
            if self.freed.val().get_bit(c) {
                self.pending[c].d.next = self.left.val() + 1;
            }
        }
    }
}
