//! The output FIFO of one channel, and its credits.
//!
//! A place holds a packet, or a word under wormhole switching. It is freed when its last phit
//! leaves, so what is on the wire still counts against the depth. Nothing starts to leave without
//! a credit, which stands for a place in the far end's buffer.

use super::interfaces::{FeedReader, Offer};
use super::layout::Layout;
use super::sizes::Sizes;
use crate::Switching;
use crate::cells::{Commit, PacketFifo, constant, counter, signals};
use ocube_netlist::ir::width_of;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct OutputQueue {
    pub clock: Signal<In, ClockReset>,
    /// Packets from the switch.
    pub feed: FeedReader,
    /// The next word, for the link's sender.
    pub offer: Offer,
    /// High for one cycle for each place that comes free in the far end's buffer.
    pub credit: Signal<In, Bit>,
    /// The first says that there is room, and each further one that it is a better choice still.
    pub spare: Vec<Signal<Out, Bit>>,
    fifo: PacketFifo,
    occupancy: Register<Bits<12>>,
    credits: Register<Bits<12>>,
    /// A packet has been given this channel and is not all here.
    filling: Register<Bit>,
    claimed: Signal<Local, Bit>,
    released: Signal<Local, Bit>,
    needs_credit: Signal<Local, Bit>,
    spent: Signal<Local, Bit>,
    /// False for a channel that no packet takes, which leaves none of this logic.
    used: Constant<Bit>,
    by_word: Constant<Bit>,
    /// A packet can take long to arrive, so that a channel that is filling is a poor choice.
    fills_slowly: Constant<Bit>,
    /// It takes a packet only when it and the far end's buffer are empty.
    exclusive: Constant<Bit>,
    depth: Constant<Bits<12>>,
    far_depth: Constant<Bits<12>>,
    limit: Vec<Constant<Bits<12>>>,
    origin: Origin,
}

/// The occupancies below which a queue is a better and better choice.
fn limits(sizes: &Sizes) -> Vec<u32> {
    match sizes.switching {
        Switching::Wormhole => vec![sizes.queue_words, 1],
        Switching::CutThrough => (1..=sizes.queue).rev().collect(),
        _ => (1..sizes.queue).rev().collect(),
    }
}

impl OutputQueue {
    /// The length of `spare`. Where no packet has a choice, nothing asks.
    pub fn levels(layout: &Layout) -> usize {
        if layout.is_deterministic {
            0
        } else {
            1 + limits(&layout.sizes).len()
        }
    }

    pub fn new(layout: &Layout, port: usize) -> Self {
        let sizes = &layout.sizes;
        let (depth, far_depth) = sizes.depths();
        Self {
            clock: Signal::default(),
            feed: FeedReader::default(),
            offer: Offer::default(),
            credit: Signal::default(),
            spare: signals(Self::levels(layout)),
            fifo: PacketFifo::new(
                depth * sizes.credit_words(),
                sizes.packet_words(),
                Commit::Word,
                sizes.ram_width,
            ),
            occupancy: counter(depth),
            credits: Register::narrow(width_of(far_depth), far_depth),
            filling: Register::default(),
            claimed: Signal::default(),
            released: Signal::default(),
            needs_credit: Signal::default(),
            spent: Signal::default(),
            used: Constant::new(layout.used() >> port & 1 == 1),
            by_word: Constant::new(sizes.switching == Switching::Wormhole),
            fills_slowly: Constant::new(sizes.switching != Switching::StoreForward),
            exclusive: Constant::new(
                layout
                    .channel(port)
                    .is_some_and(|channel| layout.fabric.is_exclusive(channel)),
            ),
            depth: constant(depth),
            far_depth: constant(far_depth),
            limit: [depth]
                .into_iter()
                .chain(limits(sizes))
                .map(constant)
                .collect(),
            origin: Origin::documented::<Self>(
                "Output FIFO of one channel. Data starts to leave only against a credit, and
                 holds its place until its last phit has left.",
            ),
        }
    }
}

impl Logic for OutputQueue {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, occupancy, credits, filling);
        clock!(self, clock, fifo);

        self.fifo.write.next = self.feed.write.val();
        self.fifo.write_offset.next = 0.into();
        self.fifo.write_data.next = self.feed.word.val();
        self.fifo.commit.next = self.fifo.stored.val();
        self.fifo.head.pop.next = self.offer.pop.val();

        self.feed.room.next = self.occupancy.q.val() != self.depth.val();
        self.feed.ready.next = !self.fifo.busy.val();
        self.claimed.next = self.feed.reserve.val();
        if self.by_word.val() {
            self.feed.ready.next = self.feed.room.val() && !self.fifo.busy.val();
            self.feed.room.next = !self.exclusive.val()
                || (!self.filling.q.val()
                    && self.occupancy.q.val() == 0
                    && self.credits.q.val() == self.far_depth.val());
            self.claimed.next = self.feed.write.val();
        }
        self.released.next =
            self.offer.pop.val() && (self.by_word.val() || self.fifo.head.last.val());
        if self.claimed.val() && !self.released.val() {
            self.occupancy.d.next = self.occupancy.q.val() + 1;
        } else if self.released.val() && !self.claimed.val() {
            self.occupancy.d.next = self.occupancy.q.val() - 1;
        }
        self.filling.d.next = self.feed.reserve.val()
            || (self.filling.q.val() && !(self.feed.write.val() && self.feed.last.val()));

        self.needs_credit.next = self.by_word.val() || self.fifo.head.first.val();
        self.offer.word.next = self.fifo.head.word.val();
        self.offer.continues.next = !self.fifo.head.first.val();
        self.offer.valid.next =
            self.fifo.head.valid.val() && (!self.needs_credit.val() || self.credits.q.val().any());
        self.spent.next = self.offer.start.val() && self.needs_credit.val();
        if self.credit.val() && !self.spent.val() {
            self.credits.d.next = self.credits.q.val() + 1;
        } else if self.spent.val() && !self.credit.val() {
            self.credits.d.next = self.credits.q.val() - 1;
        }

        if !self.used.val() {
            self.feed.room.next = false;
            self.feed.ready.next = false;
            self.offer.word.next = 0.into();
            self.offer.continues.next = false;
            self.offer.valid.next = false;
        }
        for k in 0..self.spare.len() {
            self.spare[k].next = self.feed.room.val();
            if k > 0 && self.used.val() {
                self.spare[k].next = self.occupancy.q.val() < self.limit[k].val()
                    && !(self.fills_slowly.val() && self.filling.q.val());
            }
        }
    }
}
