//! Both bridges of one node, and the streams that they share.

use super::cells::Merger;
use super::channels::{
    AddressIn, AddressOut, ArrivalOut, AskerOut, MessageOut, ReadIn, ReadOut, ResponseIn,
    ResponseOut, WriteIn, WriteOut,
};
use super::layout::Layout;
use super::manager::{Reader, Writer};
use super::sorter::Sorter;
use super::subordinate::{Dispatcher, Responder};
use crate::cells::{StreamReceiver, StreamSender, constant, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Bridge {
    pub clock: Signal<In, ClockReset>,
    /// Write addresses from this node's manager.
    pub s_aw: AddressIn,
    /// Write data from the manager.
    pub s_w: WriteIn,
    /// A word of `wdata`.
    pub s_w_data: Vec<Signal<In, Bits<32>>>,
    /// That word's bits of `wstrb`.
    pub s_w_strb: Vec<Signal<In, Bits<4>>>,
    /// Write responses to the manager.
    pub s_b: ResponseOut,
    /// Read addresses from the manager.
    pub s_ar: AddressIn,
    /// Read data to the manager.
    pub s_r: ReadOut,
    /// A word of `rdata`.
    pub s_r_data: Vec<Signal<Out, Bits<32>>>,
    /// Write addresses to this node's subordinate.
    pub m_aw: AddressOut,
    /// Write data to the subordinate.
    pub m_w: WriteOut,
    /// A word of `wdata`.
    pub m_w_data: Vec<Signal<Out, Bits<32>>>,
    /// That word's bits of `wstrb`.
    pub m_w_strb: Vec<Signal<Out, Bits<4>>>,
    /// Write responses from the subordinate.
    pub m_b: ResponseIn,
    /// Read addresses to the subordinate.
    pub m_ar: AddressOut,
    /// Read data from the subordinate.
    pub m_r: ReadIn,
    /// A word of `rdata`.
    pub m_r_data: Vec<Signal<In, Bits<32>>>,
    /// Requests into the network.
    pub tx: StreamSender,
    /// A further word of the transfer in `tx`.
    pub tx_upper: Vec<Signal<Out, Bits<32>>>,
    /// How many of those are in use: all.
    pub tx_upper_words_: Vec<Signal<Out, Bits<4>>>,
    /// Requests out of the network.
    pub rx: StreamReceiver,
    /// A further word of the transfer in `rx`.
    pub rx_upper: Vec<Signal<In, Bits<32>>>,
    /// Not read.
    pub rx_upper_words_: Vec<Signal<In, Bits<4>>>,
    /// Replies into the network.
    pub reply_tx: StreamSender,
    /// A further word of the transfer in `reply_tx`.
    pub reply_tx_upper: Vec<Signal<Out, Bits<32>>>,
    /// How many of those are in use: all.
    pub reply_tx_upper_words_: Vec<Signal<Out, Bits<4>>>,
    /// Replies out of the network.
    pub reply_rx: StreamReceiver,
    /// A further word of the transfer in `reply_rx`.
    pub reply_rx_upper: Vec<Signal<In, Bits<32>>>,
    /// Not read.
    pub reply_rx_upper_words_: Vec<Signal<In, Bits<4>>>,
    reader: Reader,
    writer: Writer,
    dispatcher: Dispatcher,
    responder: Responder,
    requests: Merger,
    replies: Merger,
    sorter: Sorter,
    reply: Vec<Signal<Local, Bits<32>>>,
    upper_words: Constant<Bits<4>>,
    _lanes: usize,
    origin: Origin,
}

inputs!(
    Bridge: clock, s_aw, s_w, s_w_data, s_w_strb, s_b, s_ar, s_r, m_aw, m_w, m_b, m_ar, m_r, m_r_data,
    tx, rx, rx_upper, rx_upper_words_, reply_tx, reply_rx, reply_rx_upper, reply_rx_upper_words_
);

impl Bridge {
    pub fn new(layout: &Layout) -> Self {
        let (words, upper) = (layout.beat_words(), layout.lanes - 1);
        // Read data, pulled data, write responses and grants.
        let repliers = if layout.pulls_writes() {
            0b1111
        } else {
            0b0101
        };
        Self {
            clock: Signal::default(),
            s_aw: AddressIn::default(),
            s_w: WriteIn::default(),
            s_b: ResponseOut::default(),
            s_ar: AddressIn::default(),
            s_r: ReadOut::default(),
            m_aw: AddressOut::default(),
            m_w: WriteOut::default(),
            m_b: ResponseIn::default(),
            m_ar: AddressOut::default(),
            m_r: ReadIn::default(),
            tx: StreamSender::default(),
            rx: StreamReceiver::default(),
            reply_tx: StreamSender::default(),
            reply_rx: StreamReceiver::default(),
            s_w_data: signals(words),
            s_w_strb: signals(words),
            s_r_data: signals(words),
            m_w_data: signals(words),
            m_w_strb: signals(words),
            m_r_data: signals(words),
            tx_upper: signals(upper),
            tx_upper_words_: signals(upper.min(1)),
            rx_upper: signals(upper),
            rx_upper_words_: signals(upper.min(1)),
            reply_tx_upper: signals(upper),
            reply_tx_upper_words_: signals(upper.min(1)),
            reply_rx_upper: signals(upper),
            reply_rx_upper_words_: signals(upper.min(1)),
            reader: Reader::new(layout),
            writer: Writer::new(layout),
            dispatcher: Dispatcher::new(layout),
            responder: Responder::new(layout),
            requests: Merger::new(layout, [2, 2], 0b11),
            replies: Merger::new(layout, [4, 2], repliers),
            sorter: Sorter::new(layout),
            reply: signals(layout.lanes),
            upper_words: constant(upper as u32),
            _lanes: layout.lanes,
            origin: Origin::documented::<Self>(
                "AXI4 bridges for one node's manager and subordinate.",
            ),
        }
    }
}

impl Logic for Bridge {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(
            self, clock, reader, writer, dispatcher, responder, requests, replies, sorter
        );
        AddressIn::link(&mut self.s_aw, &mut self.writer.aw);
        WriteIn::link(&mut self.s_w, &mut self.writer.w);
        ResponseOut::link(&mut self.s_b, &mut self.writer.b);
        AddressIn::link(&mut self.s_ar, &mut self.reader.ar);
        ReadOut::link(&mut self.s_r, &mut self.reader.r);
        AddressOut::link(&mut self.m_aw, &mut self.dispatcher.aw);
        WriteOut::link(&mut self.m_w, &mut self.dispatcher.w);
        ResponseIn::link(&mut self.m_b, &mut self.responder.b);
        AddressOut::link(&mut self.m_ar, &mut self.dispatcher.ar);
        ReadIn::link(&mut self.m_r, &mut self.responder.r);
        for w in 0..self.s_w_data.len() {
            self.writer.w_data[w].next = self.s_w_data[w].val();
            self.writer.w_strb[w].next = self.s_w_strb[w].val();
            self.s_r_data[w].next = self.reader.r_data[w].val();
            self.m_w_data[w].next = self.dispatcher.w_data[w].val();
            self.m_w_strb[w].next = self.dispatcher.w_strb[w].val();
            self.responder.r_data[w].next = self.m_r_data[w].val();
        }
        AskerOut::join(&mut self.dispatcher.reader, &mut self.responder.reader);
        AskerOut::join(&mut self.dispatcher.writer, &mut self.responder.writer);

        MessageOut::join(&mut self.reader.request, &mut self.requests.sender[0]);
        MessageOut::join(&mut self.writer.request, &mut self.requests.sender[1]);
        MessageOut::join(&mut self.responder.data, &mut self.replies.sender[0]);
        MessageOut::join(&mut self.writer.pulled, &mut self.replies.sender[1]);
        MessageOut::join(&mut self.responder.response, &mut self.replies.sender[2]);
        MessageOut::join(&mut self.dispatcher.grant, &mut self.replies.sender[3]);
        StreamSender::link(&mut self.tx, &mut self.requests.tx);
        StreamSender::link(&mut self.reply_tx, &mut self.replies.tx);
        StreamReceiver::link(&mut self.rx, &mut self.dispatcher.rx);

        self.reply_rx.tready.next = true;
        self.sorter.valid.next = self.reply_rx.tvalid.val();
        self.sorter.last.next = self.reply_rx.tlast.val();
        self.sorter.tag.next = self.reply_rx.tuser.val().get_bits::<16>(0);
        ArrivalOut::join(&mut self.sorter.read_data, &mut self.reader.arrival);
        ArrivalOut::join(&mut self.sorter.write_data, &mut self.dispatcher.pulled);
        ArrivalOut::join(&mut self.sorter.grant, &mut self.writer.grant);
        ArrivalOut::join(&mut self.sorter.response, &mut self.writer.response);

        self.reply[0].next = self.reply_rx.tdata.val();
        for w in 0..self.tx_upper.len() {
            self.tx_upper[w].next = self.requests.upper[w].val();
            self.reply_tx_upper[w].next = self.replies.upper[w].val();
            self.dispatcher.upper[w].next = self.rx_upper[w].val();
            self.reply[w + 1].next = self.reply_rx_upper[w].val();
        }
        for w in 0..self.tx_upper_words_.len() {
            self.tx_upper_words_[w].next = self.upper_words.val();
            self.reply_tx_upper_words_[w].next = self.upper_words.val();
        }
        for lanes in self._lanes..(self._lanes + 1) {
            for w in 0..self._lanes {
                self.requests.words[w].next = self.reader.request_words[w].val();
                self.requests.words[lanes + w].next = self.writer.request_words[w].val();
                self.replies.words[w].next = self.responder.words[w].val();
                self.replies.words[lanes + w].next = self.writer.pulled_words[w].val();
                self.reader.arriving[w].next = self.reply[w].val();
                self.dispatcher.pulled_words[w].next = self.reply[w].val();
            }
        }
    }
}
