//! What an end does once the manager has told it that its link is dead.
//!
//! It hears its own cells, from the first that the far end did not accept, and so gives them back
//! to its router's input. No credits guard that input now, so it counts the free places itself.
//! Spares that were written after the link died use it only to drop packets that cannot arrive.

use super::format::CellFormat;
use crate::cells::{constant, counter, repeated};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Loopback {
    pub clock: Signal<In, ClockReset>,
    /// The manager's word comes at this edge.
    pub write: Signal<In, Bit>,
    /// The channels that drop packets from now on.
    pub dropping: Signal<In, Bits<32>>,
    /// The channel on which the router gives a beat, if any.
    pub given: Signal<In, Bits<32>>,
    /// The channels that get a credit in this cycle.
    pub credited: Signal<In, Bits<32>>,
    /// The channel on which the router is given a beat, if any.
    pub released: Signal<In, Bits<32>>,
    /// The channels in which the router has freed a place.
    pub freed: Signal<In, Bits<32>>,
    /// The end hears itself.
    pub is_looped: Signal<Out, Bit>,
    /// The channels that drop packets.
    pub sinks: Signal<Out, Bits<32>>,
    /// The channels of the router's input that have room for a packet.
    pub has_room: Signal<Out, Bits<32>>,
    /// The channels whose credits the router is still owed.
    pub owed: Signal<Out, Bits<32>>,
    looped: Register<Bit>,
    drops: Register<Bits<32>>,
    /// Which beat of what one credit stands for is given next, and which is released next.
    giving: Register<Bits<8>>,
    releasing: Register<Bits<8>>,
    spent: Vec<Register<Bits<16>>>,
    held: Vec<Register<Bits<16>>>,
    spends: Signal<Local, Bit>,
    fills: Signal<Local, Bit>,
    last_beat: Constant<Bits<8>>,
    buffer: Constant<Bits<16>>,
    is_packet: Constant<Bit>,
    origin: Origin,
}

impl Loopback {
    pub fn new(format: &CellFormat) -> Self {
        let last_beat = if format.is_packet {
            format.payload() - 1
        } else {
            0
        };
        let counters = || repeated(format.channels as usize, || counter(format.buffer));
        Self {
            clock: Signal::default(),
            write: Signal::default(),
            dropping: Signal::default(),
            given: Signal::default(),
            credited: Signal::default(),
            released: Signal::default(),
            freed: Signal::default(),
            is_looped: Signal::default(),
            sinks: Signal::default(),
            has_room: Signal::default(),
            owed: Signal::default(),
            looped: Register::default(),
            drops: Register::narrow(format.channels, 0),
            giving: counter(last_beat),
            releasing: counter(last_beat),
            spent: counters(),
            held: counters(),
            spends: Signal::default(),
            fills: Signal::default(),
            last_beat: constant(last_beat),
            buffer: constant(format.buffer),
            is_packet: Constant::new(format.is_packet),
            origin: Origin::documented::<Self>(
                "Turns a dead link back into its own router, and drops what cannot arrive.",
            ),
        }
    }
}

impl Logic for Loopback {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, looped, drops, giving, releasing);

        self.is_looped.next = self.looped.q.val();
        self.sinks.next = self.drops.q.val();
        if self.write.val() {
            self.looped.d.next = true;
            self.drops.d.next = self.dropping.val();
        }

        if self.given.val().any() {
            self.giving.d.next = self.giving.q.val() + 1;
            if self.giving.q.val() == self.last_beat.val() {
                self.giving.d.next = 0.into();
            }
        }
        if self.released.val().any() {
            self.releasing.d.next = self.releasing.q.val() + 1;
            if self.releasing.q.val() == self.last_beat.val() {
                self.releasing.d.next = 0.into();
            }
        }

        self.has_room.next = 0.into();
        self.owed.next = 0.into();
        for c in 0..self.spent.len() {
            self.owed.next = self.owed.val().replace_bit(c, self.spent[c].q.val().any());
            self.spends.next = self.given.val().get_bit(c) && self.giving.q.val() == 0;
            self.spent[c].clock.next = self.clock.val();
            self.spent[c].d.next = self.spent[c].q.val();
            if self.spends.val() && !self.credited.val().get_bit(c) {
                self.spent[c].d.next = self.spent[c].q.val() + 1;
            } else if self.credited.val().get_bit(c) && !self.spends.val() {
                self.spent[c].d.next = self.spent[c].q.val() - 1;
            }

            // A link of worms is dead only from the start, and has nothing to give back.
            self.has_room.next = self.has_room.val().replace_bit(
                c,
                !self.is_packet.val()
                    || !self.looped.q.val()
                    || self.held[c].q.val() != self.buffer.val(),
            );
            self.fills.next = self.released.val().get_bit(c) && self.releasing.q.val() == 0;
            self.held[c].clock.next = self.clock.val();
            self.held[c].d.next = self.held[c].q.val();
            if self.fills.val() && !self.freed.val().get_bit(c) {
                self.held[c].d.next = self.held[c].q.val() + 1;
            } else if self.freed.val().get_bit(c) && !self.fills.val() {
                self.held[c].d.next = self.held[c].q.val() - 1;
            }
        }
    }
}
