//! A RAM for each of several words, with one write port and one registered read port for all.

use super::{constants, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct FlitRam {
    pub clock: Signal<In, ClockReset>,
    /// Store `write_data`.
    pub write: Signal<In, Bit>,
    /// Where to store it.
    pub write_address: Signal<In, Bits<32>>,
    /// The words to store.
    pub write_data: Vec<Signal<In, Bits<32>>>,
    /// Read at this edge.
    pub read: Signal<In, Bit>,
    /// Where to read.
    pub read_address: Signal<In, Bits<32>>,
    /// The words that were read last.
    pub read_data: Vec<Signal<Out, Bits<32>>>,
    word: Vec<Ram<32>>,
    #[radix(16)]
    in_use: Vec<Constant<Bits<32>>>,
    origin: Origin,
}

impl FlitRam {
    /// `masks` has the bits in use of each word.
    pub fn new(address_bits: u32, masks: &[u32]) -> Self {
        Self {
            clock: Signal::default(),
            write: Signal::default(),
            write_address: Signal::default(),
            read: Signal::default(),
            read_address: Signal::default(),
            write_data: signals(masks.len()),
            read_data: signals(masks.len()),
            word: masks
                .iter()
                .map(|_| Ram::new(address_bits.max(1), &[]))
                .collect(),
            in_use: constants(masks),
            origin: Origin::documented::<Self>("RAM whose entries are several words."),
        }
    }
}

impl Logic for FlitRam {
    #[hdl_gen]
    fn update(&mut self) {
        for w in 0..self.word.len() {
            self.word[w].clock.next = self.clock.val();
            self.word[w].write.next = self.write.val();
            self.word[w].write_address.next = self.write_address.val();
            self.word[w].write_data.next = self.write_data[w].val();
            self.word[w].read.next = self.read.val();
            self.word[w].read_address.next = self.read_address.val();
            self.read_data[w].next = self.word[w].read_data.val() & self.in_use[w].val();
        }
    }
}
