//! Cuts a burst's data into messages of one packet, and says where each belongs.

use crate::cells::{constant, counter};
use crate::nodes::axi::layout::Layout;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Cutter {
    pub clock: Signal<In, ClockReset>,
    /// The receiver's slot for this burst.
    pub slot: Signal<In, Bits<4>>,
    /// The present transfer ends the burst.
    pub ends_burst: Signal<In, Bit>,
    /// It ends its message, even if that has room for more.
    pub breaks: Signal<In, Bit>,
    /// It is taken at this edge.
    pub advance: Signal<In, Bit>,
    /// Which transfer of the burst it is.
    pub offset: Signal<Out, Bits<16>>,
    /// The tag, but for its code, of a message that begins with it.
    pub place: Signal<Out, Bits<16>>,
    /// It ends its message.
    pub last: Signal<Out, Bit>,
    in_burst: Register<Bits<16>>,
    in_message: Register<Bits<8>>,
    last_in_message: Constant<Bits<8>>,
    granule_shift: Constant<Bits<3>>,
    slot_bits: Constant<Bits<3>>,
    origin: Origin,
}

impl Cutter {
    pub fn new(layout: &Layout) -> Self {
        Self {
            clock: Signal::default(),
            slot: Signal::default(),
            ends_burst: Signal::default(),
            breaks: Signal::default(),
            advance: Signal::default(),
            offset: Signal::default(),
            place: Signal::default(),
            last: Signal::default(),
            in_burst: counter(layout.burst_transfers() - 1),
            in_message: counter(layout.message_transfers() - 1),
            last_in_message: constant(layout.message_transfers() - 1),
            granule_shift: constant(layout.granule_shift()),
            slot_bits: constant(layout.slot_bits()),
            origin: Origin::documented::<Self>("Cuts a burst's data into messages of one packet."),
        }
    }
}

impl Logic for Cutter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, in_burst, in_message);
        self.offset.next = self.in_burst.q.val();
        self.place.next = ((self.in_burst.q.val() >> self.granule_shift.val())
            << self.slot_bits.val())
            | bit_cast::<16, 4>(self.slot.val());
        self.last.next = self.ends_burst.val()
            || self.breaks.val()
            || self.in_message.q.val() == self.last_in_message.val();
        if self.advance.val() {
            self.in_burst.d.next = self.in_burst.q.val() + 1;
            self.in_message.d.next = self.in_message.q.val() + 1;
            if self.last.val() {
                self.in_message.d.next = 0.into();
            }
            if self.ends_burst.val() {
                self.in_burst.d.next = 0.into();
            }
        }
    }
}
