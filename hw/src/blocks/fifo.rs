//! A FIFO of fixed-size packets in RAM, read one word at a time.
//!
//! The writer stores words at an offset from the tail, in any order, and then commits them. A
//! committed word reaches `head` two cycles later if the FIFO was empty, and words leave at one
//! a cycle. The writer must not overfill it: a word holds its place until it is popped.

use super::interfaces::Head;
use super::{constant, counter};
use ocube_netlist::ir::width_of;
use ocube_netlist::prelude::*;

/// How much one commit shows to the reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Commit {
    Word,
    Packet,
}

#[derive(LogicBlock)]
pub struct PacketFifo {
    pub clock: Signal<In, ClockReset>,
    pub write: Signal<In, Bit>,
    pub write_offset: Signal<In, Bits<8>>,
    pub write_data: Signal<In, Bits<32>>,
    /// May come in the same cycle as the last write that it covers.
    pub commit: Signal<In, Bit>,
    pub head: Head,
    words: Ram<32>,
    /// The address after the last committed word.
    tail: Register<Bits<16>>,
    /// The address of the next word to read from RAM.
    fetched: Register<Bits<16>>,
    /// The RAM's read register holds a word that has not been popped.
    loaded: Register<Bit>,
    /// Which word of its packet the head is.
    position: Register<Bits<8>>,
    fetch: Signal<Local, Bit>,
    committed_words: Constant<Bits<16>>,
    /// Zero where words are committed singly, which leaves no adder in the write address.
    offset_mask: Constant<Bits<8>>,
    last_position: Constant<Bits<8>>,
    origin: Origin,
}

impl PacketFifo {
    pub fn new(capacity_words: u32, frame_words: u32, commit: Commit) -> Self {
        // The RAM is never quite full, so equal addresses always mean empty.
        let address_bits = width_of(capacity_words);
        let (committed_words, offset_mask) = match commit {
            Commit::Word => (1, 0),
            Commit::Packet => (frame_words, (1 << width_of(frame_words - 1)) - 1),
        };
        Self {
            clock: Signal::default(),
            write: Signal::default(),
            write_offset: Signal::default(),
            write_data: Signal::default(),
            commit: Signal::default(),
            head: Head::default(),
            words: Ram::new(address_bits, &[]),
            tail: Register::narrow(address_bits, 0),
            fetched: Register::narrow(address_bits, 0),
            loaded: Register::default(),
            position: counter(frame_words - 1),
            fetch: Signal::default(),
            committed_words: constant(committed_words),
            offset_mask: constant(offset_mask),
            last_position: constant(frame_words - 1),
            origin: Origin::of::<Self>(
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
        clock!(self, clock, words);

        self.words.write.next = self.write.val();
        self.words.write_data.next = self.write_data.val();
        self.words.write_address.next = bit_cast::<32, 16>(
            self.tail.q.val() + bit_cast::<16, 8>(self.write_offset.val() & self.offset_mask.val()),
        );
        if self.commit.val() {
            self.tail.d.next = self.tail.q.val() + self.committed_words.val();
        }

        self.fetch.next = self.fetched.q.val() != self.tail.q.val()
            && (!self.loaded.q.val() || self.head.pop.val());
        self.words.read.next = self.fetch.val();
        self.words.read_address.next = bit_cast::<32, 16>(self.fetched.q.val());
        if self.fetch.val() {
            self.fetched.d.next = self.fetched.q.val() + 1;
        }
        self.loaded.d.next = self.fetch.val() || (self.loaded.q.val() && !self.head.pop.val());

        self.head.word.next = self.words.read_data.val();
        self.head.valid.next = self.loaded.q.val();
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
