//! A FIFO of fixed-size packets in RAM, read one word at a time.
//!
//! The writer stores words at an offset from the tail, in any order, and then commits them. A
//! committed word reaches `head` two cycles later if the FIFO was empty, and words leave at one
//! a cycle. The writer must not overfill it: a word holds its place until it is popped.
//!
//! With a RAM of half the width, words enter and leave at one in two cycles, and take a cycle more
//! from their commit to `head`. `write_offset` must then stay until `stored`.

use super::half_ram::HalfRam;
use super::head::Head;
use super::{constant, counter, repeated};
use crate::packet::WORD_BITS;
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

/// How much one commit shows to the reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Commit {
    Word,
    Packet,
    /// A packet whose first word is stored before the commit, and so reaches `head` a cycle sooner.
    PrimedPacket,
}

#[derive(LogicBlock, Documented)]
pub struct PacketFifo {
    pub clock: Signal<In, ClockReset>,
    /// Store `write_data`.
    pub write: Signal<In, Bit>,
    /// Where to store it, in words from the tail.
    pub write_offset: Signal<In, Bits<8>>,
    /// The word to store.
    pub write_data: Signal<In, Bits<32>>,
    /// A write ends in this cycle.
    pub stored: Signal<Out, Bit>,
    /// Show the reader what has been stored. It may come in the cycle in which the last word that
    /// it covers is stored.
    pub commit: Signal<In, Bit>,
    /// No word may be written in this cycle.
    pub busy: Signal<Out, Bit>,
    /// The oldest word.
    pub head: Head,
    /// Which word of its packet the head is.
    pub head_position: Signal<Out, Bits<8>>,
    /// It has one of these two.
    words_: Vec<Ram<32>>,
    narrow_: Vec<HalfRam>,
    /// The address after the last committed word.
    tail: Register<Bits<16>>,
    /// The address of the next word to read from RAM.
    fetched: Register<Bits<16>>,
    /// The RAM's read register holds a word that has not been popped.
    loaded: Register<Bit>,
    position: Register<Bits<8>>,
    /// A read starts, or ends.
    fetch: Signal<Local, Bit>,
    arrives: Signal<Local, Bit>,
    write_address: Signal<Local, Bits<16>>,
    committed_words: Constant<Bits<16>>,
    /// Zero where words are committed singly, which leaves no adder in the write address.
    offset_mask: Constant<Bits<8>>,
    last_position: Constant<Bits<8>>,
    primed: Constant<Bit>,
    origin: Origin,
}

impl PacketFifo {
    pub fn new(capacity_words: u32, packet_words: u32, commit: Commit, ram_width: u32) -> Self {
        let is_narrow = ram_width < WORD_BITS;
        // The RAM is never quite full, so equal addresses always mean empty.
        let address_bits = width_of(capacity_words);
        let (committed_words, offset_mask) = match commit {
            Commit::Word => (1, 0),
            Commit::Packet | Commit::PrimedPacket => {
                (packet_words, mask(width_of(packet_words - 1)))
            }
        };
        Self {
            clock: Signal::default(),
            write: Signal::default(),
            write_offset: Signal::default(),
            write_data: Signal::default(),
            stored: Signal::default(),
            commit: Signal::default(),
            busy: Signal::default(),
            head: Head::default(),
            head_position: Signal::default(),
            words_: repeated((!is_narrow).into(), || Ram::new(address_bits, &[])),
            narrow_: repeated(is_narrow.into(), || HalfRam::new(address_bits)),
            tail: Register::narrow(address_bits, 0),
            fetched: Register::narrow(address_bits, 0),
            loaded: Register::default(),
            position: counter(packet_words - 1),
            fetch: Signal::default(),
            arrives: Signal::default(),
            write_address: Signal::default(),
            committed_words: constant(committed_words),
            offset_mask: constant(offset_mask),
            last_position: constant(packet_words - 1),
            primed: Constant::new(commit == Commit::PrimedPacket),
            origin: Origin::documented::<Self>(
                "FIFO of packets in RAM. Words are written at the tail and shown to the
                 reader by a commit. The head word waits in the RAM's read register until it
                 is popped.",
            ),
        }
    }
}

impl Logic for PacketFifo {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, tail, fetched, loaded, position);

        self.write_address.next =
            self.tail.q.val() + bit_cast::<16, 8>(self.write_offset.val() & self.offset_mask.val());
        if self.commit.val() {
            self.tail.d.next = self.tail.q.val() + self.committed_words.val();
        }

        self.fetch.next = (self.fetched.q.val() != self.tail.q.val()
            || (self.primed.val() && self.commit.val()))
            && (!self.loaded.q.val() || self.head.pop.val());
        for r in 0..self.words_.len() {
            self.words_[r].clock.next = self.clock.val();
            self.words_[r].write.next = self.write.val();
            self.words_[r].write_data.next = self.write_data.val();
            self.words_[r].write_address.next = bit_cast::<32, 16>(self.write_address.val());
            self.words_[r].read.next = self.fetch.val();
            self.words_[r].read_address.next = bit_cast::<32, 16>(self.fetched.q.val());
            self.busy.next = false;
            self.head.word.next = self.words_[r].read_data.val();
            self.stored.next = self.write.val();
            self.arrives.next = self.fetch.val();
        }
        for r in 0..self.narrow_.len() {
            self.narrow_[r].clock.next = self.clock.val();
            self.narrow_[r].write.next = self.write.val();
            self.narrow_[r].write_data.next = self.write_data.val();
            self.narrow_[r].write_address.next = self.write_address.val();
            self.narrow_[r].read.next = self.fetch.val() && !self.narrow_[r].reading.val();
            self.narrow_[r].read_address.next = self.fetched.q.val();
            self.busy.next = self.narrow_[r].writing.val();
            self.head.word.next = self.narrow_[r].read_data.val();
            self.stored.next = self.narrow_[r].writing.val();
            self.arrives.next = self.narrow_[r].reading.val();
        }
        if self.arrives.val() {
            self.fetched.d.next = self.fetched.q.val() + 1;
        }
        self.loaded.d.next = self.arrives.val() || (self.loaded.q.val() && !self.head.pop.val());

        self.head.valid.next = self.loaded.q.val();
        self.head_position.next = self.position.q.val();
        self.head.first.next = self.position.q.val() == 0;
        self.head.last.next = self.position.q.val() == self.last_position.val();
        if self.head.pop.val() {
            if self.head.last.val() {
                self.position.d.next = 0.into();
            } else {
                self.position.d.next = self.position.q.val() + 1;
            }
        }
    }
}
