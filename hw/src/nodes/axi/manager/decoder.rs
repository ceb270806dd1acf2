//! Finds the node of an address. It has no state.

use crate::cells::{constant, constants};
use crate::nodes::axi::layout::Layout;
use crate::nodes::axi::map::{AddressMap, share_bits};
use crate::packet::WORD_BITS;
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Decoder {
    /// Bits 31 to 0 of the address.
    pub low: Signal<In, Bits<32>>,
    /// Bits 63 to 32.
    pub high: Signal<In, Bits<32>>,
    /// Some node has the address.
    pub is_mapped: Signal<Out, Bit>,
    /// Which.
    pub node: Signal<Out, Bits<16>>,
    share: Signal<Local, Bits<32>>,
    /// With equal shares, these pick the node's bits from the two words.
    has_shares: Constant<Bit>,
    #[radix(16)]
    share_masks: Vec<Constant<Bits<32>>>,
    low_down: Constant<Bits<5>>,
    high_down: Constant<Bits<5>>,
    high_up: Constant<Bits<5>>,
    last_node: Constant<Bits<32>>,
    /// A listed map is aligned blocks. Each has two words of mask, two of value, and a node.
    #[radix(16)]
    masks: Vec<Constant<Bits<32>>>,
    #[radix(16)]
    values: Vec<Constant<Bits<32>>>,
    owners: Vec<Constant<Bits<16>>>,
    origin: Origin,
}

impl Decoder {
    pub fn new(layout: &Layout) -> Self {
        let in_use = u64::MAX >> (u64::BITS - layout.axi.address_bits);
        let words = |value: u64| {
            [
                (value & in_use) as u32,
                ((value & in_use) >> WORD_BITS) as u32,
            ]
        };
        let (mut masks, mut values, mut owners) = (Vec::new(), Vec::new(), Vec::new());
        if let AddressMap::Listed(regions) = &layout.axi.map {
            for region in regions {
                for (mask, value) in region.blocks() {
                    masks.extend(words(mask));
                    values.extend(words(value));
                    owners.push(constant(region.node));
                }
            }
        }
        let share = share_bits(layout.axi.address_bits, layout.nodes);
        let node_bits = u128::from(mask(layout.node_bits())) << share;
        let shift = |bits: u32| constant(bits.min(WORD_BITS - 1));
        Self {
            low: Signal::default(),
            high: Signal::default(),
            is_mapped: Signal::default(),
            node: Signal::default(),
            share: Signal::default(),
            has_shares: Constant::new(layout.axi.map == AddressMap::EqualShares),
            share_masks: constants(&words(node_bits as u64)),
            low_down: shift(share),
            high_down: shift(share.saturating_sub(WORD_BITS)),
            high_up: shift(WORD_BITS.saturating_sub(share)),
            last_node: constant(layout.nodes - 1),
            masks: constants(&masks),
            values: constants(&values),
            owners,
            origin: Origin::documented::<Self>("The address map: finds the node of an address."),
        }
    }
}

impl Logic for Decoder {
    #[hdl_gen]
    fn update(&mut self) {
        self.share.next = ((self.low.val() & self.share_masks[0].val()) >> self.low_down.val())
            | (((self.high.val() & self.share_masks[1].val()) >> self.high_down.val())
                << self.high_up.val());
        self.is_mapped.next = false;
        self.node.next = 0.into();
        if self.has_shares.val() {
            self.is_mapped.next = self.share.val() <= self.last_node.val();
            self.node.next = self.share.val().get_bits::<16>(0);
        }
        for b in 0..self.owners.len() {
            if (self.low.val() & self.masks[2 * b].val()) == self.values[2 * b].val()
                && (self.high.val() & self.masks[2 * b + 1].val()) == self.values[2 * b + 1].val()
            {
                self.is_mapped.next = true;
                self.node.next = self.owners[b].val();
            }
        }
    }
}
