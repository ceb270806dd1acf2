//! Chooses the output for the packet at the head of one input. It has no state.
//!
//! A closed form or a table gives the allowed channels. Where there can be several, those without
//! room are left out, then the less preferred, then the fuller, and the lowest of the rest wins.
//! After a failure, a dimension that has a dead link goes before the others: a packet that leaves it
//! for last has no way round.

mod axis;
mod grid;

mod narrow;
mod paths;
mod rank;
mod ring;

use crate::cells::{Lookup, constant, constants, mask_of, signals};
use crate::faults::Diversion;
use crate::routers::output_queued::layout::{Layout, Rule};

use narrow::Narrow;
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;
use paths::Paths;

#[derive(LogicBlock, Documented)]
pub struct Route {
    /// The packet's first word, whose low bits are its destination.
    pub header: Signal<In, Bits<32>>,
    /// How headers name this node.
    pub position: Signal<In, Bits<16>>,
    /// A mask of the links that exist, among the first 16.
    #[radix(16)]
    pub links: Signal<In, Bits<16>>,
    /// Link `l` of a tree or butterfly leads to the nodes from bound `l` up to bound `l + 1`.
    pub bound: Vec<Signal<In, Bits<17>>>,
    /// A word of this input's row of the routing table.
    pub row: Vec<Signal<In, Bits<32>>>,
    /// Masks of the outputs that have room, and then of the emptier and emptier ones.
    pub spare: Vec<Signal<In, Bits<32>>>,
    /// The manager has said which links are down.
    pub is_open_: Vec<Signal<In, Bit>>,
    /// The registers of the service port.
    #[radix(16)]
    pub tables: Vec<Signal<In, Bits<32>>>,
    /// A mask of one port, or of none if the packet must wait.
    #[radix(16)]
    pub choice: Vec<Signal<Out, Bits<32>>>,
    paths_: Vec<Paths>,
    lookup_: Vec<Lookup>,
    diversion_: Vec<Diversion>,
    preferred_: Vec<Narrow>,
    emptiest_: Vec<Narrow>,
    urgent_: Vec<Narrow>,
    /// The outputs of each link whose number is that of a dead one.
    damaged: Vec<Signal<Local, Bits<32>>>,
    destination: Signal<Local, Bits<16>>,
    allowed: Vec<Signal<Local, Bits<32>>>,
    /// Those of one virtual channel.
    links_allowed: Signal<Local, Bits<32>>,
    /// An earlier word holds the choice.
    decided: Signal<Local, Bit>,
    position_mask: Constant<Bits<16>>,
    is_node: Constant<Bit>,
    /// The bit of the spare that this input is, if it is one.
    own_spare: Constant<Bits<32>>,
    #[radix(16)]
    processor: Vec<Constant<Bits<32>>>,
    /// Empty unless there are escape channels: the mask of the others.
    #[radix(16)]
    adaptive: Vec<Constant<Bits<32>>>,
    _words: usize,
    _ranked_words: usize,
    _links: usize,
    _native_channels: usize,
    _virtual_channels: usize,
    origin: Origin,
}

impl Route {
    pub fn new(layout: &Layout, port: usize, levels: usize) -> Self {
        let (ports, words) = (layout.ports(), layout.port_words());
        let is_turn = |output| {
            layout.channel(output).is_some()
                && layout.spare(output).is_none()
                && layout.joins(port, output)
        };
        let (paths, lookup, row_words) = match &layout.rule {
            Rule::Formula(formula) => (Some(Paths::new(layout, *formula, port)), None, 0),
            Rule::Table(table) => (
                None,
                Some(Lookup::new(
                    layout.channels().count() as usize,
                    table.words,
                    &mask_of(ports, is_turn),
                )),
                table.row_words(),
            ),
        };
        let chooses = levels > 0 && paths.as_ref().is_none_or(Paths::gives_a_choice);
        let adaptive = match layout.fabric.relation.escape_channels() {
            1.. if chooses => mask_of(ports, |port| {
                layout
                    .channel(port)
                    .is_some_and(|channel| !layout.fabric.is_escape(channel.virtual_channel))
            }),
            _ => Vec::new(),
        };
        let ranked_words = paths
            .as_ref()
            .filter(|_| chooses)
            .map_or(0, |paths| paths.ranked.len());
        let channels = mask_of(ports, |port| layout.channel(port).is_some());
        let narrow = |filter_words| -> Vec<_> {
            chooses
                .then(|| Narrow::new(&channels, filter_words))
                .into_iter()
                .collect()
        };
        let urgent_: Vec<_> = layout.service.iter().flat_map(|_| narrow(words)).collect();
        let link = layout.channel(port).map(|channel| channel.link);
        let diversion = |service| Diversion::new(&layout.fabric, service, link);
        Self {
            header: Signal::default(),
            position: Signal::default(),
            links: Signal::default(),
            bound: signals(layout.bounds()),
            row: signals(row_words),
            spare: signals(levels * words),
            is_open_: signals(layout.service.iter().len()),
            tables: signals(layout.service_words()),
            choice: signals(words),
            paths_: paths.into_iter().collect(),
            lookup_: lookup.into_iter().collect(),
            diversion_: layout.service.iter().map(diversion).collect(),
            preferred_: narrow(adaptive.len() + ranked_words),
            emptiest_: narrow(levels.saturating_sub(1) * words),
            damaged: signals(urgent_.len() * words),
            urgent_,
            destination: Signal::default(),
            allowed: signals(words),
            links_allowed: Signal::default(),
            decided: Signal::default(),
            position_mask: constant(mask(layout.position_bits())),
            is_node: Constant::new(layout.is_node()),
            own_spare: constant(layout.spare(port).map_or(0, |spare| 1 << spare)),
            processor: constants(&mask_of(ports, |port| layout.channel(port).is_none())),
            adaptive: constants(&adaptive),
            _words: words,
            _ranked_words: ranked_words,
            _links: layout.links(),
            _native_channels: layout.fabric.native_channels() as usize,
            _virtual_channels: layout.fabric.virtual_channels() as usize,
            origin: Origin::documented::<Self>(
                "Chooses a packet's output, as a mask of one port of the switch.",
            ),
        }
    }
}

impl Logic for Route {
    #[hdl_gen]
    fn update(&mut self) {
        self.destination.next = bit_cast::<16, 32>(self.header.val()) & self.position_mask.val();
        for i in 0..self.paths_.len() {
            self.paths_[i].destination.next = self.destination.val();
            self.paths_[i].position.next = self.position.val() & self.position_mask.val();
            self.paths_[i].links.next = self.links.val();
            for b in 0..self.bound.len() {
                self.paths_[i].bound[b].next = self.bound[b].val();
            }
            for w in 0..self._words {
                self.allowed[w].next = self.paths_[i].allowed[w].val();
            }
        }
        for i in 0..self.lookup_.len() {
            self.lookup_[i].destination.next = self.destination.val();
            for w in 0..self.row.len() {
                self.lookup_[i].row[w].next = self.row[w].val();
            }
            for w in 0..self._words {
                self.allowed[w].next = self.lookup_[i].allowed[w].val();
            }
        }

        self.links_allowed.next = 0.into();
        for i in 0..self.diversion_.len() {
            self.diversion_[i].destination.next = self.destination.val();
            self.diversion_[i].arrived_on.next = self.own_spare.val();
            for w in 0..self.tables.len() {
                self.diversion_[i].tables[w].next = self.tables[w].val();
            }
            for degree in self._links..(self._links + 1) {
                for v in 0..self._native_channels {
                    for l in 0..self._links {
                        self.links_allowed.next = self.links_allowed.val().replace_bit(
                            l,
                            self.allowed[(v * degree + l) / 32]
                                .val()
                                .get_bit((v * degree + l) & 31),
                        );
                    }
                    self.diversion_[i].native[v].next = self.links_allowed.val();
                }
                for v in 0..self._virtual_channels {
                    for l in 0..self._links {
                        self.allowed[(v * degree + l) / 32].next =
                            self.allowed[(v * degree + l) / 32].val().replace_bit(
                                (v * degree + l) & 31,
                                self.is_open_[i].val()
                                    && self.diversion_[i].allowed[v].val().get_bit(l),
                            );
                    }
                }
            }
        }

        self.decided.next = false;
        for w in 0..self._words {
            self.choice[w].next = self.allowed[w].val();
        }
        for i in 0..self.preferred_.len() {
            for f in 0..self.adaptive.len() {
                self.preferred_[i].filter[f].next = self.adaptive[f].val();
            }
            for before in self.adaptive.len()..(self.adaptive.len() + 1) {
                for f in 0..self._ranked_words {
                    self.preferred_[i].filter[before + f].next = self.paths_[0].ranked[f].val();
                }
            }
            for words in self._words..(self._words + 1) {
                for f in self._words..self.spare.len() {
                    self.emptiest_[i].filter[f - words].next = self.spare[f].val();
                }
            }
            for w in 0..self._words {
                self.preferred_[i].pool[w].next = self.allowed[w].val() & self.spare[w].val();
                self.emptiest_[i].pool[w].next = self.preferred_[i].kept[w].val();
                self.choice[w].next =
                    self.emptiest_[i].kept[w].val() & (0 - self.emptiest_[i].kept[w].val());
                if self.decided.val() {
                    self.choice[w].next = 0.into();
                }
                self.decided.next = self.decided.val() || self.emptiest_[i].kept[w].val().any();
            }
        }

        for i in 0..self.urgent_.len() {
            for w in 0..self._words {
                self.damaged[w].next = 0.into();
            }
            for degree in self._links..(self._links + 1) {
                for v in 0..self._native_channels {
                    for l in 0..self._links {
                        self.damaged[(v * degree + l) / 32].next = self.damaged
                            [(v * degree + l) / 32]
                            .val()
                            .replace_bit((v * degree + l) & 31, self.tables[2].val().get_bit(l));
                    }
                }
            }
            self.decided.next = false;
            for w in 0..self._words {
                self.urgent_[i].filter[w].next = self.damaged[w].val();
                self.urgent_[i].pool[w].next = self.emptiest_[i].kept[w].val();
                self.choice[w].next =
                    self.urgent_[i].kept[w].val() & (0 - self.urgent_[i].kept[w].val());
                if self.decided.val() {
                    self.choice[w].next = 0.into();
                }
                self.decided.next = self.decided.val() || self.urgent_[i].kept[w].val().any();
            }
        }

        if self.is_node.val()
            && self.destination.val() == self.position.val() & self.position_mask.val()
        {
            for w in 0..self._words {
                self.choice[w].next = self.processor[w].val();
            }
        }
    }
}
