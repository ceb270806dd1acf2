//! The processors' side of the signal tree.

use crate::node_set::NodeSet;
use ocube_engine::Engine;
use ocube_hw::CollectorWires;
use ocube_netlist::SignalId;
use ocube_runtime::Command;

pub(crate) struct Wires {
    wires: CollectorWires,
    /// The nodes that show a poll, and a sweep.
    showing: [NodeSet; 2],
    sampled: NodeSet,
    /// The nodes whose `answer` is high.
    answering: Vec<u32>,
}

impl Wires {
    pub fn new(wires: CollectorWires, nodes: u32) -> Self {
        Self {
            wires,
            showing: [NodeSet::empty(nodes), NodeSet::empty(nodes)],
            sampled: NodeSet::empty(nodes),
            answering: Vec::new(),
        }
    }

    /// Starts a cycle, and gives the commands that have arrived in it.
    pub fn sample(&mut self, engine: &mut dyn Engine) -> Vec<(u32, Command)> {
        for node in self.answering.drain(..) {
            engine.drive(self.wires.answer, node, 0);
        }
        let commands = [
            (self.wires.poll, Command::Poll),
            (self.wires.sweep, Command::Sweep),
        ];
        let mut arrived = Vec::new();
        for ((wire, command), showing) in commands.into_iter().zip(&mut self.showing) {
            if self.sampled.sample(engine, wire).differs_from(showing) {
                let risen = self.sampled.iter().filter(|&node| !showing.contains(node));
                arrived.extend(risen.map(|node| (node, command)));
                std::mem::swap(showing, &mut self.sampled);
            }
        }
        arrived
    }

    pub fn commands(&self) -> [SignalId; 2] {
        [self.wires.poll, self.wires.sweep]
    }

    /// An answer is to be taken away in the next cycle.
    pub fn is_answering(&self) -> bool {
        !self.answering.is_empty()
    }

    pub fn answer(&mut self, engine: &mut dyn Engine, node: u32, done: bool) {
        engine.drive(self.wires.answer, node, 1);
        engine.drive(self.wires.done, node, done.into());
        self.answering.push(node);
    }
}
