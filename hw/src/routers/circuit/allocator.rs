//! Gives outputs to the circuits that seek one, and takes reserved outputs from lower circuits.
//!
//! The seekers take turns, one a cycle, so that there is one comparator for each input and not for
//! each pair. A seeker leaves alone every output that a higher one wants. It takes the highest free
//! one if it can, and otherwise breaks a lower circuit, unless an output is about to come free. A
//! circuit that has arrived waits only for the end of its own source's last message.

use super::interfaces::{ClaimReader, TenureReader};
use super::path::highest_rank;
use super::sizes::Sizes;
use crate::cells::{Arbiter, constant, signals};
use ocube_netlist::ir::{mask, width_of};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Allocator {
    pub clock: Signal<In, ClockReset>,
    /// The circuit at one input.
    pub claim: Vec<ClaimReader>,
    /// The link at one output.
    pub tenure: Vec<TenureReader>,
    turns: Arbiter,
    /// Those of each claim, cut to the bits that can be set so that the comparators are no wider.
    ranks: Vec<Signal<Local, Bits<32>>>,
    sources: Vec<Signal<Local, Bits<16>>>,
    /// These four are of the circuit whose turn it is.
    source: Signal<Local, Bits<16>>,
    may_deliver: Signal<Local, Bit>,
    rank: Signal<Local, Bits<32>>,
    settled: Signal<Local, Bit>,
    /// Masks of inputs.
    seekers: Signal<Local, Bits<32>>,
    candidate: Signal<Local, Bits<32>>,
    lower: Signal<Local, Bits<32>>,
    /// Masks of outputs.
    wanted: Signal<Local, Bits<32>>,
    free: Signal<Local, Bits<32>>,
    freeing: Signal<Local, Bits<32>>,
    weak: Signal<Local, Bits<32>>,
    rank_mask: Constant<Bits<32>>,
    address_mask: Constant<Bits<16>>,
    origin: Origin,
}

impl Allocator {
    pub fn new(sizes: &Sizes) -> Self {
        let ports = sizes.dimensions() as usize + 1;
        Self {
            clock: Signal::default(),
            claim: signals(ports),
            tenure: signals(ports - 1),
            may_deliver: Signal::default(),
            source: Signal::default(),
            turns: Arbiter::new(&[mask(ports as u32)]),
            ranks: signals(ports),
            sources: signals(ports),
            rank: Signal::default(),
            settled: Signal::default(),
            seekers: Signal::default(),
            candidate: Signal::default(),
            lower: Signal::default(),
            wanted: Signal::default(),
            free: Signal::default(),
            freeing: Signal::default(),
            weak: Signal::default(),
            rank_mask: constant(mask(width_of(highest_rank(sizes)))),
            address_mask: constant(mask(sizes.dimensions())),
            origin: Origin::documented::<Self>(
                "Gives one circuit a cycle a free output, or takes a reserved one from a
                 circuit of lower priority.",
            ),
        }
    }
}

impl Logic for Allocator {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, turns);
        self.seekers.next = 0.into();
        for i in 0..self.claim.len() {
            self.seekers.next = self
                .seekers
                .val()
                .replace_bit(i, self.claim[i].seeking.val());
            self.ranks[i].next = self.claim[i].rank.val() & self.rank_mask.val();
            self.sources[i].next = self.claim[i].source.val() & self.address_mask.val();
        }
        self.turns.requests[0].next = self.seekers.val();
        self.turns.room.next = true;
        self.turns.finish.next = true;
        self.candidate.next = self.turns.owner[0].val() & self.seekers.val();

        self.rank.next = self.ranks[0].val();
        self.source.next = self.sources[0].val();
        self.settled.next = false;
        self.may_deliver.next = false;
        self.wanted.next = 0.into();
        for i in 0..self.claim.len() {
            if self.candidate.val().get_bit(i) {
                self.rank.next = self.ranks[i].val();
                self.source.next = self.sources[i].val();
                self.settled.next = self.claim[i].settled.val();
                self.may_deliver.next = self.claim[i].arrived.val();
                self.wanted.next = self.claim[i].wanted.val();
            }
        }

        self.lower.next = 0.into();
        for i in 0..self.claim.len() {
            self.lower.next = self.lower.val().replace_bit(
                i,
                self.ranks[i].val() < self.rank.val()
                    || (self.ranks[i].val() == self.rank.val()
                        && self.sources[i].val() < self.source.val()),
            );
            if self.claim[i].delivering.val() && self.sources[i].val() == self.source.val() {
                self.may_deliver.next = false;
            }
            if self.claim[i].seeking.val()
                && !self.lower.val().get_bit(i)
                && (self.ranks[i].val() != self.rank.val()
                    || self.sources[i].val() != self.source.val())
            {
                self.wanted.next = self.wanted.val() & !self.claim[i].wanted.val();
            }
        }

        self.free.next = 0.into();
        self.freeing.next = 0.into();
        self.weak.next = 0.into();
        for o in 0..self.tenure.len() {
            self.free.next = self
                .free
                .val()
                .replace_bit(o, self.tenure[o].unreserved.val());
            self.freeing.next = self.freeing.val().replace_bit(
                o,
                self.tenure[o].unreserved.val() || self.tenure[o].dissolving.val(),
            );
            self.weak.next = self.weak.val().replace_bit(
                o,
                self.tenure[o].reserved.val()
                    && (self.tenure[o].owner.val() & self.lower.val()).any(),
            );
        }
        self.free.next = self.free.val() & self.wanted.val();
        self.weak.next = self.weak.val() & self.wanted.val();
        if !self.settled.val() || (self.freeing.val() & self.wanted.val()).any() {
            self.weak.next = 0.into();
        }

        for p in 0..self.tenure.len() {
            self.tenure[p].take.next = self.free.val().get_bits::<16>(p) == 1;
            self.tenure[p].revoke.next = self.weak.val().get_bits::<16>(p) == 1;
            self.tenure[p].taker.next = self.candidate.val();
        }
        for i in 0..self.claim.len() {
            self.claim[i].granted.next = self.candidate.val().get_bit(i)
                && (self.free.val().any() || self.may_deliver.val());
        }
    }
}
