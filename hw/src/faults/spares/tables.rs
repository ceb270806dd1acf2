//! The registers behind a router's service port. [`super::service`] has their addresses.

use super::ServicePorts;
use crate::cells::{constant, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct SpareTables {
    pub clock: Signal<In, ClockReset>,
    /// Store `data` at `address`.
    pub write: Signal<In, Bit>,
    /// A register's number.
    pub address: Signal<In, Bits<16>>,
    /// The word to store.
    pub data: Signal<In, Bits<32>>,
    /// The manager has said which links are down.
    pub is_open: Signal<Out, Bit>,
    /// Each register, in order of address.
    pub word: Vec<Signal<Out, Bits<32>>>,
    stored: Vec<Register<Bits<32>>>,
    opened: Register<Bit>,
    number: Vec<Constant<Bits<16>>>,
    origin: Origin,
}

impl SpareTables {
    /// The length of `word`.
    pub fn words(service: &ServicePorts, spares: u32) -> usize {
        (ServicePorts::TABLES + spares * service.table_words()) as usize
    }

    pub fn new(service: &ServicePorts, spares: u32, links: u32) -> Self {
        let words = Self::words(service, spares);
        let widths = [links, spares, links]
            .into_iter()
            .chain(std::iter::repeat(u32::BITS));
        Self {
            clock: Signal::default(),
            write: Signal::default(),
            address: Signal::default(),
            data: Signal::default(),
            is_open: Signal::default(),
            word: signals(words),
            stored: widths
                .take(words)
                .map(|width| Register::narrow(width, 0))
                .collect(),
            opened: Register::default(),
            number: (0..words as u32).map(constant).collect(),
            origin: Origin::documented::<Self>(
                "The dead links and the spares' routing tables, as the manager has written them.",
            ),
        }
    }
}

impl Logic for SpareTables {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, opened);
        self.is_open.next = self.opened.q.val();
        self.opened.d.next = self.opened.q.val() || (self.write.val() && self.address.val() == 0);
        for w in 0..self.stored.len() {
            self.stored[w].clock.next = self.clock.val();
            self.stored[w].d.next = self.stored[w].q.val();
            if self.write.val() && self.address.val() == self.number[w].val() {
                self.stored[w].d.next = self.data.val();
            }
            self.word[w].next = self.stored[w].q.val();
        }
    }
}
