//! One direction of a link that takes more than a cycle, or is narrower than a flit.
//!
//! A narrow link takes a cycle for each phit, and one more. The router that feeds it rests meanwhile.

mod gearbox;
mod word_delay;

use super::header::HEADER_WORDS;
use super::layout::Layout;
use super::wires::{HeaderIn, HeaderOut};
use crate::cells::{ChannelIn, ChannelOut, Delay, constant, counter, repeated, signals};
use gearbox::Gearbox;
use ocube_netlist::prelude::*;
use word_delay::WordDelay;

/// What a link adds to plain wires.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub flit_cycles: u32,
    pub credit_cycles: u32,
    pub wires: u32,
}

#[derive(LogicBlock, Documented)]
pub struct Link {
    pub clock: Signal<In, ClockReset>,
    /// One channel from the sending router.
    pub rx: Vec<ChannelIn>,
    /// The header of its flit.
    pub rx_header: Vec<HeaderIn>,
    /// A word of that flit's data.
    pub rx_data: Vec<Signal<In, Bits<32>>>,
    /// One channel to the receiving router.
    pub tx: Vec<ChannelOut>,
    /// The header of its flit.
    pub tx_header: Vec<HeaderOut>,
    /// A word of that flit's data.
    pub tx_data: Vec<Signal<Out, Bits<32>>>,
    serialiser_: Vec<Gearbox>,
    deserialiser_: Vec<Gearbox>,
    /// The channel and the tail bit go with a flit's last phit. A strobe goes with each.
    valid: Delay,
    tail: Delay,
    strobe: Delay,
    words: WordDelay,
    credits: Delay,
    /// Of the flit that is being serialised: its phits that are left, its channel, its tail bit.
    phits_left: Register<Bits<16>>,
    sending: Register<Bits<32>>,
    sending_tail: Register<Bit>,
    /// Of the flit that has been put together.
    received: Register<Bits<32>>,
    received_tail: Register<Bit>,
    channels: Signal<Local, Bits<32>>,
    is_tail: Signal<Local, Bit>,
    flit: Vec<Signal<Local, Bits<32>>>,
    #[radix(10)]
    phits: Constant<Bits<16>>,
    _phit_words: usize,
    _carried_words: usize,
    origin: Origin,
}

inputs!(Link: clock, rx, rx_header, rx_data, tx);

impl Link {
    pub fn new(layout: &Layout, span: Span) -> Self {
        let (widths, carried) = (layout.flit_widths(), layout.header.widths(span.wires));
        let (channels, phits) = (
            layout.channels() as u32,
            layout.fabric.link_width() / span.wires,
        );
        let gearbox = || repeated((phits > 1).into(), || Gearbox::new(&widths, span.wires));
        Self {
            clock: Signal::default(),
            sending_tail: Register::default(),
            received_tail: Register::default(),
            channels: Signal::default(),
            is_tail: Signal::default(),
            rx: signals(layout.channels()),
            rx_header: signals(1),
            rx_data: signals(widths.len() - HEADER_WORDS),
            tx: signals(layout.channels()),
            tx_header: signals(1),
            tx_data: signals(widths.len() - HEADER_WORDS),
            serialiser_: gearbox(),
            deserialiser_: gearbox(),
            valid: Delay::new(channels, span.flit_cycles),
            tail: Delay::new(1, span.flit_cycles),
            strobe: Delay::new(1, span.flit_cycles),
            words: WordDelay::new(&carried, span.flit_cycles),
            // Credits that need no delay are wired past the link.
            credits: match span.credit_cycles {
                0 => Delay::new(0, 1),
                cycles => Delay::new(channels, cycles),
            },
            phits_left: counter(phits),
            sending: Register::narrow(channels, 0),
            received: Register::narrow(channels, 0),
            flit: signals(widths.len()),
            phits: constant(phits),
            _phit_words: carried.len() - HEADER_WORDS,
            _carried_words: carried.len(),
            origin: Origin::documented::<Self>(
                "One direction of a long or narrow link, with the credits that come back.",
            ),
        }
    }
}

impl Logic for Link {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, valid, tail, strobe, words, credits);
        dff_setup!(
            self,
            clock,
            phits_left,
            sending,
            sending_tail,
            received,
            received_tail
        );
        self.channels.next = 0.into();
        for c in 0..self.tx.len() {
            self.channels.next = self.channels.val().replace_bit(c, self.tx[c].credit.val());
            self.rx[c].credit.next = self.credits.late.val().get_bit(c);
        }
        self.credits.early.next = self.channels.val();

        self.channels.next = 0.into();
        for c in 0..self.rx.len() {
            self.channels.next = self.channels.val().replace_bit(c, self.rx[c].valid.val());
        }
        self.is_tail.next = self.rx_header[0].tail.val();
        self.flit[0].next = self.rx_header[0].route.val();
        self.flit[1].next = self.rx_header[0].waypoint.val();
        self.flit[2].next = self.rx_header[0].label.val();
        for w in 0..self.rx_data.len() {
            self.flit[w + 3].next = self.rx_data[w].val();
        }
        self.words.valid.next = self.channels.val().any();
        self.strobe.early.next = bits::<32>(0).replace_bit(0, self.phits_left.q.val().any());

        for i in 0..self.serialiser_.len() {
            self.serialiser_[i].clock.next = self.clock.val();
            self.serialiser_[i].load_header.next = self.channels.val().any();
            self.serialiser_[i].load_data.next = self.channels.val().any();
            self.serialiser_[i].shift.next = self.phits_left.q.val().any();
            for w in 0..self._phit_words {
                self.serialiser_[i].phit[w].next = 0.into();
            }
            for w in 0..self.flit.len() {
                self.serialiser_[i].given[w].next = self.flit[w].val();
                self.flit[w].next = self.serialiser_[i].flit[w].val();
            }
            if self.channels.val().any() {
                self.phits_left.d.next = self.phits.val();
                self.sending.d.next = self.channels.val();
                self.sending_tail.d.next = self.is_tail.val();
            } else if self.phits_left.q.val().any() {
                self.phits_left.d.next = self.phits_left.q.val() - 1;
            }
            self.words.valid.next = self.phits_left.q.val().any();
            self.is_tail.next = self.sending_tail.q.val();
            self.channels.next = 0.into();
            if self.phits_left.q.val() == 1 {
                self.channels.next = self.sending.q.val();
            }
        }

        self.valid.early.next = self.channels.val();
        self.tail.early.next = bits::<32>(0).replace_bit(0, self.is_tail.val());
        self.channels.next = self.valid.late.val();
        self.is_tail.next = self.tail.late.val().get_bit(0);
        for w in 0..self._carried_words {
            self.words.early[w].next = self.flit[w].val();
            self.flit[w].next = self.words.late[w].val();
        }

        for i in 0..self.deserialiser_.len() {
            self.deserialiser_[i].clock.next = self.clock.val();
            self.deserialiser_[i].load_header.next = self.channels.val().any();
            self.deserialiser_[i].load_data.next = false;
            self.deserialiser_[i].shift.next = self.strobe.late.val().get_bit(0);
            for w in 0..self._phit_words {
                self.deserialiser_[i].phit[w].next = self.flit[w + 3].val();
            }
            for w in 0..self.flit.len() {
                self.deserialiser_[i].given[w].next = self.flit[w].val();
                self.flit[w].next = self.deserialiser_[i].flit[w].val();
            }
            self.received.d.next = self.channels.val();
            self.received_tail.d.next = self.is_tail.val();
            self.channels.next = self.received.q.val();
            self.is_tail.next = self.received_tail.q.val();
        }

        for c in 0..self.tx.len() {
            self.tx[c].valid.next = self.channels.val().get_bit(c);
        }
        self.tx_header[0].tail.next = self.is_tail.val();
        self.tx_header[0].route.next = self.flit[0].val();
        self.tx_header[0].waypoint.next = self.flit[1].val();
        self.tx_header[0].label.next = self.flit[2].val();
        for w in 0..self.tx_data.len() {
            self.tx_data[w].next = self.flit[w + 3].val();
        }
    }
}
