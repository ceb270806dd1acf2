//! The queue of the tokens that have come from the network.

use super::Layout;
use crate::memory::address_bits;
use ocube_hw::cells::{constant, counter};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Arrivals {
    pub clock: Signal<In, ClockReset>,
    /// Add a token. Not while `is_full`.
    pub push: Signal<In, Bit>,
    /// Its frame and destination.
    pub tag: Signal<In, Bits<32>>,
    /// Its value.
    pub value: Signal<In, Bits<32>>,
    /// The oldest token can be seen, which is two cycles after its push at the earliest.
    pub has_head: Signal<Out, Bit>,
    /// Its frame and destination.
    pub head_tag: Signal<Out, Bits<32>>,
    /// Its value.
    pub head_value: Signal<Out, Bits<32>>,
    /// Remove it.
    pub pop: Signal<In, Bit>,
    /// It has no room.
    pub is_full: Signal<Out, Bit>,
    /// The tokens that it holds.
    pub count: Signal<Out, Bits<32>>,
    tags: Ram<32>,
    values: Ram<32>,
    tail: Register<Bits<32>>,
    unread: Register<Bits<32>>,
    /// The tokens in the RAMs, besides the one in their read registers.
    stored: Register<Bits<32>>,
    is_loaded: Register<Bit>,
    loads: Signal<Local, Bit>,
    #[radix(10)]
    capacity: Constant<Bits<32>>,
    origin: Origin,
}

impl Arrivals {
    pub fn new(layout: &Layout) -> Self {
        let bits = address_bits(layout.tokens);
        construct! {
            tags: Ram::new(bits, &[]),
            values: Ram::new(bits, &[]),
            tail: Register::narrow(bits, 0),
            unread: Register::narrow(bits, 0),
            stored: counter(layout.tokens),
            capacity: constant(layout.tokens),
            origin: Origin::documented::<Self>("FIFO of the tokens from the network."),
            ..clock, push, tag, value, has_head, head_tag, head_value, pop, is_full, count, is_loaded, loads,
        }
    }
}

impl Logic for Arrivals {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, tail, unread, stored, is_loaded);
        clock!(self, clock, tags, values);
        self.has_head.next = self.is_loaded.q.val();
        self.head_tag.next = self.tags.read_data.val();
        self.head_value.next = self.values.read_data.val();
        self.count.next =
            self.stored.q.val() + bits::<32>(0).replace_bit(0, self.is_loaded.q.val());
        self.is_full.next = self.count.val() == self.capacity.val();

        self.loads.next = self.stored.q.val().any() && (!self.is_loaded.q.val() || self.pop.val());
        self.is_loaded.d.next = self.loads.val() || (self.is_loaded.q.val() && !self.pop.val());
        if self.loads.val() {
            self.unread.d.next = self.unread.q.val() + 1;
        }
        if self.push.val() {
            self.tail.d.next = self.tail.q.val() + 1;
        }
        if self.push.val() && !self.loads.val() {
            self.stored.d.next = self.stored.q.val() + 1;
        } else if self.loads.val() && !self.push.val() {
            self.stored.d.next = self.stored.q.val() - 1;
        }
        self.tags.read.next = self.loads.val();
        self.tags.read_address.next = self.unread.q.val();
        self.tags.write.next = self.push.val();
        self.tags.write_address.next = self.tail.q.val();
        self.tags.write_data.next = self.tag.val();
        self.values.read.next = self.loads.val();
        self.values.read_address.next = self.unread.q.val();
        self.values.write.next = self.push.val();
        self.values.write_address.next = self.tail.q.val();
        self.values.write_data.next = self.value.val();
    }
}
