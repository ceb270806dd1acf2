//! The deserialiser of one link. A word is shown in the cycle after its last phit.

use super::sizes::Sizes;
use crate::cells::{constant, counter, signals};
use crate::packet::WORD_BITS;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Receiver {
    pub clock: Signal<In, ClockReset>,
    /// The link's data wires.
    pub rx_data: Signal<In, Bits<32>>,
    /// They hold a phit of this channel.
    pub rx_valid: Vec<Signal<In, Bit>>,
    /// The last word's worth of phits.
    pub word: Signal<Out, Bits<32>>,
    /// `word` is whole, and for this channel.
    pub write: Vec<Signal<Out, Bit>>,
    /// Phits enter at the top and move down.
    gathered: Register<Bits<32>>,
    phit: Register<Bits<5>>,
    complete: Vec<Register<Bit>>,
    arriving: Signal<Local, Bit>,
    width: Constant<Bits<6>>,
    top_offset: Constant<Bits<6>>,
    last_phit: Constant<Bits<5>>,
    origin: Origin,
}

impl Receiver {
    pub fn new(sizes: &Sizes, channels: usize) -> Self {
        Self {
            clock: Signal::default(),
            rx_data: Signal::default(),
            rx_valid: signals(channels),
            word: Signal::default(),
            write: signals(channels),
            gathered: Register::default(),
            phit: counter(sizes.phits_per_word() - 1),
            complete: signals(channels),
            arriving: Signal::default(),
            width: constant(sizes.link_width),
            top_offset: constant(WORD_BITS - sizes.link_width),
            last_phit: constant(sizes.phits_per_word() - 1),
            origin: Origin::documented::<Self>("Deserialiser of one link."),
        }
    }
}

impl Logic for Receiver {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, gathered, phit);
        self.word.next = self.gathered.q.val();
        self.arriving.next = false;
        for c in 0..self.rx_valid.len() {
            self.arriving.next = self.arriving.val() || self.rx_valid[c].val();
            self.complete[c].clock.next = self.clock.val();
            self.complete[c].d.next =
                self.rx_valid[c].val() && self.phit.q.val() == self.last_phit.val();
            self.write[c].next = self.complete[c].q.val();
        }
        if self.arriving.val() {
            self.gathered.d.next = (self.gathered.q.val() >> self.width.val())
                | (self.rx_data.val() << self.top_offset.val());
            self.phit.d.next = self.phit.q.val() + 1;
        }
    }
}
