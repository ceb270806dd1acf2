//! Watches which channels are sending, and remembers when each last did.

use crate::node_set::NodeSet;
use ocube_engine::Engine;
use ocube_hw::{LinkWire, Machine};

pub(crate) struct Watched {
    pub wire: LinkWire,
    sending: NodeSet,
    was_sending: NodeSet,
    changed_at: Vec<u64>,
}

impl Watched {
    /// The last cycle in which an instance sent, unless it is sending now.
    pub fn last_sent(&self, instance: u32) -> Option<u64> {
        (!self.sending.contains(instance))
            .then(|| self.changed_at[instance as usize].saturating_sub(1))
    }
}

pub(crate) struct Links {
    pub watched: Vec<Watched>,
    busy: u64,
}

impl Links {
    pub fn new(machine: &Machine) -> Self {
        let watch = |wire: LinkWire| {
            let count = machine.design().kind(wire.valid.kind).count;
            Watched {
                wire,
                sending: NodeSet::empty(count),
                was_sending: NodeSet::empty(count),
                changed_at: vec![0; count as usize],
            }
        };
        Self {
            watched: machine.link_wires().into_iter().map(watch).collect(),
            busy: 0,
        }
    }

    /// Call this in every cycle, and then [`Self::tally`].
    pub fn sample(&mut self, engine: &dyn Engine) {
        for watched in &mut self.watched {
            std::mem::swap(&mut watched.sending, &mut watched.was_sending);
            watched.sending.sample(engine, watched.wire.valid);
        }
    }

    /// Gives the number of links that are sending.
    pub fn tally(&mut self, cycle: u64) -> u64 {
        for watched in &mut self.watched {
            (watched.sending).changes_since(&watched.was_sending, |instance, is_sending| {
                self.busy = self.busy + 2 * u64::from(is_sending) - 1;
                watched.changed_at[instance as usize] = cycle;
            });
        }
        self.busy
    }
}
