//! Offers one class's flits on AXI4-Stream in the order in which they come, and returns their credits.
//!
//! A flit is offered in the cycle after it comes. While the node holds any up, they queue in a RAM.

use crate::cells::FlitRam;
use crate::cells::{StreamOut, constant, counter, signals};
use crate::packet::WORD_BITS;
use crate::routers::input_queued::header::LABEL;
use crate::routers::input_queued::layout::Layout;
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Ejector {
    pub clock: Signal<In, ClockReset>,
    /// The channel of this class on which a flit comes, if one does.
    pub channel: Signal<In, Bits<32>>,
    /// That flit is a tail.
    pub tail: Signal<In, Bit>,
    /// Its route word.
    pub route: Signal<In, Bits<32>>,
    /// Its label.
    pub label: Signal<In, Bits<32>>,
    /// Its data.
    pub data: Vec<Signal<In, Bits<32>>>,
    /// The channel whose flit the node took at the last edge.
    pub credit: Signal<Out, Bits<32>>,
    /// AXI4-Stream out of the network.
    pub m_axis: StreamOut,
    /// The beat's words after its first.
    pub upper: Vec<Signal<Out, Bits<32>>>,
    /// How many of those are in use.
    pub upper_words: Signal<Out, Bits<4>>,
    /// An entry is a word of marks, the label and the data. The marks are the tail bit, the count
    /// of upper words, and the channel.
    queue: FlitRam,
    offered: Vec<Register<Bits<32>>>,
    entry: Vec<Signal<Local, Bits<32>>>,
    valid: Register<Bit>,
    written: Register<Bits<32>>,
    fetched: Register<Bits<32>>,
    /// The RAM's read register holds the next entry.
    loaded: Register<Bit>,
    freed: Register<Bits<32>>,
    arrives: Signal<Local, Bit>,
    is_vacant: Signal<Local, Bit>,
    is_direct: Signal<Local, Bit>,
    fetches: Signal<Local, Bit>,
    upper_mask: Constant<Bits<32>>,
    #[radix(2)]
    class_mask: Constant<Bits<32>>,
    channel_shift: Constant<Bits<5>>,
    origin: Origin,
}

impl Ejector {
    pub fn new(layout: &Layout) -> Self {
        let (channels, upper) = (layout.virtual_channels() as u32, layout.header.upper_words);
        let address_bits = width_of(channels * layout.router.buffer_flits - 1);
        let mut widths = vec![1 + upper.bits + channels, layout.flit_widths()[LABEL]];
        widths.extend((0..layout.beat_words).map(|_| WORD_BITS));
        let masks = Vec::from_iter(widths.into_iter().map(mask));
        Self {
            clock: Signal::default(),
            channel: Signal::default(),
            tail: Signal::default(),
            route: Signal::default(),
            label: Signal::default(),
            credit: Signal::default(),
            m_axis: StreamOut::default(),
            upper_words: Signal::default(),
            valid: Register::default(),
            loaded: Register::default(),
            arrives: Signal::default(),
            is_vacant: Signal::default(),
            is_direct: Signal::default(),
            fetches: Signal::default(),
            data: signals(layout.beat_words as usize),
            upper: signals(layout.beat_words as usize - 1),
            queue: FlitRam::new(address_bits, &masks),
            offered: masks.iter().copied().map(counter).collect(),
            entry: signals(masks.len()),
            written: Register::narrow(address_bits, 0),
            fetched: Register::narrow(address_bits, 0),
            freed: counter(mask(channels)),
            upper_mask: constant(upper.mask()),
            class_mask: constant(mask(channels)),
            channel_shift: constant(1 + upper.bits),
            origin: Origin::documented::<Self>(
                "Offers arriving flits on AXI4-Stream, and holds those that the node is not ready for.",
            ),
        }
    }
}

impl Logic for Ejector {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, valid, written, fetched, loaded, freed);
        clock!(self, clock, queue);
        self.entry[0].next = (((self.route.val() & self.upper_mask.val()) << 1)
            | (self.channel.val() << self.channel_shift.val()))
        .replace_bit(0, self.tail.val());
        self.entry[1].next = self.label.val();
        for w in 0..self.data.len() {
            self.entry[w + 2].next = self.data[w].val();
        }

        self.arrives.next = (self.channel.val() & self.class_mask.val()).any();
        self.is_vacant.next = !self.valid.q.val() || self.m_axis.tready.val();
        self.is_direct.next = self.arrives.val()
            && self.is_vacant.val()
            && !self.loaded.q.val()
            && self.written.q.val() == self.fetched.q.val();
        self.fetches.next = self.written.q.val() != self.fetched.q.val()
            && (!self.loaded.q.val() || self.is_vacant.val());
        self.queue.write.next = self.arrives.val() && !self.is_direct.val();
        self.queue.write_address.next = self.written.q.val();
        self.queue.read.next = self.fetches.val();
        self.queue.read_address.next = self.fetched.q.val();
        if self.arrives.val() && !self.is_direct.val() {
            self.written.d.next = self.written.q.val() + 1;
        }
        if self.fetches.val() {
            self.fetched.d.next = self.fetched.q.val() + 1;
        }
        self.loaded.d.next = self.fetches.val() || (self.loaded.q.val() && !self.is_vacant.val());
        self.valid.d.next = !self.is_vacant.val() || self.loaded.q.val() || self.is_direct.val();
        for w in 0..self.entry.len() {
            self.queue.write_data[w].next = self.entry[w].val();
            self.offered[w].clock.next = self.clock.val();
            self.offered[w].d.next = self.offered[w].q.val();
            if self.is_direct.val() {
                self.offered[w].d.next = self.entry[w].val();
            } else if self.is_vacant.val() && self.loaded.q.val() {
                self.offered[w].d.next = self.queue.read_data[w].val();
            }
        }

        self.freed.d.next = 0.into();
        if self.valid.q.val() && self.m_axis.tready.val() {
            self.freed.d.next = self.offered[0].q.val() >> self.channel_shift.val();
        }
        self.credit.next = self.freed.q.val();
        self.m_axis.tvalid.next = self.valid.q.val();
        self.m_axis.tlast.next = self.offered[0].q.val().get_bit(0);
        self.m_axis.tid.next = self.offered[1].q.val().get_bits::<16>(16);
        self.m_axis.tuser.next = bit_cast::<24, 16>(self.offered[1].q.val().get_bits::<16>(0));
        self.m_axis.tdata.next = self.offered[2].q.val();
        self.upper_words.next =
            ((self.offered[0].q.val() >> 1) & self.upper_mask.val()).get_bits::<4>(0);
        for w in 0..self.upper.len() {
            self.upper[w].next = self.offered[w + 3].q.val();
        }
    }
}
