//! Joins beats into wider ones, lowest first, until one is full or its message ends.
//!
//! The wide beat comes from registers, and its unused lanes are zero. The two widths may be equal.

use crate::adapter::beat::{BeatIn, BeatOut, LanesIn, LanesOut};
use crate::cells::{constant, counter, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Gatherer {
    pub clock: Signal<In, ClockReset>,
    pub from: BeatIn,
    /// A byte of that beat, and above it whether it is kept.
    pub from_lane: LanesIn,
    pub to: BeatOut,
    /// A byte of that beat, and above it whether it is kept.
    pub to_lane: LanesOut,
    /// It holds a beat, or a part of one.
    pub busy: Signal<Out, Bit>,
    valid: Register<Bit>,
    last: Register<Bit>,
    node: Register<Bits<16>>,
    user: Register<Bits<24>>,
    lane: Vec<Register<Bits<9>>>,
    part: Register<Bits<4>>,
    takes: Signal<Local, Bit>,
    begins: Signal<Local, Bit>,
    cleaned: Vec<Signal<Local, Bits<9>>>,
    has_keep: Constant<Bit>,
    final_part: Constant<Bits<4>>,
    _parts: usize,
    origin: Origin,
}

impl Gatherer {
    pub fn new(narrow_lanes: usize, wide_lanes: usize, has_keep: bool) -> Self {
        let parts = wide_lanes / narrow_lanes;
        Self {
            clock: Signal::default(),
            from: BeatIn::default(),
            from_lane: signals(narrow_lanes),
            to: BeatOut::default(),
            to_lane: signals(wide_lanes),
            busy: Signal::default(),
            valid: Register::default(),
            last: Register::default(),
            node: Register::default(),
            user: Register::default(),
            lane: signals(wide_lanes),
            part: counter(parts as u32 - 1),
            takes: Signal::default(),
            begins: Signal::default(),
            cleaned: signals(narrow_lanes),
            has_keep: Constant::new(has_keep),
            final_part: constant(parts as u32 - 1),
            _parts: parts,
            origin: Origin::documented::<Self>("Joins beats into wider ones."),
        }
    }
}

impl Logic for Gatherer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, valid, last, node, user, part);
        self.from.ready.next = !self.valid.q.val() || self.to.ready.val();
        self.takes.next = self.from.valid.val() && (!self.valid.q.val() || self.to.ready.val());
        self.begins.next = self.takes.val() && self.part.q.val() == 0;
        if self.to.ready.val() {
            self.valid.d.next = false;
        }
        if self.begins.val() {
            self.node.d.next = self.from.node.val();
            self.user.d.next = self.from.user.val();
        }
        if self.takes.val() {
            self.last.d.next = self.from.last.val();
            self.part.d.next = self.part.q.val() + 1;
            if self.from.last.val() || self.part.q.val() == self.final_part.val() {
                self.valid.d.next = true;
                self.part.d.next = 0.into();
            }
        }

        for l in 0..self.cleaned.len() {
            self.cleaned[l].next = self.from_lane[l].val();
            if self.has_keep.val() && !self.from_lane[l].val().get_bit(8) {
                self.cleaned[l].next = 0.into();
            }
        }
        for lanes in self.cleaned.len()..(self.cleaned.len() + 1) {
            for p in 0..self._parts {
                for l in 0..self.cleaned.len() {
                    self.lane[p * lanes + l].clock.next = self.clock.val();
                    self.lane[p * lanes + l].d.next = self.lane[p * lanes + l].q.val();
                    if self.takes.val() && self.part.q.val().index() == p {
                        self.lane[p * lanes + l].d.next = self.cleaned[l].val();
                    } else if self.begins.val() {
                        self.lane[p * lanes + l].d.next = 0.into();
                    }
                    self.to_lane[p * lanes + l].next = self.lane[p * lanes + l].q.val();
                }
            }
        }
        self.to.valid.next = self.valid.q.val();
        self.to.last.next = self.last.q.val();
        self.to.node.next = self.node.q.val();
        self.to.user.next = self.user.q.val();
        self.busy.next = self.valid.q.val() || self.part.q.val().any();
    }
}
