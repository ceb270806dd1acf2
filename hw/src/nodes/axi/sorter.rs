//! Tells the messages of class 1 apart by their tags. It takes a transfer in every cycle.

use super::channels::ArrivalOut;
use super::format::{GRANT, WRITE_DATA, WRITE_RESPONSE};
use super::layout::Layout;
use crate::cells::{constant, counter};
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Sorter {
    pub clock: Signal<In, ClockReset>,
    /// A transfer has come.
    pub valid: Signal<In, Bit>,
    /// It ends its message.
    pub last: Signal<In, Bit>,
    /// The message's tag.
    pub tag: Signal<In, Bits<16>>,
    /// Data for a manager's read.
    pub read_data: ArrivalOut,
    /// Data of a write that this node has pulled.
    pub write_data: ArrivalOut,
    /// A subordinate's bridge has made room for a write.
    pub grant: ArrivalOut,
    /// A write is done.
    pub response: ArrivalOut,
    in_message: Register<Bits<16>>,
    code: Signal<Local, Bits<3>>,
    slot: Signal<Local, Bits<4>>,
    offset: Signal<Local, Bits<16>>,
    write_data_code: Constant<Bits<3>>,
    grant_code: Constant<Bits<3>>,
    response_code: Constant<Bits<3>>,
    slot_mask: Constant<Bits<4>>,
    slot_bits: Constant<Bits<3>>,
    granule_shift: Constant<Bits<3>>,
    #[radix(16)]
    offset_mask: Constant<Bits<16>>,
    origin: Origin,
}

impl Sorter {
    pub fn new(layout: &Layout) -> Self {
        Self {
            clock: Signal::default(),
            valid: Signal::default(),
            last: Signal::default(),
            tag: Signal::default(),
            read_data: ArrivalOut::default(),
            write_data: ArrivalOut::default(),
            grant: ArrivalOut::default(),
            response: ArrivalOut::default(),
            code: Signal::default(),
            slot: Signal::default(),
            offset: Signal::default(),
            in_message: counter(layout.message_transfers() - 1),
            write_data_code: constant(WRITE_DATA),
            grant_code: constant(GRANT),
            response_code: constant(WRITE_RESPONSE),
            slot_mask: constant(mask(layout.slot_bits())),
            slot_bits: constant(layout.slot_bits()),
            granule_shift: constant(layout.granule_shift()),
            offset_mask: constant(mask(width_of(layout.burst_transfers() - 1))),
            origin: Origin::documented::<Self>(
                "Tells read data, write data, grants and responses apart.",
            ),
        }
    }
}

impl Logic for Sorter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, in_message);
        if self.valid.val() {
            self.in_message.d.next = self.in_message.q.val() + 1;
            if self.last.val() {
                self.in_message.d.next = 0.into();
            }
        }
        self.code.next = self.tag.val().get_bits::<3>(13);
        self.slot.next = self.tag.val().get_bits::<4>(0) & self.slot_mask.val();
        self.offset.next = (bit_cast::<16, 13>(self.tag.val().get_bits::<13>(0))
            >> self.slot_bits.val())
            << self.granule_shift.val();
        self.offset.next = (self.offset.val() + self.in_message.q.val()) & self.offset_mask.val();

        self.read_data.valid.next = self.valid.val() && !self.code.val().get_bit(2);
        self.read_data.slot.next = self.slot.val();
        self.read_data.offset.next = self.offset.val();
        self.read_data.resp.next = self.code.val().get_bits::<2>(0);

        self.write_data.valid.next =
            self.valid.val() && self.code.val() == self.write_data_code.val();
        self.write_data.slot.next = self.slot.val();
        self.write_data.offset.next = self.offset.val();
        self.write_data.resp.next = 0.into();

        self.grant.valid.next = self.valid.val() && self.code.val() == self.grant_code.val();
        self.grant.slot.next = self.slot.val();
        self.grant.offset.next = 0.into();
        self.grant.resp.next = 0.into();

        self.response.valid.next = self.valid.val() && self.code.val() == self.response_code.val();
        self.response.slot.next = self.slot.val();
        self.response.offset.next = 0.into();
        self.response.resp.next = self.tag.val().get_bits::<2>(4);
    }
}
