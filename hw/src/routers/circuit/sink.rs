//! The crossbar's output to the processor, which all the circuits that end here share.
//!
//! It is a word wide, so they take turns a word at a time and none waits for another to finish.
//! Their messages interleave on AXI4-Stream, each under its own `tid`.

use super::interfaces::BeatReader;
use super::sizes::Sizes;
use crate::cells::StreamOut;
use crate::cells::signals;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Sink {
    pub clock: Signal<In, ClockReset>,
    /// The words of the circuit at one input, if it ends here.
    pub beat: Vec<BeatReader>,
    /// AXI4-Stream out of the network.
    pub m_axis: StreamOut,
    source: Register<Bits<16>>,
    tag: Register<Bits<16>>,
    data: Register<Bits<32>>,
    valid: Register<Bit>,
    last: Register<Bit>,
    /// Masks of inputs. These are above the last one that was served, and go first.
    favoured: Register<Bits<32>>,
    offering: Signal<Local, Bits<32>>,
    contenders: Signal<Local, Bits<32>>,
    served: Signal<Local, Bits<32>>,
    origin: Origin,
}

impl Sink {
    pub fn new(sizes: &Sizes) -> Self {
        let dimensions = sizes.dimensions();
        Self {
            clock: Signal::default(),
            beat: signals(dimensions as usize + 1),
            m_axis: StreamOut::default(),
            source: Register::narrow(dimensions, 0),
            tag: Register::default(),
            data: Register::default(),
            valid: Register::default(),
            last: Register::default(),
            favoured: Register::narrow(dimensions + 1, 0),
            offering: Signal::default(),
            contenders: Signal::default(),
            served: Signal::default(),
            origin: Origin::documented::<Self>(
                "Offers the words of the circuits that end here on AXI4-Stream, in turn.",
            ),
        }
    }
}

impl Logic for Sink {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, source, tag, data, valid, last, favoured);
        self.m_axis.tdata.next = self.data.q.val();
        self.m_axis.tvalid.next = self.valid.q.val();
        self.m_axis.tlast.next = self.last.q.val();
        self.m_axis.tid.next = self.source.q.val();
        self.m_axis.tuser.next = bit_cast::<24, 16>(self.tag.q.val());

        self.offering.next = 0.into();
        if !self.valid.q.val() || self.m_axis.tready.val() {
            for i in 0..self.beat.len() {
                self.offering.next = self.offering.val().replace_bit(i, self.beat[i].valid.val());
            }
            self.valid.d.next = self.offering.val().any();
        }
        self.contenders.next = self.offering.val() & self.favoured.q.val();
        if self.contenders.val() == 0 {
            self.contenders.next = self.offering.val();
        }
        self.served.next = self.contenders.val() & (0 - self.contenders.val());
        if self.offering.val().any() {
            self.favoured.d.next = self.contenders.val() ^ (0 - self.contenders.val());
        }
        for i in 0..self.beat.len() {
            self.beat[i].taken.next = self.served.val().get_bit(i);
            if self.served.val().get_bit(i) {
                self.data.d.next = self.beat[i].word.val();
                self.last.d.next = self.beat[i].last.val();
                self.source.d.next = self.beat[i].source.val();
                self.tag.d.next = self.beat[i].tag.val();
            }
        }
    }
}
