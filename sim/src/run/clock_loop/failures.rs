//! The part of a cycle in which faults are injected, and messages that cannot arrive are written off.

use super::Run;
use crate::measure::scoreboard::Verdict;
use crate::{Delivery, Running};
use ocube_engine::Engine;

impl Run<'_> {
    #[inline]
    pub(super) fn inject_faults(&mut self, engine: &mut dyn Engine) {
        let Some(faults) = &mut self.faults else {
            return;
        };
        let ending = faults.act(engine, self.cycle);
        self.ending = ending.or(self.ending.take());
        for packet in faults.dropped(engine, self.cycle) {
            let is_lost = self
                .faults
                .as_ref()
                .is_some_and(|it| it.outages().is_router_dead(packet.router, self.cycle));
            let scoreboard = &mut self.classes[packet.class as usize].scoreboard;
            if let Some((message, verdict)) = scoreboard.discard(&packet, is_lost) {
                self.write_off(&message, verdict);
            }
            self.watchdog.fruitless_since = self.cycle;
        }
    }

    /// The first cycle from this one on in which faults need the host.
    pub(super) fn faults_due(&self) -> u64 {
        self.faults
            .as_ref()
            .map_or(u64::MAX, |it| it.next_due(self.cycle))
    }

    /// Whether `node` is a dead port, and if so whether its router is dead too. Nodes that have a
    /// driver deal with their own deaths.
    #[inline]
    pub(super) fn death_of(&self, node: u32) -> Option<bool> {
        let faults = self
            .faults
            .as_ref()
            .filter(|_| matches!(self.workload, Running::Source(_)))?;
        let router = self.machine.plan().fabric().router_of(node);
        faults
            .outages()
            .is_node_dead(node, self.cycle)
            .then(|| faults.outages().is_router_dead(router, self.cycle))
    }

    pub(super) fn write_off(&mut self, message: &Delivery, verdict: Verdict) {
        self.records.statistics.discarded += 1;
        self.records.statistics.messages.corrupt += u64::from(verdict.corrupt);
        if let Some(backlogs) = &mut self.records.backlogs {
            backlogs.count_delivered(message);
        }
        if let Some(faults) = &mut self.faults {
            faults.lost += u64::from(verdict.lost);
            faults.unreachable += u64::from(!verdict.lost);
        }
    }
}
