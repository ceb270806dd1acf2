//! Holds each beat from the router until the window has moved past its cell.
//!
//! Nothing frees a place: the RAM is longer than the window and the backlog together.

use super::format::CellFormat;
use crate::cells::{FlitRam, constant, signals};
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct ReplayBuffer {
    pub clock: Signal<In, ClockReset>,
    /// Store `given`.
    pub write: Signal<In, Bit>,
    /// The words of a beat, and its tag.
    pub given: Vec<Signal<In, Bits<32>>>,
    /// The beats that a new cell takes at this edge.
    pub taken: Signal<In, Bits<8>>,
    /// Where the beats begin that no cell has taken.
    pub first_fresh: Signal<Out, Bits<16>>,
    /// How many of them a new cell may take.
    pub available: Signal<Out, Bits<8>>,
    /// So many wait that the router must stop.
    pub is_full: Signal<Out, Bit>,
    /// Read at this edge.
    pub read: Signal<In, Bit>,
    /// Where to read.
    pub read_address: Signal<In, Bits<16>>,
    /// The beat that was read last.
    pub beat: Vec<Signal<Out, Bits<32>>>,
    beats: FlitRam,
    written: Register<Bits<16>>,
    assigned: Register<Bits<16>>,
    waiting: Signal<Local, Bits<16>>,
    address_mask: Constant<Bits<16>>,
    payload: Constant<Bits<16>>,
    backlog: Constant<Bits<16>>,
    is_packet: Constant<Bit>,
    origin: Origin,
}

impl ReplayBuffer {
    pub fn new(format: &CellFormat) -> Self {
        let (masks, address_bits) = (
            Vec::from_iter(format.stored().into_iter().map(mask)),
            format.address_bits(),
        );
        Self {
            clock: Signal::default(),
            write: Signal::default(),
            given: signals(masks.len()),
            taken: Signal::default(),
            first_fresh: Signal::default(),
            available: Signal::default(),
            is_full: Signal::default(),
            read: Signal::default(),
            read_address: Signal::default(),
            beat: signals(masks.len()),
            beats: FlitRam::new(address_bits, &masks),
            written: Register::narrow(address_bits, 0),
            assigned: Register::narrow(address_bits, 0),
            waiting: Signal::default(),
            address_mask: constant(mask(address_bits)),
            payload: constant(format.payload()),
            backlog: constant(format.backlog()),
            is_packet: Constant::new(format.is_packet),
            origin: Origin::documented::<Self>(
                "The beats that wait for a cell, and those that may have to be sent again.",
            ),
        }
    }
}

impl Logic for ReplayBuffer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, written, assigned);
        clock!(self, clock, beats);

        self.beats.write.next = self.write.val();
        self.beats.write_address.next = bit_cast::<32, 16>(self.written.q.val());
        self.beats.read.next = self.read.val();
        self.beats.read_address.next = bit_cast::<32, 16>(self.read_address.val());
        for w in 0..self.beat.len() {
            self.beats.write_data[w].next = self.given[w].val();
            self.beat[w].next = self.beats.read_data[w].val();
        }
        if self.write.val() {
            self.written.d.next = self.written.q.val() + 1;
        }
        self.assigned.d.next = self.assigned.q.val() + bit_cast::<16, 8>(self.taken.val());

        self.first_fresh.next = self.assigned.q.val();
        self.waiting.next =
            (self.written.q.val() - self.assigned.q.val()) & self.address_mask.val();
        self.is_full.next = self.waiting.val() > self.backlog.val();
        self.available.next = bit_cast::<8, 16>(self.waiting.val());
        if self.waiting.val() >= self.payload.val() {
            self.available.next = bit_cast::<8, 16>(self.payload.val());
        } else if self.is_packet.val() {
            self.available.next = 0.into();
        }
    }
}
