//! Checks and counts the words of one class that reach a node.
//!
//! The seal shows a word that has changed or gone astray. The count shows one too many or too few,
//! and the checksum a copy in place of a lost one. Two words in a row that must be in order are
//! checked for that too.

use super::word::{Schedule, Seal, Shuffle};
use crate::cells::{StreamReceiver, constant, counter};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Consumer {
    pub clock: Signal<In, ClockReset>,
    /// This node's number.
    pub address: Signal<In, Bits<16>>,
    /// Low to refuse a word in the next cycle.
    pub willing: Signal<In, Bit>,
    /// AXI4-Stream out of the network.
    pub port: StreamReceiver,
    /// How many have arrived.
    pub messages: Signal<Out, Bits<32>>,
    /// How many have arrived.
    pub words: Signal<Out, Bits<32>>,
    /// As many words have arrived as were sent to this node.
    pub complete: Signal<Out, Bit>,
    /// A seal, the order or the checksum is wrong. High for at least that cycle.
    pub wrong: Signal<Out, Bit>,
    /// A word arrives although all have. High for that cycle.
    pub extra: Signal<Out, Bit>,
    ready: Register<Bit>,
    message_count: Register<Bits<32>>,
    word_count: Register<Bits<32>>,
    sum: Register<Bits<16>>,
    /// These four are of the word before: its message goes on, from there, with a serial number
    /// that ends so.
    continues: Register<Bit>,
    source: Register<Bits<16>>,
    packet: Register<Bits<24>>,
    expected: Register<Bits<4>>,
    serial: Signal<Local, Bits<16>>,
    follows: Signal<Local, Bit>,
    shuffle: Shuffle,
    seal: Seal,
    keeps_order: Constant<Bit>,
    #[radix(10)]
    all_words: Constant<Bits<32>>,
    #[radix(16)]
    checksum: Constant<Bits<16>>,
    origin: Origin,
}

impl Consumer {
    pub fn new(schedule: &Schedule, keeps_order: bool) -> Self {
        Self {
            clock: Signal::default(),
            address: Signal::default(),
            willing: Signal::default(),
            port: StreamReceiver::default(),
            messages: Signal::default(),
            words: Signal::default(),
            complete: Signal::default(),
            wrong: Signal::default(),
            extra: Signal::default(),
            ready: Register::default(),
            message_count: counter(schedule.messages + 1),
            word_count: counter(schedule.words + 1),
            sum: Register::default(),
            continues: Register::default(),
            source: counter(schedule.nodes - 1),
            packet: Register::default(),
            expected: Register::default(),
            serial: Signal::default(),
            follows: Signal::default(),
            shuffle: Shuffle::default(),
            seal: Seal::default(),
            keeps_order: Constant::new(keeps_order),
            all_words: constant(schedule.words),
            checksum: constant(schedule.checksum),
            origin: Origin::documented::<Self>(
                "Checks the seal and order of each word that arrives, and their count and sum.",
            ),
        }
    }
}

impl Logic for Consumer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            ready,
            message_count,
            word_count,
            sum,
            continues,
            source,
            packet,
            expected
        );
        self.port.tready.next = self.ready.q.val();
        self.ready.d.next = self.willing.val();
        self.messages.next = self.message_count.q.val();
        self.words.next = self.word_count.q.val();
        self.complete.next = self.word_count.q.val() == self.all_words.val();

        self.serial.next = self.port.tdata.val().get_bits::<16>(0);
        self.shuffle.value.next = self.serial.val();
        self.seal.serial.next = self.serial.val();
        self.seal.source.next = self.port.tid.val();
        self.seal.destination.next = self.address.val();
        self.seal.tag.next = self.port.tuser.val().get_bits::<16>(0);
        self.seal.last.next = self.port.tlast.val();
        self.follows.next = self.continues.q.val()
            && self.port.tid.val() == self.source.q.val()
            && (self.keeps_order.val() || self.port.tuser.val() == self.packet.q.val());

        self.wrong.next = self.complete.val() && self.sum.q.val() != self.checksum.val();
        self.extra.next = false;
        if self.ready.q.val() && self.port.tvalid.val() {
            if self.port.tdata.val().get_bits::<16>(16) != self.seal.seal.val()
                || (self.follows.val()
                    && self.serial.val().get_bits::<4>(0) != self.expected.q.val())
            {
                self.wrong.next = true;
            }
            self.extra.next = self.complete.val();
            self.word_count.d.next = self.word_count.q.val() + 1;
            if self.port.tlast.val() {
                self.message_count.d.next = self.message_count.q.val() + 1;
            }
            self.sum.d.next = self.sum.q.val() + self.serial.val();
            self.continues.d.next = !self.port.tlast.val();
            self.source.d.next = self.port.tid.val();
            self.packet.d.next = self.port.tuser.val();
            self.expected.d.next = self.shuffle.successor.val().get_bits::<4>(0);
        }
    }
}
