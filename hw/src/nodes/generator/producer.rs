//! Sends one class's messages. Their lengths run from one word to the longest, over and over.
//!
//! A word is sealed in the cycle before it is offered, so at most every other cycle has one.

use super::word::{FIRST_SERIAL, Schedule, Seal, Shuffle};
use crate::cells::{StreamIn, constant, counter};
use ocube_netlist::prelude::*;

/// The processor's end of the stream into the network.
#[derive(Default, LogicInterface, Documented)]
#[documented_as(StreamIn)]
pub struct Sending {
    pub tdata: Signal<Out, Bits<32>>,
    pub tvalid: Signal<Out, Bit>,
    pub tready: Signal<In, Bit>,
    pub tlast: Signal<Out, Bit>,
    pub tdest: Signal<Out, Bits<16>>,
    pub tuser: Signal<Out, Bits<16>>,
    pub dropped: Signal<In, Bit>,
}
inputs!(Sending: tready, dropped);

#[derive(LogicBlock, Documented)]
pub struct Producer {
    pub clock: Signal<In, ClockReset>,
    /// This node's number.
    pub address: Signal<In, Bits<16>>,
    /// Low to put off the next word.
    pub willing: Signal<In, Bit>,
    /// AXI4-Stream into the network.
    pub port: Sending,
    valid: Register<Bit>,
    last: Register<Bit>,
    #[radix(16)]
    serial: Register<Bits<16>>,
    upper: Register<Bits<16>>,
    destination: Register<Bits<16>>,
    /// The messages sent, which is the tag of the next.
    sent: Register<Bits<16>>,
    /// Which word of its message is on offer, and which is the last.
    place: Register<Bits<8>>,
    last_place: Register<Bits<8>>,
    shuffle: Shuffle,
    seal: Seal,
    #[radix(10)]
    messages: Constant<Bits<16>>,
    #[radix(10)]
    last_node: Constant<Bits<16>>,
    longest_last_place: Constant<Bits<8>>,
    origin: Origin,
}

impl Producer {
    pub fn new(schedule: &Schedule) -> Self {
        Self {
            clock: Signal::default(),
            address: Signal::default(),
            willing: Signal::default(),
            port: Sending::default(),
            valid: Register::default(),
            last: Register::default(),
            serial: Register::new(FIRST_SERIAL.to_bits()),
            upper: Register::default(),
            destination: counter(schedule.nodes - 1),
            sent: counter(schedule.messages),
            place: counter(schedule.longest - 1),
            last_place: counter(schedule.longest - 1),
            shuffle: Shuffle::default(),
            seal: Seal::default(),
            messages: constant(schedule.messages),
            last_node: constant(schedule.nodes - 1),
            longest_last_place: constant(schedule.longest - 1),
            origin: Origin::documented::<Self>(
                "Sends messages of sealed words to each node in turn, starting with its own.",
            ),
        }
    }
}

impl Logic for Producer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self,
            clock,
            valid,
            last,
            serial,
            upper,
            destination,
            sent,
            place,
            last_place
        );
        self.port.tdata.next = (bit_cast::<32, 16>(self.upper.q.val()) << 16)
            | bit_cast::<32, 16>(self.serial.q.val());
        self.port.tvalid.next = self.valid.q.val();
        self.port.tlast.next = self.last.q.val();
        self.port.tdest.next = self.destination.q.val();
        self.port.tuser.next = self.sent.q.val();

        if self.sent.q.val() == 0 {
            self.destination.d.next = self.address.val();
        }
        self.shuffle.value.next = self.serial.q.val();
        if self.valid.q.val() && self.port.tready.val() {
            self.serial.d.next = self.shuffle.successor.val();
            self.place.d.next = self.place.q.val() + 1;
            if self.last.q.val() {
                self.place.d.next = 0.into();
                self.sent.d.next = self.sent.q.val() + 1;
                self.destination.d.next = self.destination.q.val() + 1;
                if self.destination.q.val() == self.last_node.val() {
                    self.destination.d.next = 0.into();
                }
                self.last_place.d.next = self.last_place.q.val() + 1;
                if self.last_place.q.val() == self.longest_last_place.val() {
                    self.last_place.d.next = 0.into();
                }
            }
        }
        if self.valid.q.val() {
            self.valid.d.next = !self.port.tready.val();
        } else {
            self.valid.d.next = self.willing.val() && self.sent.q.val() != self.messages.val();
        }

        self.last.d.next = self.place.q.val() == self.last_place.q.val();
        self.seal.serial.next = self.serial.q.val();
        self.seal.source.next = self.address.val();
        self.seal.destination.next = self.destination.d.val();
        self.seal.tag.next = self.sent.q.val();
        self.seal.last.next = self.last.d.val();
        self.upper.d.next = self.seal.seal.val();
    }
}
