//! Turns headers into the bursts of one address channel, and remembers whom to answer.
//!
//! Ordinary bursts all get ID 0, so the subordinate answers them in order. An exclusive access needs
//! an ID that names its manager, and so has the channel to itself until it is answered.

use crate::cells::{constant, constants, signals};
use crate::nodes::axi::cells::{Gather, Queue};
use crate::nodes::axi::channels::{AddressOut, AskerOut};
use crate::nodes::axi::layout::Layout;
use crate::packet::WORD_BITS;
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Issuer {
    pub clock: Signal<In, ClockReset>,
    /// A transfer of a header is on offer.
    pub offer: Signal<In, Bit>,
    /// Its words.
    pub words: Vec<Signal<In, Bits<32>>>,
    /// The node that sent it.
    pub source: Signal<In, Bits<16>>,
    /// Its tag.
    pub tag: Signal<In, Bits<16>>,
    /// All else is ready for a new header.
    pub may_begin: Signal<In, Bit>,
    /// The transfer is taken at this edge.
    pub takes: Signal<Out, Bit>,
    /// It is taken, and begins its header.
    pub begins: Signal<Out, Bit>,
    /// It is taken, and ends its header.
    pub ends: Signal<Out, Bit>,
    /// AR or AW.
    pub address: AddressOut,
    /// The oldest burst that has not been answered.
    pub asker: AskerOut,
    header: Gather,
    askers: Queue,
    id: Register<Bits<32>>,
    len: Register<Bits<8>>,
    burst: Register<Bits<2>>,
    is_exclusive: Signal<Local, Bit>,
    #[radix(16)]
    exclusive_mark: Constant<Bits<32>>,
    #[radix(16)]
    id_mask: Constant<Bits<32>>,
    id_bits: Constant<Bits<5>>,
    #[radix(16)]
    address_masks: Vec<Constant<Bits<32>>>,
    _header_words: usize,
    origin: Origin,
}

impl Issuer {
    pub fn new(layout: &Layout) -> Self {
        let wide_id_bits = layout.axi.subordinate_id_bits(layout.nodes);
        Self {
            clock: Signal::default(),
            offer: Signal::default(),
            source: Signal::default(),
            tag: Signal::default(),
            may_begin: Signal::default(),
            takes: Signal::default(),
            begins: Signal::default(),
            ends: Signal::default(),
            address: AddressOut::default(),
            asker: AskerOut::default(),
            len: Register::default(),
            burst: Register::default(),
            is_exclusive: Signal::default(),
            words: signals(layout.lanes),
            header: Gather::new(layout.header_parts(), &vec![WORD_BITS; layout.lanes]),
            askers: Queue::new(
                layout.axi.in_flight,
                &[layout.node_bits(), layout.slot_bits()],
            ),
            id: Register::narrow(wide_id_bits, 0),
            exclusive_mark: constant(1 << (wide_id_bits - 1)),
            id_mask: constant(mask(layout.axi.id_bits)),
            id_bits: constant(layout.axi.id_bits),
            address_masks: constants(&layout.address_masks()),
            _header_words: layout.header_words() as usize,
            origin: Origin::documented::<Self>(
                "Turns headers into the bursts of an address channel.",
            ),
        }
    }
}

impl Logic for Issuer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, id, len, burst);
        clock!(self, clock, header, askers);
        self.address.valid.next = self.header.valid.val();
        self.address.id.next = self.id.q.val();
        self.address.len.next = self.len.q.val();
        self.address.burst.next = self.burst.q.val();
        self.address.size.next = self.header.whole[0].val().get_bits::<3>(0);
        self.address.lock.next = self.header.whole[0].val().get_bit(3);
        self.address.cache.next = self.header.whole[0].val().get_bits::<4>(4);
        self.address.prot.next = self.header.whole[0].val().get_bits::<3>(8);
        self.address.qos.next = self.header.whole[0].val().get_bits::<4>(11);
        self.address.addr.next = self.header.whole[1].val() & self.address_masks[0].val();
        self.address.addr_high.next = 0.into();
        for w in 2..self._header_words {
            self.address.addr_high.next = self.header.whole[w].val() & self.address_masks[1].val();
        }
        self.header.pop.next = self.address.ready.val();

        self.is_exclusive.next = self.words[0].val().get_bit(3);
        self.takes.next = self.offer.val() && self.header.has_room.val();
        if self.header.is_first.val() {
            self.takes.next = self.takes.val()
                && self.may_begin.val()
                && self.askers.has_room.val()
                && !(self.askers.valid.val()
                    && (self.is_exclusive.val() || self.address.lock.val()));
        }
        self.begins.next = self.takes.val() && self.header.is_first.val();
        self.ends.next = self.takes.val() && self.header.is_last.val();
        self.header.push.next = self.takes.val();
        for w in 0..self.words.len() {
            self.header.part[w].next = self.words[w].val();
        }
        if self.begins.val() {
            self.len.d.next = self.tag.val().get_bits::<8>(0);
            self.burst.d.next = self.tag.val().get_bits::<2>(12);
            self.id.d.next = 0.into();
            if self.is_exclusive.val() {
                self.id.d.next = self.exclusive_mark.val()
                    | (bit_cast::<32, 16>(self.source.val()) << self.id_bits.val())
                    | ((self.words[0].val() >> 16) & self.id_mask.val());
            }
        }

        self.askers.offer.next = self.begins.val();
        self.askers.entry[0].next = bit_cast::<32, 16>(self.source.val());
        self.askers.entry[1].next = bit_cast::<32, 4>(self.tag.val().get_bits::<4>(8));
        self.askers.pop.next = self.asker.retire.val();
        self.asker.node.next = self.askers.head[0].val().get_bits::<16>(0);
        self.asker.slot.next = self.askers.head[1].val().get_bits::<4>(0);
    }
}
