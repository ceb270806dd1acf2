//! Takes dead links from the channels that a packet is allowed, and gives it a spare if it needs one.
//!
//! It has no state, and allows just what `routing::WithSpares` does.

use super::{ServicePorts, SpareTables};
use crate::Fabric;
use crate::cells::{Lookup, constant, repeated, signals};
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Diversion {
    /// As the packet's header names it.
    pub destination: Signal<In, Bits<16>>,
    /// The bit of the spare by which it came, if it came by one.
    pub arrived_on: Signal<In, Bits<32>>,
    /// The registers of the service port.
    pub tables: Vec<Signal<In, Bits<32>>>,
    /// For each virtual channel that is no spare, the links that its own routing allows.
    pub native: Vec<Signal<In, Bits<32>>>,
    /// Likewise, and then for each spare, the links that it may take.
    pub allowed: Vec<Signal<Out, Bits<32>>>,
    lookup: Vec<Lookup>,
    detour: Vec<Signal<Local, Bits<32>>>,
    /// It has a live link that it can count on: an escape channel, if the routing has those.
    has_way: Signal<Local, Bit>,
    /// It has come back from a dead link, by a turn that its own routing may not have.
    is_looped: Signal<Local, Bit>,
    #[radix(2)]
    own_link: Constant<Bits<32>>,
    #[radix(2)]
    dependable: Constant<Bits<32>>,
    _table_words: usize,
    origin: Origin,
}

impl Diversion {
    /// `link` is the one by which packets come, unless they come from the node.
    pub fn new(fabric: &Fabric, service: &ServicePorts, link: Option<u32>) -> Self {
        let (native, spares) = (fabric.native_groups(), fabric.spares());
        let lookup = || {
            Lookup::new(
                service.link_bits as usize,
                service.words as usize,
                &[mask(service.link_bits)],
            )
        };
        Self {
            destination: Signal::default(),
            arrived_on: Signal::default(),
            tables: signals(SpareTables::words(service, spares)),
            native: signals(native as usize),
            allowed: signals((native + spares) as usize),
            lookup: repeated(spares as usize, lookup),
            detour: signals(spares as usize),
            has_way: Signal::default(),
            is_looped: Signal::default(),
            own_link: constant(link.map_or(0, |link| 1 << link)),
            dependable: constant(match fabric.relation.escape_channels() {
                0 => mask(native),
                escapes => mask(escapes),
            }),
            _table_words: service.table_words() as usize,
            origin: Origin::documented::<Self>(
                "Keeps a packet off dead links, and moves it to the newest spare channel where it has no other way.",
            ),
        }
    }
}

impl Logic for Diversion {
    #[hdl_gen]
    fn update(&mut self) {
        self.is_looped.next = (self.tables[0].val() & self.own_link.val()).any();
        self.has_way.next = false;
        for v in 0..self.native.len() {
            self.allowed[v].next = self.native[v].val() & !self.tables[0].val();
            if self.arrived_on.val().any() || self.is_looped.val() {
                self.allowed[v].next = 0.into();
            }
            self.has_way.next = self.has_way.val()
                || (self.dependable.val().get_bit(v) && self.allowed[v].val().any());
        }

        for first in self.native.len()..(self.native.len() + 1) {
            for words in self._table_words..(self._table_words + 1) {
                for s in 0..self.lookup.len() {
                    self.lookup[s].destination.next = self.destination.val();
                    for w in 0..self._table_words {
                        self.lookup[s].row[w].next = self.tables[3 + s * words + w].val();
                    }
                    self.detour[s].next =
                        bits::<32>(1) << self.lookup[s].allowed[0].val().get_bits::<5>(0);
                    self.allowed[first + s].next = 0.into();
                    if self.arrived_on.val().get_bit(s) && !self.is_looped.val() {
                        self.allowed[first + s].next = self.detour[s].val() & !self.tables[0].val();
                    }
                    self.has_way.next = self.has_way.val() || self.allowed[first + s].val().any();
                }
            }
            for s in 0..self.lookup.len() {
                if !self.has_way.val() && self.tables[1].val().get_bit(s) {
                    self.allowed[first + s].next = self.detour[s].val();
                }
            }
        }
    }
}
