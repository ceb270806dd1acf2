//! The serialiser of one link, which its channels share a word at a time.
//!
//! A packet keeps the link for as long as it has a word that can go. Otherwise the channels take
//! turns. Words follow each other without a gap. Where a cell holds a packet, that packet keeps the
//! link to its end.

use super::interfaces::OfferReader;
use super::sizes::Sizes;
use crate::Switching;
use crate::cells::{constant, counter, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Sender {
    pub clock: Signal<In, ClockReset>,
    /// The next word of one channel.
    pub offer: Vec<OfferReader>,
    /// One phit of a word, least significant first, in the low `link_width` bits.
    pub tx_data: Signal<Out, Bits<32>>,
    /// `tx_data` holds a phit of this channel.
    pub tx_valid: Vec<Signal<Out, Bit>>,
    /// The end of a reliable link has no room for more of this channel.
    pub stop: Vec<Signal<In, Bit>>,
    /// Which phit of the word goes next.
    phit: Register<Bits<5>>,
    data: Register<Bits<32>>,
    valid: Vec<Register<Bit>>,
    /// These are masks of channels. This one sent the last phit.
    previous: Register<Bits<16>>,
    offering: Signal<Local, Bits<16>>,
    continuing: Signal<Local, Bits<16>>,
    contenders: Signal<Local, Bits<16>>,
    active: Signal<Local, Bits<16>>,
    word: Signal<Local, Bits<32>>,
    send: Signal<Local, Bit>,
    shared: Constant<Bit>,
    sends_whole: Constant<Bit>,
    last_phit: Constant<Bits<5>>,
    log_width: Constant<Bits<3>>,
    origin: Origin,
}

impl Sender {
    pub fn new(sizes: &Sizes, channels: usize) -> Self {
        Self {
            clock: Signal::default(),
            offer: signals(channels),
            tx_data: Signal::default(),
            tx_valid: signals(channels),
            stop: signals(usize::from(sizes.has_cells) * channels),
            phit: counter(sizes.phits_per_word() - 1),
            data: Register::narrow(sizes.link_width, 0),
            valid: signals(channels),
            previous: Register::narrow(channels as u32, 0),
            offering: Signal::default(),
            continuing: Signal::default(),
            contenders: Signal::default(),
            active: Signal::default(),
            word: Signal::default(),
            send: Signal::default(),
            shared: Constant::new(channels > 1),
            sends_whole: Constant::new(sizes.has_cells && sizes.switching != Switching::Wormhole),
            last_phit: constant(sizes.phits_per_word() - 1),
            log_width: constant(sizes.link_width.ilog2()),
            origin: Origin::documented::<Self>(
                "Serialiser of one link. A packet keeps the link while it has a word that can
                 go.",
            ),
        }
    }
}

impl Logic for Sender {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, phit, data, previous);

        self.offering.next = 0.into();
        self.continuing.next = 0.into();
        for c in 0..self.offer.len() {
            self.offering.next = self
                .offering
                .val()
                .replace_bit(c, self.offer[c].valid.val());
            self.continuing.next = self.continuing.val().replace_bit(
                c,
                self.offer[c].valid.val() && self.offer[c].continues.val(),
            );
        }
        for c in 0..self.stop.len() {
            if self.stop[c].val() && !(self.sends_whole.val() && self.offer[c].continues.val()) {
                self.offering.next = self.offering.val().replace_bit(c, false);
            }
            self.continuing.next = self.continuing.val() & self.offering.val();
        }
        for c in 0..self.stop.len() {
            if self.sends_whole.val() && self.offer[c].continues.val() {
                self.offering.next = self.offering.val() & self.previous.q.val();
            }
        }

        self.contenders.next = self.offering.val() & (0 - (self.previous.q.val() << 1));
        if self.contenders.val() == 0 {
            self.contenders.next = self.offering.val();
        }
        self.active.next = self.contenders.val() & (0 - self.contenders.val());
        if self.phit.q.val().any() || (self.continuing.val() & self.previous.q.val()).any() {
            self.active.next = self.previous.q.val();
        }
        if !self.shared.val() {
            self.active.next = 1.into();
        }
        self.send.next = self.phit.q.val().any() || self.offering.val().any();

        self.word.next = self.offer[0].word.val();
        for c in 0..self.offer.len() {
            if self.active.val().get_bit(c) {
                self.word.next = self.offer[c].word.val();
            }
            self.valid[c].clock.next = self.clock.val();
            self.valid[c].d.next = self.send.val() && self.active.val().get_bit(c);
            self.offer[c].start.next = self.valid[c].d.val() && self.phit.q.val() == 0;
            self.offer[c].pop.next =
                self.valid[c].d.val() && self.phit.q.val() == self.last_phit.val();
            self.tx_valid[c].next = self.valid[c].q.val();
        }
        if self.send.val() {
            self.data.d.next = self.word.val() >> (self.phit.q.val() << self.log_width.val());
            self.phit.d.next = self.phit.q.val() + 1;
            self.previous.d.next = self.active.val();
        }
        self.tx_data.next = self.data.q.val();
    }
}
