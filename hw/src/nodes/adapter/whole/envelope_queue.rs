//! A FIFO of envelopes in RAM. One is offered two cycles after it enters an empty queue.

use super::envelope::{EnvelopeIn, EnvelopeOut};
use crate::cells::constant;
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct EnvelopeQueue {
    pub clock: Signal<In, ClockReset>,
    pub from: EnvelopeIn,
    pub to: EnvelopeOut,
    nodes: Ram<16>,
    tags: Ram<16>,
    lengths: Ram<16>,
    /// These have one bit more than an address, which tells full from empty.
    written: Register<Bits<32>>,
    fetched: Register<Bits<32>>,
    /// The RAMs' read registers hold an envelope.
    loaded: Register<Bit>,
    has_room: Signal<Local, Bit>,
    stores: Signal<Local, Bit>,
    fetches: Signal<Local, Bit>,
    capacity: Constant<Bits<32>>,
    #[radix(16)]
    node_mask: Constant<Bits<16>>,
    origin: Origin,
}

impl EnvelopeQueue {
    pub fn new(least_capacity: u32, node_bits: u32) -> Self {
        let address_bits = width_of(least_capacity - 1).max(1);
        Self {
            clock: Signal::default(),
            from: EnvelopeIn::default(),
            to: EnvelopeOut::default(),
            nodes: Ram::new(address_bits, &[]),
            tags: Ram::new(address_bits, &[]),
            lengths: Ram::new(address_bits, &[]),
            written: Register::narrow(address_bits + 1, 0),
            fetched: Register::narrow(address_bits + 1, 0),
            loaded: Register::default(),
            has_room: Signal::default(),
            stores: Signal::default(),
            fetches: Signal::default(),
            capacity: constant(1 << address_bits),
            node_mask: constant(mask(node_bits)),
            origin: Origin::documented::<Self>("FIFO of the envelopes of messages."),
        }
    }
}

impl Logic for EnvelopeQueue {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, written, fetched, loaded);
        clock!(self, clock, nodes, tags, lengths);
        self.has_room.next = (self.written.q.val() ^ self.fetched.q.val()) != self.capacity.val();
        self.from.ready.next = self.has_room.val();
        self.stores.next = self.from.valid.val() && self.has_room.val();
        self.fetches.next = self.written.q.val() != self.fetched.q.val()
            && (!self.loaded.q.val() || self.to.ready.val());
        if self.stores.val() {
            self.written.d.next = self.written.q.val() + 1;
        }
        if self.fetches.val() {
            self.fetched.d.next = self.fetched.q.val() + 1;
        }
        self.loaded.d.next = self.fetches.val() || (self.loaded.q.val() && !self.to.ready.val());
        self.to.valid.next = self.loaded.q.val();

        self.nodes.write.next = self.stores.val();
        self.nodes.write_address.next = self.written.q.val();
        self.nodes.write_data.next = self.from.node.val();
        self.nodes.read.next = self.fetches.val();
        self.nodes.read_address.next = self.fetched.q.val();
        self.to.node.next = self.nodes.read_data.val() & self.node_mask.val();

        self.tags.write.next = self.stores.val();
        self.tags.write_address.next = self.written.q.val();
        self.tags.write_data.next = self.from.tag.val();
        self.tags.read.next = self.fetches.val();
        self.tags.read_address.next = self.fetched.q.val();
        self.to.tag.next = self.tags.read_data.val();

        self.lengths.write.next = self.stores.val();
        self.lengths.write_address.next = self.written.q.val();
        self.lengths.write_data.next = self.from.length.val();
        self.lengths.read.next = self.fetches.val();
        self.lengths.read_address.next = self.fetched.q.val();
        self.to.length.next = self.lengths.read_data.val();
    }
}
