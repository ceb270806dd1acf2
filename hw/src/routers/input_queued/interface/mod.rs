//! A node's network interface: its AXI4-Stream ports, and one link to its router.
//!
//! A message is one packet, and each of its beats one flit.

mod addresser;
mod ejector;
mod injector;
mod locator;
mod merger;
mod random;

use super::header::HEADER_WORDS;
use super::layout::Layout;
use super::wires::{HeaderIn, HeaderOut};
use crate::cells::{ChannelIn, ChannelOut, StreamIn, StreamOut, repeated, signals};
use ejector::Ejector;
use injector::Injector;
use merger::Merger;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Interface {
    pub clock: Signal<In, ClockReset>,
    /// This node's number. Tie it to a constant.
    pub address: Signal<In, Bits<16>>,
    /// Its router's coordinates. Tie it to a constant.
    #[radix(16)]
    pub position: Signal<In, Bits<32>>,
    /// Where a generator of random numbers starts. Tie it to a constant other than zero.
    #[radix(16)]
    pub seed: Vec<Signal<In, Bits<32>>>,
    /// AXI4-Stream into the network.
    pub s_axis_: Vec<StreamIn>,
    /// A further word of the beat in `s_axis`.
    pub s_axis_upper: Vec<Signal<In, Bits<32>>>,
    /// How many of those are in use, from the first.
    pub s_axis_upper_words_: Vec<Signal<In, Bits<4>>>,
    /// AXI4-Stream out of the network.
    pub m_axis_: Vec<StreamOut>,
    /// A further word of the beat in `m_axis`.
    pub m_axis_upper: Vec<Signal<Out, Bits<32>>>,
    /// How many of those are in use, from the first.
    pub m_axis_upper_words_: Vec<Signal<Out, Bits<4>>>,
    /// AXI4-Stream into the network, for replies.
    pub s_reply_: Vec<StreamIn>,
    /// A further word of the beat in `s_reply`.
    pub s_reply_upper: Vec<Signal<In, Bits<32>>>,
    /// How many of those are in use, from the first.
    pub s_reply_upper_words_: Vec<Signal<In, Bits<4>>>,
    /// AXI4-Stream out of the network, for replies.
    pub m_reply_: Vec<StreamOut>,
    /// A further word of the beat in `m_reply`.
    pub m_reply_upper: Vec<Signal<Out, Bits<32>>>,
    /// How many of those are in use, from the first.
    pub m_reply_upper_words_: Vec<Signal<Out, Bits<4>>>,
    /// One channel from the router, numbered by class and then virtual channel.
    pub rx: Vec<ChannelIn>,
    /// The header of its flit.
    pub rx_header: Vec<HeaderIn>,
    /// A word of that flit's data.
    pub rx_data: Vec<Signal<In, Bits<32>>>,
    /// One channel to the router, numbered by class and then virtual channel.
    pub tx: Vec<ChannelOut>,
    /// The header of its flit.
    pub tx_header: Vec<HeaderOut>,
    /// A word of that flit's data.
    pub tx_data: Vec<Signal<Out, Bits<32>>>,
    /// The router has its tables, so messages may be sent.
    pub is_open_: Vec<Signal<In, Bit>>,
    injector: Vec<Injector>,
    merger: Merger,
    ejector: Vec<Ejector>,
    /// Masks of one class's channels.
    credits: Signal<Local, Bits<32>>,
    arrivals: Signal<Local, Bits<32>>,
    _sizes: Sizes,
    origin: Origin,
}

inputs!(
    Interface: clock, address, position, seed, s_axis_, s_axis_upper, s_axis_upper_words_, m_axis_,
    s_reply_, s_reply_upper, s_reply_upper_words_, m_reply_, rx, rx_header, rx_data, tx,
    is_open_
);

struct Sizes {
    virtual_channels: usize,
    beat_words: usize,
    flit_words: usize,
    /// Of one class.
    seeds: usize,
}

/// The generators of random numbers in an interface.
pub fn seeds(layout: &Layout) -> usize {
    layout.classes() * addresser::seeds(layout)
}

impl Interface {
    pub fn new(layout: &Layout) -> Self {
        let (classes, flit_words) = (layout.classes(), layout.flit_widths().len());
        let (replies, upper) = (classes - 1, layout.beat_words as usize - 1);
        let virtual_channels = layout.virtual_channels();
        Self {
            clock: Signal::default(),
            address: Signal::default(),
            position: Signal::default(),
            credits: Signal::default(),
            arrivals: Signal::default(),
            seed: signals(seeds(layout)),
            s_axis_: signals(1),
            s_axis_upper: signals(upper),
            s_axis_upper_words_: signals(upper.min(1)),
            m_axis_: signals(1),
            m_axis_upper: signals(upper),
            m_axis_upper_words_: signals(upper.min(1)),
            s_reply_: signals(replies),
            s_reply_upper: signals(replies * upper),
            s_reply_upper_words_: signals(replies * upper.min(1)),
            m_reply_: signals(replies),
            m_reply_upper: signals(replies * upper),
            m_reply_upper_words_: signals(replies * upper.min(1)),
            rx: signals(layout.channels()),
            rx_header: signals(1),
            rx_data: signals(flit_words - HEADER_WORDS),
            tx: signals(layout.channels()),
            tx_header: signals(1),
            tx_data: signals(flit_words - HEADER_WORDS),
            is_open_: signals(layout.service.iter().len()),
            injector: repeated(classes, || Injector::new(layout)),
            merger: Merger::new(layout),
            ejector: repeated(classes, || Ejector::new(layout)),
            _sizes: Sizes {
                virtual_channels,
                beat_words: upper + 1,
                flit_words,
                seeds: addresser::seeds(layout),
            },
            origin: Origin::documented::<Self>(
                "The network interface of one node: its AXI4-Stream ports and the link to its router.",
            ),
        }
    }
}

impl Logic for Interface {
    #[hdl_gen]
    fn update(&mut self) {
        for k in 0..self.injector.len() {
            self.injector[k].upper_words.next = 0.into();
        }
        for k in 0..self.s_axis_.len() {
            StreamIn::link(&mut self.s_axis_[k], &mut self.injector[k].s_axis);
            StreamOut::link(&mut self.m_axis_[k], &mut self.ejector[k].m_axis);
        }
        for w in 0..self.s_axis_upper.len() {
            self.injector[0].upper[w].next = self.s_axis_upper[w].val();
            self.injector[0].upper_words.next = self.s_axis_upper_words_[0].val();
            self.m_axis_upper[w].next = self.ejector[0].upper[w].val();
            self.m_axis_upper_words_[0].next = self.ejector[0].upper_words.val();
        }
        for k in 0..self.s_reply_.len() {
            StreamIn::link(&mut self.s_reply_[k], &mut self.injector[k + 1].s_axis);
            StreamOut::link(&mut self.m_reply_[k], &mut self.ejector[k + 1].m_axis);
        }
        for w in 0..self.s_reply_upper.len() {
            self.injector[1].upper[w].next = self.s_reply_upper[w].val();
            self.injector[1].upper_words.next = self.s_reply_upper_words_[0].val();
            self.m_reply_upper[w].next = self.ejector[1].upper[w].val();
            self.m_reply_upper_words_[0].next = self.ejector[1].upper_words.val();
        }

        for k in 0..self.injector.len() {
            self.credits.next = 0.into();
            self.arrivals.next = 0.into();
            for count in self._sizes.virtual_channels..(self._sizes.virtual_channels + 1) {
                for v in 0..self._sizes.virtual_channels {
                    self.credits.next = self
                        .credits
                        .val()
                        .replace_bit(v, self.tx[k * count + v].credit.val());
                    self.arrivals.next = self
                        .arrivals
                        .val()
                        .replace_bit(v, self.rx[k * count + v].valid.val());
                    self.rx[k * count + v].credit.next = self.ejector[k].credit.val().get_bit(v);
                }
            }
            self.injector[k].clock.next = self.clock.val();
            self.injector[k].address.next = self.address.val();
            self.injector[k].position.next = self.position.val();
            self.injector[k].credit.next = self.credits.val();
            self.injector[k].is_held_up.next = self.merger.is_held_up[k].val();
            for i in 0..self.is_open_.len() {
                self.injector[k].is_held_up.next =
                    self.merger.is_held_up[k].val() || !self.is_open_[i].val();
            }
            for seeds in self._sizes.seeds..(self._sizes.seeds + 1) {
                for s in 0..self._sizes.seeds {
                    self.injector[k].seed[s].next = self.seed[k * seeds + s].val();
                }
            }
            self.merger.sent[k].next = self.injector[k].sent.val();
            self.merger.tails[k].next = self.injector[k].tail.val();
            for words in self._sizes.flit_words..(self._sizes.flit_words + 1) {
                for w in 0..self._sizes.flit_words {
                    self.merger.flits[k * words + w].next = self.injector[k].flit[w].val();
                }
            }

            self.ejector[k].clock.next = self.clock.val();
            self.ejector[k].channel.next = self.arrivals.val();
            self.ejector[k].tail.next = self.rx_header[0].tail.val();
            self.ejector[k].route.next = self.rx_header[0].route.val();
            self.ejector[k].label.next = self.rx_header[0].label.val();
            for w in 0..self._sizes.beat_words {
                self.ejector[k].data[w].next = self.rx_data[w].val();
            }
        }

        clock!(self, clock, merger);
        for c in 0..self.tx.len() {
            self.tx[c].valid.next = self.merger.tx_valid.val().get_bit(c);
        }
        self.tx_header[0].tail.next = self.merger.tx_tail.val();
        self.tx_header[0].route.next = self.merger.tx_flit[0].val();
        self.tx_header[0].waypoint.next = self.merger.tx_flit[1].val();
        self.tx_header[0].label.next = self.merger.tx_flit[2].val();
        for w in 0..self.tx_data.len() {
            self.tx_data[w].next = self.merger.tx_flit[w + 3].val();
        }
    }
}
