//! Watches what the nodes' own hardware sends in one class, so that it can be checked and timed.

use crate::measure::scoreboard::Scoreboard;
use crate::node_set::NodeSet;
use crate::{Error, Message};
use ocube_engine::Engine;
use ocube_hw::{NodePort, StreamPort};
use ocube_netlist::SignalId;

pub(crate) struct SendMonitor {
    port: NodePort,
    ready: SignalId,
    offering: NodeSet,
    /// For each node, the id of the message that it is sending.
    sending: Vec<Option<u64>>,
    /// The nodes that are sending a message, and those of them that offer no word in this cycle.
    begun: u32,
    pub pausing: u32,
    has_one_begun: bool,
    /// In this cycle no message begins or pauses, and no word is taken.
    pub is_idle: bool,
}

impl SendMonitor {
    pub fn new(port: NodePort, router: StreamPort, nodes: u32) -> Self {
        Self {
            port,
            ready: router.s_ready,
            offering: NodeSet::empty(nodes),
            sending: vec![None; nodes as usize],
            begun: 0,
            pausing: 0,
            has_one_begun: false,
            is_idle: false,
        }
    }

    /// Tells `begun` of each new message, with its first word. `count` is that of all classes.
    pub fn watch(
        &mut self,
        engine: &dyn Engine,
        scoreboard: &mut Scoreboard,
        (count, cycle): (&mut u64, u64),
        mut begun: impl FnMut(&Message, u32),
    ) -> Result<(), Error> {
        let (port, nodes) = (self.port, self.sending.len());
        self.pausing = self.begun;
        let mut has_moved = false;
        for node in self.offering.sample(engine, port.valid).iter() {
            let read = |signal| engine.read(signal, node);
            let sending = &mut self.sending[node as usize];
            if sending.is_some() {
                self.pausing -= 1;
            } else {
                let message = Message {
                    id: *count,
                    source: node,
                    destination: read(port.destination),
                    words: port.words_left.map_or(0, read).saturating_add(1),
                    created: cycle,
                };
                if port.words_left.is_none() && read(port.last) == 0 {
                    let needs = format!(
                        "a `words_left` register in the node, since node {node} has begun a \
                         message of several words"
                    );
                    return Err(Error::Misfit { needs });
                }
                message.require_within(nodes as u32, cycle)?;
                scoreboard.enter_tagged(message, read(port.user) as u16, cycle);
                begun(&message, read(port.data));
                (*sending, self.has_one_begun) = (Some(message.id), true);
                *count += 1;
                self.begun += 1;
            }
            if let Some(id) = sending.filter(|_| read(self.ready) == 1) {
                has_moved = true;
                scoreboard.contents(id).push(read(port.data));
                *sending = sending.filter(|_| read(port.last) == 0);
                self.begun -= u32::from(sending.is_none());
            }
        }
        self.is_idle = !has_moved && !self.has_one_begun && self.pausing == 0;
        Ok(())
    }

    /// Whether a message has begun since the last call.
    pub fn take_activity(&mut self) -> bool {
        std::mem::take(&mut self.has_one_begun)
    }
}
