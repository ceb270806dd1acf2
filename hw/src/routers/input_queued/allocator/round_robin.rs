//! Picks one of a set in each cycle: the lowest above the last winner, or else the lowest of all.
//!
//! It can pick from several sets by the same priorities. Only the first pick moves them.

use crate::cells::{constants, counter, signals};
use ocube_netlist::prelude::*;

#[derive(LogicBlock, Documented)]
pub struct RoundRobin {
    pub clock: Signal<In, ClockReset>,
    /// The words of each set to pick from.
    pub requests: Vec<Signal<In, Bits<32>>>,
    /// The first pick is used, so its winner goes last from the next cycle.
    pub advance: Signal<In, Bit>,
    /// The winner of each set, if it has a member.
    pub grants: Vec<Signal<Out, Bits<32>>>,
    /// Those above the last winner.
    favoured: Vec<Register<Bits<32>>>,
    any_favoured: Signal<Local, Bit>,
    contenders: Signal<Local, Bits<32>>,
    /// Those above the lowest contender.
    above: Signal<Local, Bits<32>>,
    /// An earlier word holds the winner.
    decided: Signal<Local, Bit>,
    #[radix(16)]
    candidates: Vec<Constant<Bits<32>>>,
    _picks: usize,
    origin: Origin,
}

impl RoundRobin {
    /// Only the members of `candidates` are ever heard.
    pub fn new(candidates: &[u32], picks: usize) -> Self {
        Self {
            clock: Signal::default(),
            advance: Signal::default(),
            any_favoured: Signal::default(),
            contenders: Signal::default(),
            above: Signal::default(),
            decided: Signal::default(),
            requests: signals(picks * candidates.len()),
            grants: signals(picks * candidates.len()),
            favoured: candidates.iter().copied().map(counter).collect(),
            candidates: constants(candidates),
            _picks: picks,
            origin: Origin::documented::<Self>(
                "Round-robin arbiter that decides anew in each cycle.",
            ),
        }
    }
}

impl Logic for RoundRobin {
    #[hdl_gen]
    fn update(&mut self) {
        for w in 0..self.favoured.len() {
            self.favoured[w].clock.next = self.clock.val();
            self.favoured[w].d.next = self.favoured[w].q.val();
        }
        for words in self.favoured.len()..(self.favoured.len() + 1) {
            for pick in 0..self._picks {
                self.any_favoured.next = false;
                for w in 0..self.favoured.len() {
                    self.any_favoured.next = self.any_favoured.val()
                        || (self.requests[pick * words + w].val()
                            & self.candidates[w].val()
                            & self.favoured[w].q.val())
                        .any();
                }
                self.decided.next = false;
                for w in 0..self.favoured.len() {
                    self.contenders.next =
                        self.requests[pick * words + w].val() & self.candidates[w].val();
                    if self.any_favoured.val() {
                        self.contenders.next = self.contenders.val() & self.favoured[w].q.val();
                    }
                    self.above.next = ((0 - self.contenders.val()) ^ self.contenders.val())
                        & self.candidates[w].val();
                    if self.decided.val() {
                        self.above.next = self.candidates[w].val();
                    }
                    self.grants[pick * words + w].next = self.contenders.val() & !self.above.val();
                    self.decided.next = self.decided.val() || self.contenders.val().any();
                    if pick == 0 && self.advance.val() {
                        self.favoured[w].d.next = self.above.val();
                    }
                }
            }
        }
    }
}
