//! Offers each beat as several narrower ones, lowest first, and leaves out those that are empty.
//!
//! It holds no data: a beat is taken with its final part.

use crate::adapter::beat::{BeatIn, BeatOut, LanesIn, LanesOut};
use crate::cells::{counter, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Splitter {
    pub clock: Signal<In, ClockReset>,
    pub from: BeatIn,
    /// A byte of that beat, and above it whether it is kept.
    pub from_lane: LanesIn,
    pub to: BeatOut,
    /// A byte of that beat, and above it whether it is kept.
    pub to_lane: LanesOut,
    part: Register<Bits<4>>,
    /// Another part of the beat follows this one.
    goes_on: Signal<Local, Bit>,
    has_keep: Constant<Bit>,
    _parts: usize,
    origin: Origin,
}

impl Splitter {
    pub fn new(wide_lanes: usize, narrow_lanes: usize, has_keep: bool) -> Self {
        let parts = wide_lanes / narrow_lanes;
        Self {
            clock: Signal::default(),
            from: BeatIn::default(),
            from_lane: signals(wide_lanes),
            to: BeatOut::default(),
            to_lane: signals(narrow_lanes),
            part: counter(parts as u32 - 1),
            goes_on: Signal::default(),
            has_keep: Constant::new(has_keep),
            _parts: parts,
            origin: Origin::documented::<Self>("Cuts each beat into narrower ones."),
        }
    }
}

impl Logic for Splitter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, part);
        self.goes_on.next = false;
        for l in 0..self.to_lane.len() {
            self.to_lane[l].next = self.from_lane[l].val();
        }
        for lanes in self.to_lane.len()..(self.to_lane.len() + 1) {
            for p in 1..self._parts {
                if self.part.q.val().index() == p - 1 {
                    self.goes_on.next =
                        !self.has_keep.val() || self.from_lane[p * lanes].val().get_bit(8);
                }
                for l in 0..self.to_lane.len() {
                    if self.part.q.val().index() == p {
                        self.to_lane[l].next = self.from_lane[p * lanes + l].val();
                    }
                }
            }
        }
        if self.from.valid.val() && self.to.ready.val() {
            self.part.d.next = 0.into();
            if self.goes_on.val() {
                self.part.d.next = self.part.q.val() + 1;
            }
        }
        self.from.ready.next = self.to.ready.val() && !self.goes_on.val();
        self.to.valid.next = self.from.valid.val();
        self.to.last.next = self.from.last.val() && !self.goes_on.val();
        self.to.node.next = self.from.node.val();
        self.to.user.next = self.from.user.val();
    }
}
