//! The deserialiser and input buffer of one link.
//!
//! A packet reaches `head` only when all of it has arrived, which makes the network
//! store-and-forward. A credit goes back in the cycle after its last word is popped.

use super::interfaces::{Head, LinkIn};
use super::{Commit, PacketFifo, constant, counter};
use crate::Network;
use crate::packet::WORD_BITS;
use ocube_netlist::prelude::*;

#[derive(LogicBlock)]
pub struct Receiver {
    pub clock: Signal<In, ClockReset>,
    pub rx: LinkIn,
    pub head: Head,
    fifo: PacketFifo,
    /// Phits enter at the top and move down.
    word: Register<Bits<32>>,
    phit: Register<Bits<5>>,
    word_complete: Register<Bit>,
    /// Which word of its packet `word` is.
    position: Register<Bits<8>>,
    credit: Register<Bit>,
    width: Constant<Bits<6>>,
    top_offset: Constant<Bits<6>>,
    last_phit: Constant<Bits<5>>,
    last_position: Constant<Bits<8>>,
    origin: Origin,
}

impl Receiver {
    pub fn new(network: &Network) -> Self {
        Self {
            clock: Signal::default(),
            rx: LinkIn::default(),
            head: Head::default(),
            fifo: PacketFifo::new(network.input_buffer, network.frame_words(), Commit::Packet),
            word: Register::default(),
            phit: counter(network.phits_per_word() - 1),
            word_complete: Register::default(),
            position: counter(network.frame_words() - 1),
            credit: Register::default(),
            width: constant(network.link_width),
            top_offset: constant(WORD_BITS - network.link_width),
            last_phit: constant(network.phits_per_word() - 1),
            last_position: constant(network.frame_words() - 1),
            origin: Origin::of::<Self>(
                "Deserialiser and input buffer of one link. It shows a packet once all of it has
                 arrived, and returns a credit when the packet has left.",
            ),
        }
    }
}

impl Logic for Receiver {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, word, phit, word_complete, position, credit);
        clock!(self, clock, fifo);

        if self.rx.valid.val() {
            self.word.d.next = (self.word.q.val() >> self.width.val())
                | (self.rx.data.val() << self.top_offset.val());
            self.phit.d.next = self.phit.q.val() + 1;
        }
        self.word_complete.d.next =
            self.rx.valid.val() && self.phit.q.val() == self.last_phit.val();

        self.fifo.write.next = self.word_complete.q.val();
        self.fifo.write_offset.next = self.position.q.val();
        self.fifo.write_data.next = self.word.q.val();
        self.fifo.commit.next =
            self.word_complete.q.val() && self.position.q.val() == self.last_position.val();
        if self.fifo.commit.val() {
            self.position.d.next = 0.into();
        } else if self.word_complete.q.val() {
            self.position.d.next = self.position.q.val() + 1;
        }

        Head::link(&mut self.head, &mut self.fifo.head);
        self.credit.d.next = self.head.pop.val() && self.fifo.head.last.val();
        self.rx.credit.next = self.credit.q.val();
    }
}
