//! A manager's AW, W and B channels. A write is sent only once all its data are in the buffer.
//!
//! Only one write at a time waits for a grant. With two, managers could each hold room at one
//! subordinate for data that are stuck behind a write to the other.

use super::requester::Requester;
use super::write_buffer::WriteBuffer;
use crate::cells::{constant, counter, signals};
use crate::nodes::axi::cells::{Cutter, Queue};
use crate::nodes::axi::channels::{AddressIn, ArrivalIn, MessageOut, ResponseOut, WriteIn};
use crate::nodes::axi::format::{PLACE_BITS, WRITE_DATA};
use crate::nodes::axi::layout::Layout;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Writer {
    pub clock: Signal<In, ClockReset>,
    /// The manager's write addresses.
    pub aw: AddressIn,
    /// Its write data.
    pub w: WriteIn,
    /// A word of the beat.
    pub w_data: Vec<Signal<In, Bits<32>>>,
    /// That word's strobes.
    pub w_strb: Vec<Signal<In, Bits<4>>>,
    /// Its write responses.
    pub b: ResponseOut,
    /// Requests for class 0.
    pub request: MessageOut,
    /// A word of the request's transfer.
    pub request_words: Vec<Signal<Out, Bits<32>>>,
    /// The data of pulled writes, for class 1.
    pub pulled: MessageOut,
    /// A word of that.
    pub pulled_words: Vec<Signal<Out, Bits<32>>>,
    /// The write that waits for a grant has got it.
    pub grant: ArrivalIn,
    /// A subordinate has answered a write.
    pub response: ArrivalIn,
    requester: Requester,
    buffer: WriteBuffer,
    cutter: Cutter,
    responses: Queue,
    /// A write's header has left, and its data have yet to start.
    waiting: Register<Bit>,
    granted: Register<Bit>,
    waiting_node: Register<Bits<16>>,
    waiting_slot: Register<Bits<4>>,
    waiting_extent: Register<Bits<16>>,
    /// The buffer's oldest data are leaving: behind their header, or in answer to a grant.
    following: Register<Bit>,
    answering: Register<Bit>,
    node: Register<Bits<16>>,
    slot: Register<Bits<4>>,
    extent: Register<Bits<16>>,
    is_pulled: Signal<Local, Bit>,
    with_strobes: Signal<Local, Bits<16>>,
    longest_direct: Constant<Bits<9>>,
    pulls: Constant<Bit>,
    #[radix(16)]
    data_code: Constant<Bits<16>>,
    origin: Origin,
}

impl Writer {
    pub fn new(layout: &Layout) -> Self {
        Self {
            clock: Signal::default(),
            aw: AddressIn::default(),
            w: WriteIn::default(),
            b: ResponseOut::default(),
            request: MessageOut::default(),
            pulled: MessageOut::default(),
            grant: ArrivalIn::default(),
            response: ArrivalIn::default(),
            waiting: Register::default(),
            granted: Register::default(),
            following: Register::default(),
            answering: Register::default(),
            is_pulled: Signal::default(),
            with_strobes: Signal::default(),
            w_data: signals(layout.beat_words()),
            w_strb: signals(layout.beat_words()),
            request_words: signals(layout.lanes),
            pulled_words: signals(layout.lanes),
            requester: Requester::new(layout),
            buffer: WriteBuffer::new(layout),
            cutter: Cutter::new(layout),
            responses: Queue::new(1, &[layout.axi.id_bits, 2]),
            waiting_node: counter(layout.nodes - 1),
            waiting_slot: counter(layout.axi.in_flight - 1),
            waiting_extent: counter(layout.burst_transfers() - 1),
            node: counter(layout.nodes - 1),
            slot: counter(layout.axi.in_flight - 1),
            extent: counter(layout.burst_transfers() - 1),
            longest_direct: constant(layout.longest_direct_write()),
            pulls: Constant::new(layout.pulls_writes()),
            data_code: constant(WRITE_DATA << PLACE_BITS),
            origin: Origin::documented::<Self>(
                "Sends a manager's writes, and returns their responses in order.",
            ),
        }
    }
}

impl Logic for Writer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            waiting,
            granted,
            waiting_node,
            waiting_slot,
            waiting_extent
        );
        dff_setup!(self, clock, following, answering, node, slot, extent);
        clock!(self, clock, requester, buffer, cutter, responses);
        AddressIn::link(&mut self.aw, &mut self.requester.address);
        WriteIn::link(&mut self.w, &mut self.buffer.w);
        for i in 0..self.w_data.len() {
            self.buffer.w_data[i].next = self.w_data[i].val();
            self.buffer.w_strb[i].next = self.w_strb[i].val();
        }
        self.buffer.expects.next = self.requester.holds.val();
        self.buffer.extent.next = self.requester.extent.val();
        self.buffer.discards.next = self.requester.refuses.val();
        self.buffer.proceed.next = self.requester.issues.val();

        self.is_pulled.next = self.pulls.val()
            && bit_cast::<9, 8>(self.requester.len.val()) >= self.longest_direct.val();
        self.requester.may_issue.next = self.buffer.is_whole.val()
            && !self.following.q.val()
            && !(self.pulls.val() && self.waiting.q.val())
            && !(self.pulls.val() && self.answering.q.val() && !self.is_pulled.val());
        self.requester.header.ready.next = self.request.ready.val();
        self.request.valid.next = self.requester.header.valid.val();
        self.request.last.next = self.requester.header.last.val() && self.is_pulled.val();
        self.request.node.next = self.requester.header.node.val();
        self.request.tag.next = (self.requester.header.tag.val().replace_bit(14, true))
            .replace_bit(15, self.is_pulled.val());
        if self.following.q.val() {
            self.request.valid.next = self.buffer.valid.val();
            self.request.last.next = self.cutter.ends_burst.val();
        }
        for i in 0..self.request_words.len() {
            self.pulled_words[i].next = self.buffer.words[i].val();
            self.request_words[i].next = self.requester.words[i].val();
            if self.following.q.val() {
                self.request_words[i].next = self.buffer.words[i].val();
            }
        }
        self.pulled.valid.next =
            self.pulls.val() && self.answering.q.val() && self.buffer.valid.val();
        self.pulled.last.next = self.cutter.last.val();
        self.pulled.node.next = self.node.q.val();
        self.pulled.tag.next = self.data_code.val() | self.cutter.place.val();

        self.buffer.pop.next = (self.pulled.valid.val() && self.pulled.ready.val())
            || (self.following.q.val() && self.buffer.valid.val() && self.request.ready.val());
        self.cutter.slot.next = self.slot.q.val();
        self.cutter.breaks.next = false;
        self.cutter.ends_burst.next = self.cutter.offset.val() == self.extent.q.val();
        self.cutter.advance.next = self.buffer.pop.val();
        if self.buffer.pop.val() && self.cutter.ends_burst.val() {
            self.following.d.next = false;
            self.answering.d.next = false;
        }

        self.with_strobes.next =
            self.requester.extent.val() + (self.requester.extent.val() >> 3) + 1;
        if self.requester.issues.val() && !self.requester.refuses.val() {
            if self.is_pulled.val() {
                self.waiting.d.next = true;
                self.waiting_node.d.next = self.requester.header.node.val();
                self.waiting_extent.d.next = self.with_strobes.val();
            } else {
                self.following.d.next = true;
                self.extent.d.next = self.with_strobes.val();
            }
        }
        if self.grant.valid.val() {
            self.granted.d.next = true;
            self.waiting_slot.d.next = self.grant.slot.val();
        }
        if self.pulls.val() && self.granted.q.val() && !self.answering.q.val() {
            self.waiting.d.next = false;
            self.granted.d.next = false;
            self.answering.d.next = true;
            self.node.d.next = self.waiting_node.q.val();
            self.slot.d.next = self.waiting_slot.q.val();
            self.extent.d.next = self.waiting_extent.q.val();
        }

        ArrivalIn::link(&mut self.response, &mut self.requester.answer);
        self.responses.offer.next = self.requester.is_answered.val();
        self.responses.entry[0].next = bit_cast::<32, 16>(self.requester.oldest_id.val());
        self.responses.entry[1].next = bit_cast::<32, 2>(self.requester.oldest_resp.val());
        self.requester.close.next =
            self.requester.is_answered.val() && self.responses.has_room.val();
        self.responses.pop.next = self.b.ready.val();
        self.b.valid.next = self.responses.valid.val();
        self.b.id.next = self.responses.head[0].val();
        self.b.resp.next = self.responses.head[1].val().get_bits::<2>(0);
    }
}
