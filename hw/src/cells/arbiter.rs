//! Round-robin arbiter for one output of the switch.
//!
//! The winner owns the output from the cycle after `grant` until `finish`. A new grant can come
//! in the same cycle as `finish`. An input that keeps asking waits for each rival at most once.

use super::{constant, constants, counter, signals};
use ocube_netlist::ir::width_of;
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct Arbiter {
    pub clock: Signal<In, ClockReset>,
    /// A mask of the inputs that ask for the output.
    pub requests: Vec<Signal<In, Bits<32>>>,
    /// The output can take another packet.
    pub room: Signal<In, Bit>,
    /// The owner's last word crosses in this cycle.
    pub finish: Signal<In, Bit>,
    /// `leader` owns the output from the next cycle.
    pub grant: Signal<Out, Bit>,
    /// The bit of the input that a grant in this cycle would go to.
    pub leader: Vec<Signal<Out, Bits<32>>>,
    /// The bit of the input that has the output, or none.
    pub owner: Vec<Signal<Out, Bits<32>>>,
    /// No input has the output.
    pub idle: Signal<Out, Bit>,
    winner: Vec<Register<Bits<32>>>,
    /// The inputs above the last winner, which go first.
    favoured: Vec<Register<Bits<32>>>,
    pending: Vec<Signal<Local, Bits<32>>>,
    any_pending: Signal<Local, Bit>,
    any_favoured: Signal<Local, Bit>,
    owned: Signal<Local, Bit>,
    contenders: Signal<Local, Bits<32>>,
    /// The inputs above the lowest contender. Gates make this smaller than a carry chain would.
    above: Signal<Local, Bits<32>>,
    /// An earlier word holds the winner.
    decided: Signal<Local, Bit>,
    #[radix(16)]
    candidates: Vec<Constant<Bits<32>>>,
    /// Powers of two, as many as spread a bit over a word of inputs.
    spans: Vec<Constant<Bits<5>>>,
    origin: Origin,
}

impl Arbiter {
    /// Only the inputs in the mask `candidates` are ever heard.
    pub fn new(candidates: &[u32]) -> Self {
        let registers = || candidates.iter().copied().map(counter).collect();
        let inputs = width_of(candidates.iter().fold(0, |all, word| all | word));
        let doublings = width_of(inputs.saturating_sub(2));
        Self {
            clock: Signal::default(),
            requests: signals(candidates.len()),
            room: Signal::default(),
            finish: Signal::default(),
            grant: Signal::default(),
            leader: signals(candidates.len()),
            owner: signals(candidates.len()),
            idle: Signal::default(),
            winner: registers(),
            favoured: registers(),
            pending: signals(candidates.len()),
            any_pending: Signal::default(),
            any_favoured: Signal::default(),
            owned: Signal::default(),
            contenders: Signal::default(),
            above: Signal::default(),
            decided: Signal::default(),
            candidates: constants(candidates),
            spans: (0..doublings).map(|power| constant(1 << power)).collect(),
            origin: Origin::documented::<Self>(
                "Round-robin arbiter. The winner is the owner until it finishes.",
            ),
        }
    }
}

impl Logic for Arbiter {
    #[hdl_gen]
    fn update(&mut self) {
        self.any_pending.next = false;
        self.any_favoured.next = false;
        self.owned.next = false;
        for w in 0..self.candidates.len() {
            self.owner[w].next = self.winner[w].q.val();
            self.pending[w].next = self.requests[w].val() & self.candidates[w].val();
            self.any_pending.next = self.any_pending.val() || self.pending[w].val().any();
            self.any_favoured.next =
                self.any_favoured.val() || (self.pending[w].val() & self.favoured[w].q.val()).any();
            self.owned.next = self.owned.val() || self.winner[w].q.val().any();
        }
        self.idle.next = !self.owned.val();
        self.grant.next =
            self.room.val() && self.any_pending.val() && (!self.owned.val() || self.finish.val());

        self.decided.next = false;
        for w in 0..self.candidates.len() {
            self.contenders.next = self.pending[w].val();
            if self.any_favoured.val() {
                self.contenders.next = self.pending[w].val() & self.favoured[w].q.val();
            }
            self.above.next = self.contenders.val() << 1;
            for s in 0..self.spans.len() {
                self.above.next = self.above.val() | (self.above.val() << self.spans[s].val());
            }
            self.leader[w].next = self.contenders.val() & !self.above.val();
            if self.decided.val() {
                self.leader[w].next = 0.into();
            }

            self.winner[w].clock.next = self.clock.val();
            self.favoured[w].clock.next = self.clock.val();
            self.winner[w].d.next = self.winner[w].q.val();
            self.favoured[w].d.next = self.favoured[w].q.val();
            if self.grant.val() {
                self.winner[w].d.next = self.leader[w].val();
                self.favoured[w].d.next = self.above.val();
                if self.decided.val() {
                    self.favoured[w].d.next = self.candidates[w].val();
                }
            } else if self.finish.val() {
                self.winner[w].d.next = 0.into();
            }
            self.decided.next = self.decided.val() || self.contenders.val().any();
        }
    }
}
