//! The host's side of one message class's stream ports.

mod monitor;
mod receivers;
mod senders;

use crate::Stall;
use crate::measure::scoreboard::Scoreboard;
use monitor::SendMonitor;
use ocube_engine::Engine;
use ocube_hw::Machine;
use receivers::Receivers;
use senders::Senders;

pub(crate) enum Sending {
    /// The nodes are bare ports, on which the host offers messages.
    Driven(Box<Senders>),
    Watched(Box<SendMonitor>),
}

pub(crate) struct Ports {
    pub sending: Sending,
    pub receivers: Receivers,
    pub scoreboard: Scoreboard,
}

impl Ports {
    /// `stall` comes with the seed of its draws.
    pub fn new(
        machine: &Machine,
        class: u32,
        (stall, seed): (Option<&Stall>, u64),
        engine: &mut dyn Engine,
    ) -> Self {
        let (port, nodes) = (machine.stream_port(class), machine.network().nodes);
        let wide = machine.wide_port(class).cloned();
        let depth = machine.plan().contract().host_queue;
        let (sending, receivers) = match machine.node_port(class) {
            Some(node) => (
                Sending::Watched(Box::new(SendMonitor::new(node, port, nodes))),
                Receivers::watching(port, nodes, node.ready),
            ),
            None => (
                Sending::Driven(Box::new(Senders::new(port, wide.clone(), nodes, depth))),
                Receivers::new((port, wide), nodes, stall, seed, engine),
            ),
        };
        Self {
            sending,
            receivers,
            scoreboard: Scoreboard::new(machine, class),
        }
    }

    /// Ends a cycle, and tells whether anything was sent in it.
    pub fn prepare(&mut self) -> bool {
        match &mut self.sending {
            Sending::Driven(senders) => senders.prepare(&self.scoreboard),
            Sending::Watched(monitor) => monitor.take_activity(),
        }
    }

    /// The network waits for a node that is in the middle of a message, and so is not stuck.
    pub fn has_pausing_sender(&self) -> bool {
        matches!(&self.sending, Sending::Watched(monitor) if monitor.pausing > 0)
    }

    /// The nodes that wait for the network to take a message. Hardware does not tell.
    pub fn held_up(&self) -> Option<u32> {
        match &self.sending {
            Sending::Driven(senders) => Some(senders.held_up()),
            Sending::Watched(_) => None,
        }
    }
}
