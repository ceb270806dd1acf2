//! A stack in RAM, whose top can be seen in every cycle.

use crate::memory::address_bits;
use ocube_hw::cells::{constant, counter};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Stack {
    pub clock: Signal<In, ClockReset>,
    /// Add an entry. Not with `pop`, and not while `is_full`.
    pub push: Signal<In, Bit>,
    /// A word of that entry.
    pub entry: Vec<Signal<In, Bits<32>>>,
    /// Remove the top. Only while `has_top`.
    pub pop: Signal<In, Bit>,
    /// A word of the newest entry.
    pub top: Vec<Signal<Out, Bits<32>>>,
    /// It is not empty.
    pub has_top: Signal<Out, Bit>,
    /// It has no room.
    pub is_full: Signal<Out, Bit>,
    /// The entries that it holds.
    pub count: Signal<Out, Bits<32>>,
    words: Vec<Ram<32>>,
    /// The top, if the last change was a push. After a pop, the RAMs give it.
    pushed: Vec<Register<Bits<32>>>,
    has_pushed: Register<Bit>,
    depth: Register<Bits<32>>,
    #[radix(10)]
    capacity: Constant<Bits<32>>,
    origin: Origin,
}

impl Stack {
    /// An entry has a word of each of the `widths`.
    pub fn new(capacity: u32, widths: &[u32]) -> Self {
        construct! {
            entry: widths.iter().map(|_| Signal::default()).collect(),
            top: widths.iter().map(|_| Signal::default()).collect(),
            words: widths.iter().map(|_| Ram::new(address_bits(capacity), &[])).collect(),
            pushed: widths.iter().map(|&width| Register::narrow(width, 0)).collect(),
            depth: counter(capacity),
            capacity: constant(capacity),
            origin: Origin::documented::<Self>("A stack in RAM."),
            ..clock, push, pop, has_top, is_full, count, has_pushed,
        }
    }
}

impl Logic for Stack {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, has_pushed, depth);
        self.has_top.next = self.depth.q.val().any();
        self.is_full.next = self.depth.q.val() == self.capacity.val();
        self.count.next = self.depth.q.val();
        if self.push.val() {
            self.has_pushed.d.next = true;
            self.depth.d.next = self.depth.q.val() + 1;
        } else if self.pop.val() {
            self.has_pushed.d.next = false;
            self.depth.d.next = self.depth.q.val() - 1;
        }
        for w in 0..self.words.len() {
            self.words[w].clock.next = self.clock.val();
            self.pushed[w].clock.next = self.clock.val();
            self.pushed[w].d.next = self.pushed[w].q.val();
            if self.push.val() {
                self.pushed[w].d.next = self.entry[w].val();
            }
            self.words[w].write.next = self.push.val();
            self.words[w].write_address.next = self.depth.q.val();
            self.words[w].write_data.next = self.entry[w].val();
            self.words[w].read.next = self.pop.val();
            self.words[w].read_address.next = self.depth.q.val() - 2;
            self.top[w].next = self.words[w].read_data.val();
            if self.has_pushed.q.val() {
                self.top[w].next = self.pushed[w].q.val();
            }
        }
    }
}
