//! A RAM of beats, which offers one message after another as their envelopes come.
//!
//! An envelope is taken when its message's last beat is read, a cycle before that is offered.

use super::envelope::EnvelopeIn;
use crate::adapter::beat::{BeatOut, LanesIn, LanesOut};
use crate::adapter::layout::{Layout, Store};
use crate::adapter::stages::LanesToWords;
use crate::cells::{constant, counter, repeated, signals};
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

/// How an envelope's `length` is divided.
#[derive(Clone, Copy)]
pub struct LengthFields {
    /// Enough to number the beats of the longest message.
    pub beat_bits: u32,
    pub byte_bits: u32,
}

impl LengthFields {
    pub fn of(layout: &Layout, store: Store) -> Self {
        let lanes = layout.network_lanes as u32;
        Self {
            beat_bits: width_of(store.longest_bytes.div_ceil(lanes) - 1),
            byte_bits: width_of(lanes),
        }
    }
}

/// Where the next message begins.
#[derive(Clone, Copy)]
pub enum Packing {
    /// Right after the one before.
    Ring,
    /// In the next slot, each of which could hold the longest.
    Slots,
}

#[derive(LogicBlock, Documented)]
pub struct MessageRam {
    pub clock: Signal<In, ClockReset>,
    /// Store a beat.
    pub write: Signal<In, Bit>,
    /// Where to store it.
    pub write_address: Signal<In, Bits<32>>,
    /// A byte of that beat.
    pub write_lane: LanesIn,
    /// Of the next message, all of which is stored.
    pub envelope: EnvelopeIn,
    /// Where the next beat is read. It has one bit more than an address.
    pub read_address: Signal<Out, Bits<32>>,
    pub to: BeatOut,
    /// A byte of that beat, and above it whether it is kept.
    pub to_lane: LanesOut,
    written: LanesToWords,
    word: Vec<Ram<32>>,
    address: Register<Bits<32>>,
    /// The beats of this message that have been read.
    beats: Register<Bits<16>>,
    /// The RAMs' read registers hold a beat. The next four are its.
    valid: Register<Bit>,
    last: Register<Bit>,
    bytes: Register<Bits<16>>,
    node: Register<Bits<16>>,
    tag: Register<Bits<16>>,
    reads: Signal<Local, Bit>,
    ends: Signal<Local, Bit>,
    /// The bytes of a word that are not yet in lanes.
    rest: Signal<Local, Bits<32>>,
    #[radix(16)]
    slot_mask: Constant<Bits<32>>,
    #[radix(16)]
    beat_mask: Constant<Bits<16>>,
    byte_bits: Constant<Bits<4>>,
    position: Vec<Constant<Bits<16>>>,
    origin: Origin,
}

impl MessageRam {
    pub fn new(layout: &Layout, fields: LengthFields, address_bits: u32, packing: Packing) -> Self {
        let (lanes, beat_mask) = (layout.network_lanes, mask(fields.beat_bits));
        Self {
            clock: Signal::default(),
            write: Signal::default(),
            write_address: Signal::default(),
            write_lane: signals(lanes),
            envelope: EnvelopeIn::default(),
            read_address: Signal::default(),
            to: BeatOut::default(),
            to_lane: signals(lanes),
            written: LanesToWords::new(lanes),
            word: repeated(layout.network_words(), || Ram::new(address_bits, &[])),
            address: Register::narrow(address_bits + 1, 0),
            beats: counter(beat_mask),
            valid: Register::default(),
            last: Register::default(),
            bytes: Register::narrow(fields.byte_bits, 0),
            node: Register::default(),
            tag: Register::default(),
            reads: Signal::default(),
            ends: Signal::default(),
            rest: Signal::default(),
            slot_mask: constant(match packing {
                Packing::Ring => 0,
                Packing::Slots => beat_mask,
            }),
            beat_mask: constant(beat_mask),
            byte_bits: constant(fields.byte_bits),
            position: (0..lanes as u32).map(constant).collect(),
            origin: Origin::documented::<Self>("RAM that holds whole messages, and offers them."),
        }
    }
}

impl Logic for MessageRam {
    #[keep_radix]
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, address, beats, valid, last, bytes, node, tag);
        self.reads.next = self.envelope.valid.val() && (!self.valid.q.val() || self.to.ready.val());
        self.ends.next = self.beats.q.val()
            == ((self.envelope.length.val() >> self.byte_bits.val()) & self.beat_mask.val());
        self.envelope.ready.next = self.reads.val() && self.ends.val();
        self.valid.d.next = self.reads.val() || (self.valid.q.val() && !self.to.ready.val());
        if self.reads.val() {
            self.last.d.next = self.ends.val();
            self.bytes.d.next = self.envelope.length.val();
            self.node.d.next = self.envelope.node.val();
            self.tag.d.next = self.envelope.tag.val();
            if self.ends.val() {
                self.beats.d.next = 0.into();
                self.address.d.next = (self.address.q.val() | self.slot_mask.val()) + 1;
            } else {
                self.beats.d.next = self.beats.q.val() + 1;
                self.address.d.next = self.address.q.val() + 1;
            }
        }

        for l in 0..self.write_lane.len() {
            self.written.lane[l].next = self.write_lane[l].val();
        }
        for w in 0..self.word.len() {
            self.word[w].clock.next = self.clock.val();
            self.word[w].write.next = self.write.val();
            self.word[w].write_address.next = self.write_address.val();
            self.word[w].write_data.next = self.written.word[w].val();
            self.word[w].read.next = self.reads.val();
            self.word[w].read_address.next = self.address.q.val();
            self.rest.next = self.word[w].read_data.val();
            for b in 0..4 {
                self.to_lane[4 * w + b].next = bit_cast::<9, 32>(self.rest.val() & 0xff)
                    .replace_bit(
                        8,
                        !self.last.q.val() || self.bytes.q.val() > self.position[4 * w + b].val(),
                    );
                self.rest.next = self.rest.val() >> 8;
            }
        }
        self.read_address.next = self.address.q.val();
        self.to.valid.next = self.valid.q.val();
        self.to.last.next = self.last.q.val();
        self.to.node.next = self.node.q.val();
        self.to.user.next = bit_cast::<24, 16>(self.tag.q.val());
    }
}
