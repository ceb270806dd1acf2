//! The built-in routings in closed form: a topology's candidate links, put on virtual channels.
//!
//! It has no state, and allows just what `routing::BuiltIn` does.

use super::grid::GridLinks;
use super::ring::RingLinks;
use crate::cells::CubeLinks;
use crate::cells::{constant, signals};
use crate::routers::output_queued::layout::Layout;
use crate::routing::CHANNEL_HASH_BITS;
use crate::topology::Formula;
use ocube_netlist::ir::mask;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Paths {
    /// As the packet's header names it.
    pub destination: Signal<In, Bits<16>>,
    /// How headers name this node.
    pub position: Signal<In, Bits<16>>,
    /// A mask of the links that exist, among the first 16.
    pub links: Signal<In, Bits<16>>,
    /// Link `l` of a tree or butterfly leads to the nodes from bound `l` up to bound `l + 1`.
    pub bound: Vec<Signal<In, Bits<17>>>,
    /// A mask of the channels that the packet may take.
    #[radix(16)]
    pub allowed: Vec<Signal<Out, Bits<32>>>,
    /// Masks of the adaptive channels that are more and more preferred.
    #[radix(16)]
    pub ranked: Vec<Signal<Out, Bits<32>>>,
    cube_: Vec<CubeLinks>,
    grid_: Vec<GridLinks>,
    ring_: Vec<RingLinks>,
    /// Masks of links: the ordered one, those that adaptive channels may take, and the preferred.
    ordered: Signal<Local, Bits<32>>,
    candidates: Signal<Local, Bits<32>>,
    preferred: Vec<Signal<Local, Bits<32>>>,
    on_path: Vec<Signal<Local, Bit>>,
    before_dateline: Signal<Local, Bit>,
    hash: Signal<Local, Bits<3>>,
    /// The ordered path takes this virtual channel.
    is_ordered_channel: Signal<Local, Bit>,
    hash_mask: Constant<Bits<3>>,
    /// For each virtual channel, the hashes that take it before a dateline and otherwise.
    #[radix(2)]
    early_hashes: Vec<Constant<Bits<8>>>,
    #[radix(2)]
    late_hashes: Vec<Constant<Bits<8>>>,
    adaptive: Constant<Bits<8>>,
    _adapts: bool,
    _ranges: usize,
    _links: usize,
    origin: Origin,
}

impl Paths {
    pub fn new(layout: &Layout, formula: Formula, port: usize) -> Self {
        let relation = layout
            .fabric
            .built_in
            .as_ref()
            .expect("only these have closed forms");
        let (input, as_thesis) = (layout.channel(port), relation.ordered_channels == 0);
        let adaptive = relation.adaptive_channels(input);
        let (mut cube_, mut grid_, mut ring_, mut ranges) = (Vec::new(), Vec::new(), Vec::new(), 0);
        match formula {
            Formula::Cube { dimensions } => cube_.push(CubeLinks::new(dimensions)),
            Formula::Grid(grid) => grid_.push(GridLinks::new(grid, as_thesis)),
            Formula::Ring(ring) => ring_.push(RingLinks::new(
                ring,
                as_thesis,
                input.map(|input| input.link),
            )),
            Formula::Intervals { ranges: count } => ranges = count as usize,
        }
        let ranks = grid_.iter().map(|grid| grid.preferred.len()).sum::<usize>() + ring_.len();
        let hashes = |before_dateline| {
            let taking = move |channel| {
                (0..1 << CHANNEL_HASH_BITS).filter(move |&hash| {
                    relation.ordered_channel(hash, before_dateline) == Some(channel)
                })
            };
            (0..layout.fabric.virtual_channels())
                .map(move |channel| taking(channel).map(|hash| 1 << hash).sum::<u32>())
        };
        let shares_out = hashes(true)
            .chain(hashes(false))
            .any(|hashes| hashes != 0 && hashes != mask(8));
        Self {
            destination: Signal::default(),
            position: Signal::default(),
            links: Signal::default(),
            bound: signals(layout.bounds()),
            allowed: signals(layout.port_words()),
            ranked: signals(ranks * layout.port_words()),
            cube_,
            grid_,
            ring_,
            ordered: Signal::default(),
            candidates: Signal::default(),
            preferred: signals(ranks),
            on_path: signals(layout.links()),
            before_dateline: Signal::default(),
            hash: Signal::default(),
            is_ordered_channel: Signal::default(),
            hash_mask: constant(if shares_out {
                mask(CHANNEL_HASH_BITS)
            } else {
                0
            }),
            early_hashes: hashes(true).map(constant).collect(),
            late_hashes: hashes(false).map(constant).collect(),
            _adapts: !adaptive.is_empty(),
            adaptive: constant(adaptive.map(|channel| 1 << channel).sum()),
            _ranges: ranges,
            _links: layout.links(),
            origin: Origin::documented::<Self>(
                "The channels that a packet is allowed, in closed form.",
            ),
        }
    }

    pub fn gives_a_choice(&self) -> bool {
        self._adapts
    }
}

impl Logic for Paths {
    #[hdl_gen]
    fn update(&mut self) {
        // A tree's or butterfly's last link takes whatever no range does.
        self.ordered.next = 0.into();
        self.candidates.next = 0.into();
        self.before_dateline.next = false;
        for l in 0..self._links {
            self.on_path[l].next = true;
        }
        for ranges in self._ranges..(self._ranges + 1) {
            for l in 0..self.bound.len() {
                if l < ranges {
                    self.on_path[l].next = bit_cast::<17, 16>(self.destination.val())
                        >= self.bound[l].val()
                        && bit_cast::<17, 16>(self.destination.val()) < self.bound[l + 1].val();
                }
            }
            for l in self._ranges..self._links {
                if ranges > 0 {
                    self.on_path[l].next = bit_cast::<17, 16>(self.destination.val())
                        < self.bound[0].val()
                        || bit_cast::<17, 16>(self.destination.val()) >= self.bound[ranges].val();
                }
            }
        }

        for i in 0..self.cube_.len() {
            self.cube_[i].destination.next = self.destination.val();
            self.cube_[i].position.next = self.position.val();
            self.cube_[i].links.next = self.links.val();
            self.ordered.next = self.cube_[i].ordered.val();
            self.candidates.next = self.cube_[i].nearer.val();
        }
        for i in 0..self.grid_.len() {
            self.grid_[i].destination.next = self.destination.val();
            self.grid_[i].position.next = self.position.val();
            self.ordered.next = self.grid_[i].ordered.val();
            self.candidates.next = self.grid_[i].candidates.val();
            self.before_dateline.next = self.grid_[i].before_dateline.val();
            for r in 0..self.preferred.len() {
                self.preferred[r].next = self.grid_[i].preferred[r].val();
            }
        }
        for i in 0..self.ring_.len() {
            self.ring_[i].destination.next = self.destination.val();
            self.ring_[i].position.next = self.position.val();
            self.ordered.next = self.ring_[i].ordered.val();
            self.candidates.next = self.ring_[i].candidates.val();
            self.before_dateline.next = self.ring_[i].before_dateline.val();
            self.preferred[i].next = self.ring_[i].preferred.val();
        }
        for _formula in 0..(self.cube_.len() + self.grid_.len() + self.ring_.len()) {
            for l in 0..self._links {
                self.on_path[l].next = self.ordered.val().get_bit(l);
            }
        }

        self.hash.next = 0.into();
        for field in 0..6 {
            self.hash.next = self.hash.val() ^ self.destination.val().get_bits::<3>(3 * field);
        }
        self.hash.next = self.hash.val() & self.hash_mask.val();

        for w in 0..self.allowed.len() {
            self.allowed[w].next = 0.into();
        }
        for w in 0..self.ranked.len() {
            self.ranked[w].next = 0.into();
        }
        for degree in self._links..(self._links + 1) {
            for words in self.allowed.len()..(self.allowed.len() + 1) {
                for v in 0..self.late_hashes.len() {
                    self.is_ordered_channel.next =
                        self.late_hashes[v].val().get_bit(self.hash.val().index());
                    if self.before_dateline.val() {
                        self.is_ordered_channel.next =
                            self.early_hashes[v].val().get_bit(self.hash.val().index());
                    }
                    for l in 0..self._links {
                        self.allowed[(v * degree + l) / 32].next =
                            self.allowed[(v * degree + l) / 32].val().replace_bit(
                                (v * degree + l) & 31,
                                (self.is_ordered_channel.val() && self.on_path[l].val())
                                    || (self.adaptive.val().get_bit(v)
                                        && self.candidates.val().get_bit(l & 31)),
                            );
                        for r in 0..self.preferred.len() {
                            self.ranked[r * words + (v * degree + l) / 32].next = self.ranked
                                [r * words + (v * degree + l) / 32]
                                .val()
                                .replace_bit(
                                    (v * degree + l) & 31,
                                    self.adaptive.val().get_bit(v)
                                        && self.preferred[r].val().get_bit(l),
                                );
                        }
                    }
                }
            }
        }
    }
}
