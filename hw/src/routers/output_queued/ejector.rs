//! Turns the packets that have arrived into AXI4-Stream words, without header or padding.
//!
//! All outputs are registers. While the processor holds `tready` low, the packet waits in the
//! input buffer that it came through.

use super::interfaces::FeedReader;
use super::layout::Layout;
use crate::cells::StreamOut;
use crate::cells::counter;
use crate::packet::TAG_BITS;
use ocube_netlist::prelude::*;

/// The part of the packet that arrives next.
#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Reading {
    Route,
    Label,
    Payload,
    Padding,
}

#[derive(LogicBlock, Documented)]
pub struct Ejector {
    pub clock: Signal<In, ClockReset>,
    /// Packets from the switch.
    pub feed: FeedReader,
    /// AXI4-Stream out of the network.
    pub m_axis: StreamOut,
    state: Register<Reading>,
    source: Register<Bits<16>>,
    number_and_tag: Register<Bits<24>>,
    /// Payload words after the next one.
    remaining: Register<Bits<7>>,
    ends_message: Register<Bit>,
    data: Register<Bits<32>>,
    valid: Register<Bit>,
    last: Register<Bit>,
    origin: Origin,
}

impl Ejector {
    pub fn new(layout: &Layout) -> Self {
        let sizes = &layout.sizes;
        Self {
            clock: Signal::default(),
            feed: FeedReader::default(),
            m_axis: StreamOut::default(),
            state: Register::default(),
            source: counter(layout.fabric.nodes() - 1),
            number_and_tag: Register::narrow(layout.number_bits() + TAG_BITS, 0),
            remaining: counter(sizes.payload_words() - 1),
            ends_message: Register::default(),
            data: Register::default(),
            valid: Register::default(),
            last: Register::default(),
            origin: Origin::documented::<Self>(
                "Strips the header and padding from arriving packets and offers the rest on
                 AXI4-Stream.",
            ),
        }
    }
}

impl Logic for Ejector {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            state,
            source,
            number_and_tag,
            remaining,
            ends_message,
            data,
            valid,
            last
        );
        self.m_axis.tdata.next = self.data.q.val();
        self.m_axis.tvalid.next = self.valid.q.val();
        self.m_axis.tlast.next = self.last.q.val();
        self.m_axis.tid.next = self.source.q.val();
        self.m_axis.tuser.next = self.number_and_tag.q.val();

        self.feed.room.next = true;
        self.feed.ready.next = !self.valid.q.val() || self.m_axis.tready.val();
        if self.m_axis.tready.val() {
            self.valid.d.next = false;
        }
        if self.feed.write.val() {
            match self.state.q.val() {
                Reading::Route => {
                    self.source.d.next = self.feed.word.val().get_bits::<16>(16);
                    self.state.d.next = Reading::Label;
                }
                Reading::Label => {
                    self.number_and_tag.d.next = self.feed.word.val().get_bits::<24>(0);
                    self.remaining.d.next = self.feed.word.val().get_bits::<7>(24);
                    self.ends_message.d.next = self.feed.word.val().get_bit(31);
                    self.state.d.next = Reading::Payload;
                }
                Reading::Payload => {
                    self.data.d.next = self.feed.word.val();
                    self.valid.d.next = true;
                    self.last.d.next = self.ends_message.q.val() && self.remaining.q.val() == 0;
                    self.remaining.d.next = self.remaining.q.val() - 1;
                    if self.remaining.q.val() == 0 {
                        self.state.d.next = Reading::Padding;
                    }
                }
                Reading::Padding => {}
            }
            if self.feed.last.val() {
                self.state.d.next = Reading::Route;
            }
        }
    }
}
