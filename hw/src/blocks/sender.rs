//! The output FIFO and serialiser of one link.
//!
//! A place is claimed by `reserve` and freed when the packet's last phit leaves, so the packet on
//! the wire still counts against the depth. A packet starts only against a credit, which stands
//! for a whole place in the far end's buffer. Packets follow each other without a gap.

use super::interfaces::{FeedReader, LinkOut};
use super::{Commit, PacketFifo, constant, counter};
use crate::Network;
use ocube_netlist::ir::width_of;
use ocube_netlist::prelude::*;

#[derive(LogicBlock)]
pub struct Sender {
    pub clock: Signal<In, ClockReset>,
    pub feed: FeedReader,
    pub tx: LinkOut,
    /// Places taken in the FIFO.
    pub packets: Signal<Out, Bits<5>>,
    fifo: PacketFifo,
    occupancy: Register<Bits<5>>,
    credits: Register<Bits<5>>,
    /// Which phit of the head word goes next.
    phit: Register<Bits<5>>,
    data: Register<Bits<32>>,
    valid: Register<Bit>,
    between_packets: Signal<Local, Bit>,
    send: Signal<Local, Bit>,
    started: Signal<Local, Bit>,
    finished: Signal<Local, Bit>,
    depth: Constant<Bits<5>>,
    last_phit: Constant<Bits<5>>,
    log_width: Constant<Bits<3>>,
    origin: Origin,
}

impl Sender {
    pub fn new(network: &Network) -> Self {
        Self {
            clock: Signal::default(),
            feed: FeedReader::default(),
            tx: LinkOut::default(),
            packets: Signal::default(),
            fifo: PacketFifo::new(network.queue, network.frame_words(), Commit::Word),
            occupancy: counter(network.queue),
            credits: Register::narrow(width_of(network.input_buffer), network.input_buffer),
            phit: counter(network.phits_per_word() - 1),
            data: Register::narrow(network.link_width, 0),
            valid: Register::default(),
            between_packets: Signal::default(),
            send: Signal::default(),
            started: Signal::default(),
            finished: Signal::default(),
            depth: constant(network.queue),
            last_phit: constant(network.phits_per_word() - 1),
            log_width: constant(network.link_width.ilog2()),
            origin: Origin::of::<Self>(
                "Output FIFO and serialiser of one link. A packet starts only against a credit, and
                 holds its place until its last phit has left.",
            ),
        }
    }
}

impl Logic for Sender {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, occupancy, credits, phit, data, valid);
        clock!(self, clock, fifo);

        self.feed.room.next = self.occupancy.q.val() != self.depth.val();
        self.feed.ready.next = true;
        self.packets.next = self.occupancy.q.val();
        self.fifo.write.next = self.feed.write.val();
        self.fifo.write_offset.next = 0.into();
        self.fifo.write_data.next = self.feed.word.val();
        self.fifo.commit.next = self.feed.write.val();

        self.between_packets.next = self.fifo.head.first.val() && self.phit.q.val() == 0;
        self.send.next = self.fifo.head.valid.val()
            && (!self.between_packets.val() || self.credits.q.val().any());
        self.fifo.head.pop.next = self.send.val() && self.phit.q.val() == self.last_phit.val();
        self.valid.d.next = self.send.val();
        if self.send.val() {
            self.data.d.next =
                self.fifo.head.word.val() >> (self.phit.q.val() << self.log_width.val());
            self.phit.d.next = self.phit.q.val() + 1;
        }
        self.tx.data.next = self.data.q.val();
        self.tx.valid.next = self.valid.q.val();

        self.started.next = self.send.val() && self.between_packets.val();
        if self.tx.credit.val() && !self.started.val() {
            self.credits.d.next = self.credits.q.val() + 1;
        } else if self.started.val() && !self.tx.credit.val() {
            self.credits.d.next = self.credits.q.val() - 1;
        }

        self.finished.next = self.fifo.head.pop.val() && self.fifo.head.last.val();
        if self.feed.reserve.val() && !self.finished.val() {
            self.occupancy.d.next = self.occupancy.q.val() + 1;
        } else if self.finished.val() && !self.feed.reserve.val() {
            self.occupancy.d.next = self.occupancy.q.val() - 1;
        }
    }
}
