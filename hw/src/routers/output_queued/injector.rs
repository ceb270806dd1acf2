//! Cuts the processor's messages into packets, and holds its outgoing queue.
//!
//! A packet is assembled in RAM, its header last, and enters the switch only when it is whole, so
//! a sender that stalls in mid-message blocks nobody else. `tready` stays low while more than
//! `source_queue` packets wait for an output. A short packet is sent at full length; its unused
//! words are whatever the RAM held.
//!
//! A packet asks for its output as its last header word is written, by a destination that is kept
//! in a register. So the grant is known in time for the next packet to follow without a gap.

use super::interfaces::Request;
use super::layout::Layout;
use super::locator::Locator;
use crate::cells::{Commit, PacketFifo, constant, counter, repeated};
use crate::cells::{Head, StreamIn};
use crate::packet::{HEADER_WORDS, WORD_BITS};
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

/// The part of the packet that is written next.
#[derive(Clone, Copy, Debug, PartialEq, LogicState)]
enum Writing {
    Payload,
    Route,
    Label,
}

#[derive(LogicBlock, Documented)]
pub struct Injector {
    pub clock: Signal<In, ClockReset>,
    /// This node's number, which headers give as their source.
    pub address: Signal<In, Bits<16>>,
    /// AXI4-Stream into the network.
    pub s_axis: StreamIn,
    /// The oldest word of the queued packets, for the switch.
    pub head: Head,
    /// Asks the switch for the next packet's output.
    pub request: Request,
    /// The destination of the packet that asks, where its header has it.
    pub bound_for: Signal<Out, Bits<32>>,
    fifo: PacketFifo,
    locator_: Vec<Locator>,
    /// How headers name `tdest`.
    position: Signal<Local, Bits<16>>,
    state: Register<Writing>,
    ready: Register<Bit>,
    /// A message has begun and not ended.
    in_message: Register<Bit>,
    was_discarding: Register<Bit>,
    dropped: Register<Bit>,
    destination: Register<Bits<16>>,
    tag: Register<Bits<16>>,
    number: Register<Bits<8>>,
    /// The index of the payload word being written, or of the last one written.
    length: Register<Bits<8>>,
    /// Whole packets that have no output yet.
    waiting: Register<Bits<5>>,
    /// Their destinations, the newest first. If only one can wait, `destination` still has it.
    queued: Vec<Register<Bits<16>>>,
    discarding: Signal<Local, Bit>,
    has_room: Signal<Local, Bit>,
    newer: Signal<Local, Bits<16>>,
    oldest: Signal<Local, Bits<16>>,
    #[radix(10)]
    last_node: Constant<Bits<16>>,
    address_mask: Constant<Bits<16>>,
    header_words: Constant<Bits<8>>,
    last_word: Constant<Bits<8>>,
    source_queue: Constant<Bits<5>>,
    origin: Origin,
}

impl Injector {
    pub fn new(layout: &Layout) -> Self {
        let sizes = &layout.sizes;
        let queued = match sizes.source_queue {
            0 => 0,
            packets => packets as usize + 1,
        };
        Self {
            clock: Signal::default(),
            address: Signal::default(),
            s_axis: StreamIn::default(),
            head: Head::default(),
            request: Request::default(),
            bound_for: Signal::default(),
            // Beside the queued packets, one is being assembled and one is leaving.
            fifo: PacketFifo::new(
                (sizes.source_queue + 2) * sizes.packet_words(),
                sizes.packet_words(),
                Commit::PrimedPacket,
                WORD_BITS,
            ),
            locator_: Locator::needed_by(layout).into_iter().collect(),
            position: Signal::default(),
            state: Register::default(),
            ready: Register::default(),
            in_message: Register::default(),
            was_discarding: Register::default(),
            dropped: Register::default(),
            destination: Register::narrow(layout.position_bits(), 0),
            tag: Register::default(),
            number: Register::narrow(layout.number_bits(), 0),
            length: counter(sizes.payload_words() - 1),
            waiting: counter(sizes.source_queue + 1),
            queued: repeated(queued, || Register::narrow(layout.position_bits(), 0)),
            discarding: Signal::default(),
            has_room: Signal::default(),
            newer: Signal::default(),
            oldest: Signal::default(),
            last_node: constant(layout.fabric.nodes() - 1),
            address_mask: constant(mask(width_of(layout.fabric.nodes() - 1))),
            header_words: constant(HEADER_WORDS),
            last_word: constant(sizes.payload_words() - 1),
            source_queue: constant(sizes.source_queue),
            origin: Origin::documented::<Self>(
                "Cuts AXI4-Stream messages into packets and queues them. The header is written
                 after the payload, when the length is known.",
            ),
        }
    }
}

impl Logic for Injector {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            state,
            ready,
            in_message,
            was_discarding,
            dropped,
            destination,
            tag,
            number,
            length,
            waiting
        );
        clock!(self, clock, fifo);
        Head::link(&mut self.head, &mut self.fifo.head);
        self.s_axis.tready.next = self.ready.q.val();
        self.s_axis.dropped.next = self.dropped.q.val();

        self.position.next = self.s_axis.tdest.val();
        for i in 0..self.locator_.len() {
            self.locator_[i].node.next = self.s_axis.tdest.val();
            self.position.next = self.locator_[i].position.val();
        }
        self.discarding.next = self.s_axis.tdest.val() > self.last_node.val();
        if self.in_message.q.val() {
            self.discarding.next = self.was_discarding.q.val();
        }

        self.dropped.d.next = false;
        self.fifo.commit.next = self.state.q.val() == Writing::Label;
        match self.state.q.val() {
            Writing::Payload => {
                self.fifo.write.next = false;
                self.fifo.write_offset.next = self.length.q.val() + self.header_words.val();
                self.fifo.write_data.next = self.s_axis.tdata.val();
                if self.ready.q.val() && self.s_axis.tvalid.val() {
                    self.in_message.d.next = !self.s_axis.tlast.val();
                    if !self.in_message.q.val() {
                        self.was_discarding.d.next = self.discarding.val();
                        self.destination.d.next = self.position.val();
                        self.tag.d.next = self.s_axis.tuser.val();
                        self.number.d.next = 0.into();
                    }
                    self.fifo.write.next = !self.discarding.val();
                    if self.discarding.val() {
                        self.dropped.d.next = self.s_axis.tlast.val();
                    } else if self.s_axis.tlast.val() || self.length.q.val() == self.last_word.val()
                    {
                        self.state.d.next = Writing::Route;
                    } else {
                        self.length.d.next = self.length.q.val() + 1;
                    }
                }
            }
            Writing::Route => {
                self.fifo.write.next = true;
                self.fifo.write_offset.next = 0.into();
                self.fifo.write_data.next =
                    (bit_cast::<32, 16>(self.address.val() & self.address_mask.val()) << 16)
                        | bit_cast::<32, 16>(self.destination.q.val());
                self.state.d.next = Writing::Label;
            }
            Writing::Label => {
                self.fifo.write.next = true;
                self.fifo.write_offset.next = 1.into();
                self.fifo.write_data.next = ((bit_cast::<32, 8>(self.length.q.val()) << 24)
                    | (bit_cast::<32, 8>(self.number.q.val()) << 16)
                    | bit_cast::<32, 16>(self.tag.q.val()))
                .replace_bit(31, !self.in_message.q.val());
                self.length.d.next = 0.into();
                self.number.d.next = self.number.q.val() + 1;
                self.state.d.next = Writing::Payload;
            }
        }

        self.request.valid.next = self.fifo.commit.val() || self.waiting.q.val().any();
        self.oldest.next = self.destination.q.val();
        self.newer.next = self.destination.q.val();
        for i in 0..self.queued.len() {
            self.queued[i].clock.next = self.clock.val();
            self.queued[i].d.next = self.queued[i].q.val();
            if self.fifo.commit.val() {
                self.queued[i].d.next = self.newer.val();
            }
            self.newer.next = self.queued[i].q.val();
            if self.waiting.q.val().index() == i + 1 {
                self.oldest.next = self.queued[i].q.val();
            }
        }
        self.bound_for.next = bit_cast::<32, 16>(self.oldest.val());

        if self.fifo.commit.val() && !self.request.granted.val() {
            self.waiting.d.next = self.waiting.q.val() + 1;
        } else if self.request.granted.val() && !self.fifo.commit.val() {
            self.waiting.d.next = self.waiting.q.val() - 1;
        }
        // The grant comes late in the cycle, so it goes past the counter.
        self.has_room.next = self.waiting.q.val() <= self.source_queue.val();
        if self.fifo.commit.val() {
            self.has_room.next = self.waiting.q.val() < self.source_queue.val();
        }
        self.ready.d.next = self.state.d.val() == Writing::Payload
            && (self.has_room.val() || self.request.granted.val());
    }
}
