//! Takes the requests of class 0, and drives a subordinate's AR, AW and W channels.
//!
//! Write data must follow the order of their addresses, so a write that brings its data waits until
//! those of every pulled write have passed.

use super::issuer::Issuer;
use super::unpacker::Unpacker;
use crate::cells::{StreamReceiver, constant, repeated, signals};
use crate::nodes::axi::cells::{Inbox, Queue};
use crate::nodes::axi::channels::{AddressOut, ArrivalIn, AskerOut, MessageOut, WriteOut};
use crate::nodes::axi::format::{GRANT, PLACE_BITS};
use crate::nodes::axi::layout::Layout;
use crate::packet::{TAG_BITS, WORD_BITS};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Dispatcher {
    pub clock: Signal<In, ClockReset>,
    /// Requests from the network.
    pub rx: StreamReceiver,
    /// The transfer's words after its first.
    pub upper: Vec<Signal<In, Bits<32>>>,
    /// The data of pulled writes, from class 1.
    pub pulled: ArrivalIn,
    /// A word of that.
    pub pulled_words: Vec<Signal<In, Bits<32>>>,
    /// Grants, for class 1.
    pub grant: MessageOut,
    /// The subordinate's read addresses.
    pub ar: AddressOut,
    /// Its write addresses.
    pub aw: AddressOut,
    /// Its write data.
    pub w: WriteOut,
    /// A word of the beat.
    pub w_data: Vec<Signal<Out, Bits<32>>>,
    /// That word's strobes.
    pub w_strb: Vec<Signal<Out, Bits<4>>>,
    /// Whose read is the oldest.
    pub reader: AskerOut,
    /// Whose write is the oldest.
    pub writer: AskerOut,
    /// An entry is `tlast`, the source, the tag and the words.
    requests: Queue,
    reads: Issuer,
    writes: Issuer,
    unpacker: Unpacker,
    /// It has these two if any write can be pulled.
    inbox_: Vec<Inbox>,
    grants_: Vec<Queue>,
    /// The oldest transfer is data that follow their header.
    in_data: Register<Bit>,
    source: Signal<Local, Bits<16>>,
    tag: Signal<Local, Bits<16>>,
    is_last: Signal<Local, Bit>,
    granted_slot: Signal<Local, Bits<4>>,
    extent: Signal<Local, Bits<16>>,
    part_shift: Constant<Bits<3>>,
    last_part: Constant<Bits<16>>,
    #[radix(16)]
    grant_code: Constant<Bits<16>>,
    origin: Origin,
}

impl Dispatcher {
    pub fn new(layout: &Layout) -> Self {
        let pulls = usize::from(layout.pulls_writes());
        let widths = [
            vec![1, layout.node_bits(), TAG_BITS],
            vec![WORD_BITS; layout.lanes],
        ];
        Self {
            clock: Signal::default(),
            rx: StreamReceiver::default(),
            pulled: ArrivalIn::default(),
            grant: MessageOut::default(),
            ar: AddressOut::default(),
            aw: AddressOut::default(),
            w: WriteOut::default(),
            reader: AskerOut::default(),
            writer: AskerOut::default(),
            in_data: Register::default(),
            source: Signal::default(),
            tag: Signal::default(),
            is_last: Signal::default(),
            granted_slot: Signal::default(),
            extent: Signal::default(),
            upper: signals(layout.lanes - 1),
            pulled_words: signals(layout.lanes),
            w_data: signals(layout.beat_words()),
            w_strb: signals(layout.beat_words()),
            requests: Queue::new(2, &widths.concat()),
            reads: Issuer::new(layout),
            writes: Issuer::new(layout),
            unpacker: Unpacker::new(layout),
            inbox_: repeated(pulls, || Inbox::new(layout, layout.burst_transfers())),
            grants_: repeated(pulls, || {
                Queue::new(1, &[layout.node_bits(), layout.slot_bits()])
            }),
            part_shift: constant(layout.parts.ilog2()),
            last_part: constant(layout.parts - 1),
            grant_code: constant(GRANT << PLACE_BITS),
            origin: Origin::documented::<Self>(
                "Turns requests into a subordinate's reads and writes.",
            ),
        }
    }
}

impl Logic for Dispatcher {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, in_data);
        clock!(self, clock, requests, reads, writes, unpacker);
        AddressOut::link(&mut self.ar, &mut self.reads.address);
        AddressOut::link(&mut self.aw, &mut self.writes.address);
        AskerOut::link(&mut self.reader, &mut self.reads.asker);
        AskerOut::link(&mut self.writer, &mut self.writes.asker);
        WriteOut::link(&mut self.w, &mut self.unpacker.w);
        for i in 0..self.w_data.len() {
            self.w_data[i].next = self.unpacker.w_data[i].val();
            self.w_strb[i].next = self.unpacker.w_strb[i].val();
        }

        self.rx.tready.next = self.requests.has_room.val();
        self.requests.offer.next = self.rx.tvalid.val();
        self.requests.entry[0].next = bits::<32>(0).replace_bit(0, self.rx.tlast.val());
        self.requests.entry[1].next = bit_cast::<32, 16>(self.rx.tid.val());
        self.requests.entry[2].next = bit_cast::<32, 24>(self.rx.tuser.val());
        self.requests.entry[3].next = self.rx.tdata.val();
        for i in 0..self.upper.len() {
            self.requests.entry[i + 4].next = self.upper[i].val();
        }
        self.is_last.next = self.requests.head[0].val().get_bit(0);
        self.source.next = self.requests.head[1].val().get_bits::<16>(0);
        self.tag.next = self.requests.head[2].val().get_bits::<16>(0);

        self.reads.offer.next = self.requests.valid.val() && !self.tag.val().get_bit(14);
        self.reads.source.next = self.source.val();
        self.reads.tag.next = self.tag.val();
        self.reads.may_begin.next = true;
        self.writes.offer.next =
            self.requests.valid.val() && self.tag.val().get_bit(14) && !self.in_data.q.val();
        self.writes.source.next = self.source.val();
        self.writes.tag.next = self.tag.val();
        self.writes.may_begin.next = true;
        self.unpacker.offer.next = self.requests.valid.val() && self.in_data.q.val();
        self.unpacker.last.next = self.is_last.val();
        for i in 0..self.pulled_words.len() {
            self.reads.words[i].next = self.requests.head[i + 3].val();
            self.writes.words[i].next = self.requests.head[i + 3].val();
            self.unpacker.words[i].next = self.requests.head[i + 3].val();
        }
        self.requests.pop.next = self.reads.takes.val() || self.writes.takes.val();
        if self.writes.ends.val() || (self.in_data.q.val() && self.unpacker.takes.val()) {
            self.requests.pop.next = true;
            self.in_data.d.next = !self.is_last.val();
        }

        self.extent.next = (bit_cast::<16, 8>(self.tag.val().get_bits::<8>(0))
            << self.part_shift.val())
            | self.last_part.val();
        self.granted_slot.next = 0.into();
        self.grant.valid.next = false;
        self.grant.last.next = true;
        self.grant.node.next = 0.into();
        self.grant.tag.next = self.grant_code.val();
        for p in 0..self.inbox_.len() {
            self.inbox_[p].clock.next = self.clock.val();
            self.inbox_[p].extent.next = self.extent.val() + (self.extent.val() >> 3) + 1;
            self.inbox_[p].is_void.next = false;
            self.inbox_[p].reserve.next = self.writes.begins.val() && self.tag.val().get_bit(15);
            self.inbox_[p].arrival.valid.next = self.pulled.valid.val();
            self.inbox_[p].arrival.slot.next = self.pulled.slot.val();
            self.inbox_[p].arrival.offset.next = self.pulled.offset.val();
            self.inbox_[p].arrival.resp.next = self.pulled.resp.val();
            self.inbox_[p].pop.next = self.unpacker.takes.val() && !self.in_data.q.val();
            self.writes.may_begin.next = self.inbox_[p].is_empty.val();
            if self.tag.val().get_bit(15) {
                self.writes.may_begin.next =
                    self.inbox_[p].can_reserve.val() && self.grants_[p].has_room.val();
            }
            if !self.in_data.q.val() {
                self.unpacker.offer.next = self.inbox_[p].valid.val();
                self.unpacker.last.next = self.inbox_[p].last.val();
            }
            for i in 0..self.pulled_words.len() {
                self.inbox_[p].arriving[i].next = self.pulled_words[i].val();
                if !self.in_data.q.val() {
                    self.unpacker.words[i].next = self.inbox_[p].words[i].val();
                }
            }

            self.granted_slot.next = self.inbox_[p].slot.val();
            self.grants_[p].clock.next = self.clock.val();
            self.grants_[p].offer.next = self.inbox_[p].reserve.val();
            self.grants_[p].entry[0].next = bit_cast::<32, 16>(self.source.val());
            self.grants_[p].entry[1].next = bit_cast::<32, 4>(self.granted_slot.val());
            self.grants_[p].pop.next = self.grant.ready.val();
            self.grant.valid.next = self.grants_[p].valid.val();
            self.grant.node.next = self.grants_[p].head[0].val().get_bits::<16>(0);
            self.grant.tag.next =
                self.grant_code.val() | self.grants_[p].head[1].val().get_bits::<16>(0);
        }
    }
}
