//! Round-robin arbiter for one output of the switch.
//!
//! The winner owns the output from the cycle after `grant` until `finish`. A new grant can come
//! in the same cycle as `finish`. An input that keeps asking waits for each rival at most once.

use super::{constant, counter};
use ocube_netlist::prelude::*;

#[derive(LogicBlock)]
pub struct Arbiter {
    pub clock: Signal<In, ClockReset>,
    /// One bit for each input.
    pub requests: Signal<In, Bits<32>>,
    /// The output can take another packet.
    pub room: Signal<In, Bit>,
    pub finish: Signal<In, Bit>,
    pub grant: Signal<Out, Bit>,
    /// One bit, or none while the output is idle.
    pub owner: Signal<Out, Bits<32>>,
    winner: Register<Bits<32>>,
    /// The inputs above the last winner, which go first.
    favoured: Register<Bits<32>>,
    pending: Signal<Local, Bits<32>>,
    contenders: Signal<Local, Bits<32>>,
    /// Equal to `contenders` up to the lowest set bit, and inverted above it.
    negated: Signal<Local, Bits<32>>,
    candidates: Constant<Bits<32>>,
    origin: Origin,
}

impl Arbiter {
    /// Only the inputs in the mask `candidates` are ever heard.
    pub fn new(candidates: u32) -> Self {
        Self {
            clock: Signal::default(),
            requests: Signal::default(),
            room: Signal::default(),
            finish: Signal::default(),
            grant: Signal::default(),
            owner: Signal::default(),
            winner: counter(candidates),
            favoured: counter(candidates),
            pending: Signal::default(),
            contenders: Signal::default(),
            negated: Signal::default(),
            candidates: constant(candidates),
            origin: Origin::of::<Self>(
                "Round-robin arbiter. The winner owns the output until its packet has passed.",
            ),
        }
    }
}

impl Logic for Arbiter {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, winner, favoured);
        self.owner.next = self.winner.q.val();

        self.pending.next = self.requests.val() & self.candidates.val();
        self.contenders.next = self.pending.val() & self.favoured.q.val();
        if self.contenders.val() == 0 {
            self.contenders.next = self.pending.val();
        }
        self.negated.next = 0 - self.contenders.val();

        self.grant.next = self.room.val()
            && self.pending.val().any()
            && (self.winner.q.val() == 0 || self.finish.val());
        if self.grant.val() {
            self.winner.d.next = self.contenders.val() & self.negated.val();
            self.favoured.d.next = self.contenders.val() ^ self.negated.val();
        } else if self.finish.val() {
            self.winner.d.next = 0.into();
        }
    }
}
