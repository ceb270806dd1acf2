//! Routes by the row of the table that serves the channel by which a flit arrives. It has no state.

use crate::cells::{Lookup, constants, signals};
use crate::routers::input_queued::layout::Layout;
use crate::routing::Table;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct ByTable {
    /// The channel by which the flit arrives.
    pub channel: Signal<In, Bits<32>>,
    /// The node to reach.
    pub destination: Signal<In, Bits<16>>,
    /// The table: by row, then group of virtual channels, then port, a bit for each destination.
    pub routes: Vec<Signal<In, Bits<32>>>,
    /// For each group, the ports that the packet may take.
    pub allowed: Vec<Signal<Out, Bits<32>>>,
    /// By row, then group.
    lookup: Vec<Lookup>,
    /// For each row, the channels of this port that look in it.
    #[radix(2)]
    readers: Vec<Constant<Bits<32>>>,
    has_one_row: Constant<Bit>,
    _lookup_words: usize,
    origin: Origin,
}

impl ByTable {
    pub fn new(layout: &Layout, table: &Table, port: usize) -> Self {
        let (ports, groups) = (layout.ports(), layout.groups());
        let inputs = |row: usize| {
            (0..groups).filter(move |group| table.row_of[group * ports + port] as usize == row)
        };
        let lookup = |index: usize| {
            let turns =
                inputs(index / groups).fold(0, |all, it| all | table.turns[it * ports + port]);
            let own = (turns >> (index % groups * ports)) as u32 & layout.turns[port];
            Lookup::new(ports, table.words, &[own])
        };
        let readers =
            (0..table.rows()).map(|row| layout.channels_of(inputs(row).map(|it| 1 << it).sum()));
        let readers: Vec<_> = readers.collect();
        Self {
            channel: Signal::default(),
            destination: Signal::default(),
            routes: signals(table.rows() * table.row_words()),
            allowed: signals(groups),
            lookup: (0..table.rows() * groups).map(lookup).collect(),
            has_one_row: Constant::new(readers.iter().filter(|&&it| it != 0).count() == 1),
            readers: constants(&readers),
            _lookup_words: ports * table.words,
            origin: Origin::documented::<Self>(
                "The ports and virtual channels that a packet may take, from a table.",
            ),
        }
    }
}

impl Logic for ByTable {
    #[hdl_gen]
    fn update(&mut self) {
        for words in self._lookup_words..(self._lookup_words + 1) {
            for l in 0..self.lookup.len() {
                self.lookup[l].destination.next = self.destination.val();
                for w in 0..self._lookup_words {
                    self.lookup[l].row[w].next = self.routes[l * words + w].val();
                }
            }
        }
        for groups in self.allowed.len()..(self.allowed.len() + 1) {
            for g in 0..self.allowed.len() {
                self.allowed[g].next = 0.into();
                for r in 0..self.readers.len() {
                    if self.readers[r].val().any()
                        && (self.has_one_row.val()
                            || (self.channel.val() & self.readers[r].val()).any())
                    {
                        self.allowed[g].next = self.lookup[r * groups + g].allowed[0].val();
                    }
                }
            }
        }
    }
}
