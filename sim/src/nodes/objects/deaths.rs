//! The host's side of processors' deaths. The schedule drives only the agents' `kill` inputs, and
//! the manager hears only their `silent` outputs.

use super::{Decision, Manager, Overseer};
use crate::node_set::NodeSet;
use ocube_engine::Engine;
use ocube_hw::{Machine, WatchdogWires};
use ocube_netlist::SignalId;
use ocube_runtime::{Node, Recovery};
use std::collections::VecDeque;

pub(crate) struct Deaths {
    pub manager: Manager,
    wires: WatchdogWires,
    /// The kills that are still to come, soonest first.
    schedule: VecDeque<(u64, u32)>,
    killed: NodeSet,
    halted: NodeSet,
    silent: NodeSet,
    excused: NodeSet,
    sampled: NodeSet,
    /// The silences to which the manager has yet to react, each with the cycle in which it will.
    reactions: VecDeque<(u64, Node)>,
    manager_delay: u64,
}

impl Deaths {
    /// `None` if the machine's agents have no watchdogs.
    pub fn of(machine: &Machine) -> Option<Self> {
        let (wires, network) = (machine.watchdog_wires()?, machine.network());
        let mut schedule =
            Vec::from_iter(network.faults.deaths().iter().map(|it| (it.at, it.node)));
        schedule.sort_unstable();
        let none = NodeSet::empty(network.nodes);
        Some(Self {
            manager: Manager::new(network.nodes),
            wires,
            schedule: schedule.into(),
            killed: none.clone(),
            halted: none.clone(),
            silent: none.clone(),
            excused: none.clone(),
            sampled: none,
            reactions: VecDeque::new(),
            manager_delay: network.faults.manager_delay.into(),
        })
    }

    pub fn is_halted(&self, node: u32) -> bool {
        self.halted.contains(node)
    }

    pub fn is_excused(&self, node: u32) -> bool {
        self.excused.contains(node)
    }

    /// A hosted node cannot hang, so its heart beats until it is halted.
    pub fn start_heartbeats(&self, engine: &mut dyn Engine, nodes: u32) {
        (0..nodes).for_each(|node| engine.drive(self.wires.heartbeat, node, 1));
    }

    /// Starts a cycle, and gives the processors that have halted in it.
    pub fn watch(
        &mut self,
        engine: &mut dyn Engine,
        cycle: u64,
        overseer: &mut Overseer,
    ) -> Vec<u32> {
        let halted = risen(
            engine,
            self.wires.halted,
            &mut self.halted,
            &mut self.sampled,
        );
        for &node in &halted {
            match self.killed.contains(node) {
                true => overseer.see_death(cycle, node as Node),
                false => overseer.see_missed_heartbeat(cycle, node as Node),
            }
        }
        let silent = risen(
            engine,
            self.wires.silent,
            &mut self.silent,
            &mut self.sampled,
        );
        let reaction = |node| (cycle + self.manager_delay, node as Node);
        self.reactions.extend(silent.into_iter().map(reaction));
        while let Some((_, node)) = self.schedule.pop_front_if(|kill| kill.0 <= cycle) {
            engine.drive(self.wires.kill, node, 1);
            self.killed.set(node, true);
        }
        halted
    }

    /// Gives the step that the survivors are to see from now on, if that has changed.
    pub fn manage(
        &mut self,
        engine: &mut dyn Engine,
        cycle: u64,
        overseer: &mut Overseer,
    ) -> Option<Recovery> {
        while let Some((_, node)) = self.reactions.pop_front_if(|it| it.0 <= cycle) {
            self.manager.hear_silence(node);
        }
        let mut announced = None;
        while let Some(decision) = self.manager.decide() {
            match &decision {
                Decision::Announce(step) => announced = Some(*step),
                Decision::Excuse(nodes) => {
                    for &node in nodes {
                        engine.drive(self.wires.excuse, node.into(), 1);
                        self.excused.set(node.into(), true);
                    }
                }
                Decision::WriteOff(_) => {}
            }
            overseer.see_decision(cycle, &decision);
        }
        announced
    }

    pub fn wakers(&self) -> [SignalId; 2] {
        [self.wires.halted, self.wires.silent]
    }

    pub fn next_due(&self) -> u64 {
        let dues = [
            self.schedule.front().map(|it| it.0),
            self.reactions.front().map(|it| it.0),
        ];
        dues.into_iter().flatten().fold(u64::MAX, u64::min)
    }
}

/// The nodes in which an output that never falls has risen.
fn risen(
    engine: &dyn Engine,
    output: SignalId,
    known: &mut NodeSet,
    sampled: &mut NodeSet,
) -> Vec<u32> {
    let risen = sampled.sample(engine, output).without(known).collect();
    std::mem::swap(known, sampled);
    risen
}
