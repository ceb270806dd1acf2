//! Sends a subordinate's read data and write responses to the managers that asked.
//!
//! A message has one `rresp`, in its tag. So a beat leaves only once the next one shows whether the
//! message goes on.

use crate::cells::{constant, signals};
use crate::nodes::axi::cells::{Cutter, Queue, Scatter};
use crate::nodes::axi::channels::{AskerIn, MessageOut, ReadIn, ResponseIn};
use crate::nodes::axi::format::{PLACE_BITS, WRITE_RESPONSE};
use crate::nodes::axi::layout::Layout;
use crate::packet::WORD_BITS;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Responder {
    pub clock: Signal<In, ClockReset>,
    /// The subordinate's read data. They come in order, so `id` is not read.
    pub r: ReadIn,
    /// A word of the beat.
    pub r_data: Vec<Signal<In, Bits<32>>>,
    /// Its write responses, likewise.
    pub b: ResponseIn,
    /// Whose read is the oldest.
    pub reader: AskerIn,
    /// Whose write is the oldest.
    pub writer: AskerIn,
    /// Read data, for class 1.
    pub data: MessageOut,
    /// A word of that.
    pub words: Vec<Signal<Out, Bits<32>>>,
    /// Write responses, for class 1.
    pub response: MessageOut,
    /// An entry is `rlast` above `rresp`, and the words.
    beats: Queue,
    scatter: Scatter,
    cutter: Cutter,
    responses: Queue,
    resp: Signal<Local, Bits<2>>,
    is_last_beat: Signal<Local, Bit>,
    looks_ahead: Signal<Local, Bit>,
    moves: Signal<Local, Bit>,
    #[radix(16)]
    response_code: Constant<Bits<16>>,
    origin: Origin,
}

impl Responder {
    pub fn new(layout: &Layout) -> Self {
        Self {
            clock: Signal::default(),
            r: ReadIn::default(),
            b: ResponseIn::default(),
            reader: AskerIn::default(),
            writer: AskerIn::default(),
            data: MessageOut::default(),
            response: MessageOut::default(),
            resp: Signal::default(),
            is_last_beat: Signal::default(),
            looks_ahead: Signal::default(),
            moves: Signal::default(),
            r_data: signals(layout.beat_words()),
            words: signals(layout.lanes),
            beats: Queue::new(2, &[vec![3], vec![WORD_BITS; layout.beat_words()]].concat()),
            scatter: Scatter::new(layout.parts, layout.lanes),
            cutter: Cutter::new(layout),
            responses: Queue::new(1, &[2]),
            response_code: constant(WRITE_RESPONSE << PLACE_BITS),
            origin: Origin::documented::<Self>(
                "Turns a subordinate's read data and write responses into messages.",
            ),
        }
    }
}

impl Logic for Responder {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, beats, scatter, cutter, responses);
        self.r.ready.next = self.beats.has_room.val();
        self.beats.offer.next = self.r.valid.val();
        self.beats.entry[0].next =
            bit_cast::<32, 2>(self.r.resp.val()).replace_bit(2, self.r.last.val());
        for w in 0..self.r_data.len() {
            self.beats.entry[w + 1].next = self.r_data[w].val();
            self.scatter.whole[w].next = self.beats.head[w + 1].val();
        }
        for w in 0..self.words.len() {
            self.words[w].next = self.scatter.part[w].val();
        }
        self.resp.next = self.beats.head[0].val().get_bits::<2>(0);
        self.is_last_beat.next = self.beats.head[0].val().get_bit(2);
        self.looks_ahead.next = self.scatter.is_last.val() && !self.is_last_beat.val();

        self.cutter.slot.next = self.reader.slot.val();
        self.cutter.ends_burst.next = self.scatter.is_last.val() && self.is_last_beat.val();
        self.cutter.breaks.next = self.looks_ahead.val()
            && self.beats.second[0].val().get_bits::<2>(0) != self.resp.val();
        self.data.valid.next =
            self.beats.valid.val() && (!self.looks_ahead.val() || self.beats.has_second.val());
        self.data.last.next = self.cutter.last.val();
        self.data.node.next = self.reader.node.val();
        self.data.tag.next = (bit_cast::<16, 2>(self.resp.val()) << 13) | self.cutter.place.val();
        self.moves.next = self.data.valid.val() && self.data.ready.val();
        self.cutter.advance.next = self.moves.val();
        self.scatter.advance.next = self.moves.val();
        self.beats.pop.next = self.moves.val() && self.scatter.is_last.val();
        self.reader.retire.next = self.moves.val() && self.cutter.ends_burst.val();

        self.b.ready.next = self.responses.has_room.val();
        self.responses.offer.next = self.b.valid.val();
        self.responses.entry[0].next = bit_cast::<32, 2>(self.b.resp.val());
        self.response.valid.next = self.responses.valid.val();
        self.response.last.next = true;
        self.response.node.next = self.writer.node.val();
        self.response.tag.next = self.response_code.val()
            | (self.responses.head[0].val().get_bits::<16>(0) << 4)
            | bit_cast::<16, 4>(self.writer.slot.val());
        self.responses.pop.next = self.response.ready.val();
        self.writer.retire.next = self.responses.valid.val() && self.response.ready.val();
    }
}
