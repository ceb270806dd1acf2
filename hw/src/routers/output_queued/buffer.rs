//! The input buffer of one channel.
//!
//! Under store-and-forward switching a packet reaches `head` only when all of it has arrived, and
//! otherwise word by word. A credit goes back in the cycle after a place comes free, or on the
//! widest links a few words sooner, for which the RAM has room besides.

use super::layout::Layout;
use crate::Switching;
use crate::cells::Head;
use crate::cells::{Commit, PacketFifo, constant, counter};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct InputBuffer {
    pub clock: Signal<In, ClockReset>,
    /// `word` has arrived for this channel.
    pub write: Signal<In, Bit>,
    /// From the link's receiver.
    pub word: Signal<In, Bits<32>>,
    /// The oldest word, for the switch.
    pub head: Head,
    /// High for one cycle for each place that comes free.
    pub credit: Signal<Out, Bit>,
    fifo: PacketFifo,
    /// The words written since the last commit.
    written: Register<Bits<8>>,
    freed: Register<Bit>,
    /// False for a channel that no router sends on, which leaves none of this logic.
    fed: Constant<Bit>,
    by_word: Constant<Bit>,
    last_written: Constant<Bits<8>>,
    /// The word of a packet whose leaving returns the packet's credit.
    crediting: Constant<Bits<8>>,
    origin: Origin,
}

impl InputBuffer {
    pub fn new(layout: &Layout, port: usize) -> Self {
        let sizes = &layout.sizes;
        let (commit, last_written) = match sizes.switching {
            Switching::StoreForward => (Commit::Packet, sizes.packet_words() - 1),
            _ => (Commit::Word, 0),
        };
        Self {
            clock: Signal::default(),
            write: Signal::default(),
            word: Signal::default(),
            head: Head::default(),
            credit: Signal::default(),
            fifo: PacketFifo::new(
                sizes.depths().1 * sizes.credit_words() + sizes.credit_lead(),
                sizes.packet_words(),
                commit,
                sizes.ram_width,
            ),
            written: counter(last_written),
            freed: Register::default(),
            fed: Constant::new(layout.fed >> port & 1 == 1),
            by_word: Constant::new(sizes.switching == Switching::Wormhole),
            last_written: constant(last_written),
            crediting: constant(sizes.packet_words() - 1 - sizes.credit_lead()),
            origin: Origin::documented::<Self>(
                "Input buffer of one channel. It returns a credit for each place that comes
                 free.",
            ),
        }
    }
}

impl Logic for InputBuffer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, written, freed);
        clock!(self, clock, fifo);

        self.fifo.write.next = self.write.val();
        self.fifo.write_offset.next = self.written.q.val();
        self.fifo.write_data.next = self.word.val();
        self.fifo.commit.next =
            self.fifo.stored.val() && self.written.q.val() == self.last_written.val();
        if self.fifo.commit.val() {
            self.written.d.next = 0.into();
        } else if self.fifo.stored.val() {
            self.written.d.next = self.written.q.val() + 1;
        }

        Head::link(&mut self.head, &mut self.fifo.head);
        self.freed.d.next = self.head.pop.val()
            && (self.by_word.val() || self.fifo.head_position.val() == self.crediting.val());
        self.credit.next = self.freed.q.val();
        if !self.fed.val() {
            self.head.word.next = 0.into();
            self.head.valid.next = false;
            self.head.first.next = false;
            self.head.last.next = false;
            self.credit.next = false;
        }
    }
}
