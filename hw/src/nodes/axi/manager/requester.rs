//! Holds one burst of an address channel, and sends its header once it has a slot.
//!
//! A burst that is unmapped or too long gets a slot and sends nothing.

use super::decoder::Decoder;
use super::slots::Slots;
use crate::cells::{constant, constants, signals};
use crate::nodes::axi::cells::{Queue, Scatter};
use crate::nodes::axi::channels::{AddressIn, ArrivalIn, MessageOut};
use crate::nodes::axi::format::{DECERR, SLVERR};
use crate::nodes::axi::layout::Layout;
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Requester {
    pub clock: Signal<In, ClockReset>,
    /// AR or AW.
    pub address: AddressIn,
    /// It holds a burst.
    pub holds: Signal<Out, Bit>,
    /// That burst's beats, less one.
    pub len: Signal<Out, Bits<8>>,
    /// The transfers of its data, less one.
    pub extent: Signal<Out, Bits<16>>,
    /// The bridge will answer it with an error.
    pub refuses: Signal<Out, Bit>,
    /// All else is ready for it. This must stay high until it is issued.
    pub may_issue: Signal<In, Bit>,
    /// It gets its slot at this edge, and its header has left.
    pub issues: Signal<Out, Bit>,
    /// Its header, with the tag of a read.
    pub header: MessageOut,
    /// The words of the header's transfer.
    pub words: Vec<Signal<Out, Bits<32>>>,
    /// A subordinate has answered a transaction.
    pub answer: ArrivalIn,
    /// The oldest transaction has been answered or refused.
    pub is_answered: Signal<Out, Bit>,
    /// It has been refused.
    pub is_refused: Signal<Out, Bit>,
    /// Its ID.
    pub oldest_id: Signal<Out, Bits<16>>,
    /// Its response.
    pub oldest_resp: Signal<Out, Bits<2>>,
    /// The manager has all of it.
    pub close: Signal<In, Bit>,
    decoder: Decoder,
    /// An entry is the header's three words, the node, and the refusal above `burst` and `len`.
    held: Queue,
    scatter: Scatter,
    slots: Slots,
    refusal: Signal<Local, Bits<2>>,
    is_due: Signal<Local, Bit>,
    #[radix(16)]
    id_mask: Constant<Bits<32>>,
    #[radix(16)]
    address_masks: Vec<Constant<Bits<32>>>,
    longest_len: Constant<Bits<8>>,
    part_shift: Constant<Bits<3>>,
    last_part: Constant<Bits<16>>,
    too_long: Constant<Bits<2>>,
    unmapped: Constant<Bits<2>>,
    _header_words: usize,
    _padded_words: usize,
    origin: Origin,
}

impl Requester {
    pub fn new(layout: &Layout) -> Self {
        let (id_bits, masks) = (layout.axi.id_bits, layout.address_masks());
        let [low, high] = masks.map(u32::count_ones);
        Self {
            clock: Signal::default(),
            address: AddressIn::default(),
            holds: Signal::default(),
            len: Signal::default(),
            extent: Signal::default(),
            refuses: Signal::default(),
            may_issue: Signal::default(),
            issues: Signal::default(),
            header: MessageOut::default(),
            answer: ArrivalIn::default(),
            is_answered: Signal::default(),
            is_refused: Signal::default(),
            oldest_id: Signal::default(),
            oldest_resp: Signal::default(),
            close: Signal::default(),
            refusal: Signal::default(),
            is_due: Signal::default(),
            words: signals(layout.lanes),
            decoder: Decoder::new(layout),
            held: Queue::new(1, &[16 + id_bits, low, high, layout.node_bits(), 12]),
            scatter: Scatter::new(layout.header_parts(), layout.lanes),
            slots: Slots::new(layout),
            id_mask: constant(mask(id_bits)),
            address_masks: constants(&masks),
            longest_len: constant(layout.axi.longest_burst - 1),
            part_shift: constant(layout.parts.ilog2()),
            last_part: constant(layout.parts - 1),
            too_long: constant(SLVERR),
            unmapped: constant(DECERR),
            _header_words: layout.header_words() as usize,
            _padded_words: layout.header_parts() as usize * layout.lanes,
            origin: Origin::documented::<Self>(
                "Turns the bursts of an address channel into headers.",
            ),
        }
    }
}

impl Logic for Requester {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, held, scatter, slots);
        self.decoder.low.next = self.address.addr.val() & self.address_masks[0].val();
        self.decoder.high.next = self.address.addr_high.val() & self.address_masks[1].val();
        self.refusal.next = 0.into();
        if !self.decoder.is_mapped.val() {
            self.refusal.next = self.unmapped.val();
        } else if self.address.len.val() > self.longest_len.val() {
            self.refusal.next = self.too_long.val();
        }
        self.address.ready.next = self.held.has_room.val();
        self.held.offer.next = self.address.valid.val();
        self.held.entry[0].next = (((self.address.id.val() & self.id_mask.val()) << 16)
            | (bit_cast::<32, 4>(self.address.qos.val()) << 11)
            | (bit_cast::<32, 3>(self.address.prot.val()) << 8)
            | (bit_cast::<32, 4>(self.address.cache.val()) << 4)
            | bit_cast::<32, 3>(self.address.size.val()))
        .replace_bit(3, self.address.lock.val());
        self.held.entry[1].next = self.decoder.low.val();
        self.held.entry[2].next = self.decoder.high.val();
        self.held.entry[3].next = bit_cast::<32, 16>(self.decoder.node.val());
        self.held.entry[4].next = (bit_cast::<32, 2>(self.refusal.val()) << 10)
            | (bit_cast::<32, 2>(self.address.burst.val()) << 8)
            | bit_cast::<32, 8>(self.address.len.val());

        self.holds.next = self.held.valid.val();
        self.len.next = self.held.head[4].val().get_bits::<8>(0);
        self.extent.next =
            (bit_cast::<16, 8>(self.len.val()) << self.part_shift.val()) | self.last_part.val();
        self.slots.id.next = self.held.head[0].val().get_bits::<16>(16);
        self.slots.node.next = self.held.head[3].val().get_bits::<16>(0);
        self.slots.refusal.next = self.held.head[4].val().get_bits::<2>(10);
        self.refuses.next = self.slots.refusal.val().any();

        self.is_due.next =
            self.held.valid.val() && self.may_issue.val() && self.slots.can_open.val();
        self.header.valid.next = self.is_due.val() && !self.refuses.val();
        self.header.last.next = self.scatter.is_last.val();
        self.header.node.next = self.slots.node.val();
        self.header.tag.next = (bit_cast::<16, 2>(self.held.head[4].val().get_bits::<2>(8)) << 12)
            | (bit_cast::<16, 4>(self.slots.slot.val()) << 8)
            | bit_cast::<16, 8>(self.len.val());
        for w in 0..self._padded_words {
            self.scatter.whole[w].next = 0.into();
        }
        for w in 0..self._header_words {
            self.scatter.whole[w].next = self.held.head[w].val();
        }
        for w in 0..self.words.len() {
            self.words[w].next = self.scatter.part[w].val();
        }
        self.scatter.advance.next = self.header.valid.val() && self.header.ready.val();
        self.issues.next = self.is_due.val()
            && (self.refuses.val() || (self.header.ready.val() && self.scatter.is_last.val()));
        self.held.pop.next = self.issues.val();
        self.slots.open.next = self.issues.val();

        ArrivalIn::link(&mut self.answer, &mut self.slots.answer);
        self.is_answered.next = self.slots.is_answered.val();
        self.is_refused.next = self.slots.is_refused.val();
        self.oldest_id.next = self.slots.oldest_id.val();
        self.oldest_resp.next = self.slots.oldest_resp.val();
        self.slots.close.next = self.close.val();
    }
}
