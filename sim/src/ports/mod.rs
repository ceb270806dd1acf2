//! The host's side of one message class's stream ports.

mod monitor;
mod receivers;
mod senders;
mod tap;

use crate::Stall;
use crate::measure::matcher::Matcher;
use crate::measure::scoreboard::Scoreboard;
use monitor::SendMonitor;
use ocube_engine::Engine;
use ocube_hw::Machine;
use receivers::Receivers;
use senders::Senders;
pub(crate) use tap::Sent;
use tap::Tap;

pub(crate) enum Sending {
    /// The nodes are bare ports, on which the host offers messages.
    Driven(Box<Senders>),
    Watched(Box<SendMonitor>),
    /// The tap's matcher then stands in for the scoreboard.
    Tapped(Box<Tap>),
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
            Some(_) if machine.tapped_ports(class).next().is_some() => (
                Sending::Tapped(Box::new(Tap::new(machine, class))),
                Receivers::open((port, wide), nodes),
            ),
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

    /// Notes the words that leave the network in this cycle, after those that enter it.
    #[inline]
    pub fn take(&mut self, engine: &mut dyn Engine, cycle: u64) {
        match &self.sending {
            Sending::Tapped(tap) => self
                .receivers
                .take(engine, cycle, |node| tap.is_ready(node)),
            _ => self.receivers.take(engine, cycle, |_| true),
        }
    }

    pub fn matcher(&self) -> Option<&Matcher> {
        match &self.sending {
            Sending::Tapped(tap) => Some(&tap.matcher),
            _ => None,
        }
    }

    pub fn digest(&self) -> u64 {
        self.matcher()
            .map_or_else(|| self.scoreboard.digest(), Matcher::digest)
    }

    /// If the latest message from `source` is `id`: its tag, and the cycle in which it was offered.
    pub fn find(&self, source: u32, id: u64) -> Option<(u32, u64)> {
        match self.matcher() {
            Some(matcher) => matcher.find(source, id),
            None => self.scoreboard.find(source, id),
        }
    }

    /// Ends a cycle, and tells whether anything was sent in it.
    pub fn prepare(&mut self) -> bool {
        match &mut self.sending {
            Sending::Driven(senders) => senders.prepare(&self.scoreboard),
            Sending::Watched(monitor) => monitor.take_activity(),
            Sending::Tapped(tap) => tap.is_active,
        }
    }

    /// No word moves in this cycle, and none will until a `tvalid` or a `tready` changes.
    pub fn is_idle(&self) -> bool {
        self.receivers.is_idle()
            && match &self.sending {
                Sending::Driven(senders) => senders.is_idle(),
                Sending::Watched(monitor) => monitor.is_idle,
                Sending::Tapped(_) => false,
            }
    }

    /// The network waits for a node that is in the middle of a message, and so is not stuck.
    pub fn has_pausing_sender(&self) -> bool {
        match &self.sending {
            Sending::Driven(_) => false,
            Sending::Watched(monitor) => monitor.pausing > 0,
            Sending::Tapped(tap) => tap.has_pausing_sender,
        }
    }

    /// The nodes that wait for the network to take a message. Hardware does not tell.
    pub fn held_up(&self) -> Option<u32> {
        match &self.sending {
            Sending::Driven(senders) => Some(senders.held_up()),
            Sending::Watched(_) | Sending::Tapped(_) => None,
        }
    }
}
