//! A register slice: every output comes from a register, and a beat can pass in every cycle.

use crate::adapter::beat::{BeatIn, BeatOut, LanesIn, LanesOut};
use crate::cells::signals;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Slice {
    pub clock: Signal<In, ClockReset>,
    pub from: BeatIn,
    /// A byte of that beat, and above it whether it is kept.
    pub from_lane: LanesIn,
    pub to: BeatOut,
    /// A byte of that beat, and above it whether it is kept.
    pub to_lane: LanesOut,
    valid: Register<Bit>,
    last: Register<Bit>,
    node: Register<Bits<16>>,
    user: Register<Bits<24>>,
    lane: Vec<Register<Bits<9>>>,
    /// Low while the spare registers hold a beat that came during a stall.
    ready: Register<Bit>,
    spare_last: Register<Bit>,
    spare_node: Register<Bits<16>>,
    spare_user: Register<Bits<24>>,
    spare_lane: Vec<Register<Bits<9>>>,
    is_vacant: Signal<Local, Bit>,
    origin: Origin,
}

impl Slice {
    pub fn new(lanes: usize, node_bits: u32, user_bits: u32) -> Self {
        Self {
            clock: Signal::default(),
            from: BeatIn::default(),
            from_lane: signals(lanes),
            to: BeatOut::default(),
            to_lane: signals(lanes),
            valid: Register::default(),
            last: Register::default(),
            node: Register::narrow(node_bits, 0),
            user: Register::narrow(user_bits, 0),
            lane: signals(lanes),
            ready: Register::new(true),
            spare_last: Register::default(),
            spare_node: Register::narrow(node_bits, 0),
            spare_user: Register::narrow(user_bits, 0),
            spare_lane: signals(lanes),
            is_vacant: Signal::default(),
            origin: Origin::documented::<Self>("Register slice, with a spare place for a stall."),
        }
    }
}

impl Logic for Slice {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(
            self, clock, valid, last, node, user, ready, spare_last, spare_node, spare_user
        );
        self.is_vacant.next = !self.valid.q.val() || self.to.ready.val();
        self.ready.d.next = self.is_vacant.val() || (self.ready.q.val() && !self.from.valid.val());
        if self.ready.q.val() {
            self.spare_last.d.next = self.from.last.val();
            self.spare_node.d.next = self.from.node.val();
            self.spare_user.d.next = self.from.user.val();
        }
        if self.is_vacant.val() {
            self.valid.d.next = self.from.valid.val() || !self.ready.q.val();
            self.last.d.next = self.spare_last.d.val();
            self.node.d.next = self.spare_node.d.val();
            self.user.d.next = self.spare_user.d.val();
        }
        for l in 0..self.lane.len() {
            self.spare_lane[l].clock.next = self.clock.val();
            self.spare_lane[l].d.next = self.spare_lane[l].q.val();
            if self.ready.q.val() {
                self.spare_lane[l].d.next = self.from_lane[l].val();
            }
            self.lane[l].clock.next = self.clock.val();
            self.lane[l].d.next = self.lane[l].q.val();
            if self.is_vacant.val() {
                self.lane[l].d.next = self.spare_lane[l].d.val();
            }
            self.to_lane[l].next = self.lane[l].q.val();
        }
        self.from.ready.next = self.ready.q.val();
        self.to.valid.next = self.valid.q.val();
        self.to.last.next = self.last.q.val();
        self.to.node.next = self.node.q.val();
        self.to.user.next = self.user.q.val();
    }
}
