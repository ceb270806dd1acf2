//! Watches which channels are sending, and remembers when each last did.

use crate::node_set::NodeSet;
use ocube_engine::Engine;
use ocube_hw::{LinkWire, Machine};

pub(crate) struct Watched {
    pub wire: LinkWire,
    sending: NodeSet,
    was_sending: NodeSet,
    stopped_at: Vec<u64>,
}

impl Watched {
    /// The last cycle in which an instance sent, unless it is sending now.
    pub fn last_sent(&self, instance: u32) -> Option<u64> {
        (!self.sending.contains(instance))
            .then(|| self.stopped_at[instance as usize].saturating_sub(1))
    }
}

pub(crate) struct Links(pub Vec<Watched>);

impl Links {
    pub fn new(machine: &Machine) -> Self {
        let watch = |wire: LinkWire| {
            let count = machine.design().kind(wire.valid.kind).count;
            Watched {
                wire,
                sending: NodeSet::empty(count),
                was_sending: NodeSet::empty(count),
                stopped_at: vec![0; count as usize],
            }
        };
        Self(machine.link_wires().into_iter().map(watch).collect())
    }

    /// Call this in every cycle. It gives the number of links that are sending.
    pub fn sample(&mut self, engine: &dyn Engine, cycle: u64) -> u64 {
        let mut busy = 0;
        for Watched {
            wire,
            sending,
            was_sending,
            stopped_at,
        } in &mut self.0
        {
            std::mem::swap(sending, was_sending);
            busy += sending.sample(engine, wire.valid).len();
            was_sending.remove_all(sending);
            was_sending
                .iter()
                .for_each(|instance| stopped_at[instance as usize] = cycle);
        }
        busy
    }
}
