//! Watches which channels are sending, and remembers when each last did.

use crate::node_set::NodeSet;
use ocube_engine::Engine;
use ocube_hw::{LinkWire, Machine};
use std::ops::Range;

pub(crate) struct Watched {
    pub wire: LinkWire,
    sending: NodeSet,
    was_sending: NodeSet,
    changed_at: Vec<u64>,
    /// The cycles for which a flit keeps each instance's link busy. Empty if all take one.
    slowness: Vec<u32>,
}

impl Watched {
    /// The last cycle in which an instance sent, unless it is sending now.
    pub fn last_sent(&self, instance: u32) -> Option<u64> {
        (!self.sending.contains(instance))
            .then(|| self.changed_at[instance as usize].saturating_sub(1))
    }

    /// The cycle in which an instance began, if it is sending now.
    pub fn sending_since(&self, instance: u32) -> Option<u64> {
        (self.sending.contains(instance)).then(|| self.changed_at[instance as usize])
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
            let fabric = machine.plan().fabric();
            let slowness = (0..count)
                .map(|it| fabric.slowness(fabric.router(wire.valid.kind, it), wire.channel.link));
            let is_narrow = fabric.longest_link_delay() > 0 && slowness.clone().any(|it| it > 1);
            Watched {
                slowness: if is_narrow {
                    slowness.collect()
                } else {
                    Vec::new()
                },
                wire,
                sending: NodeSet::empty(count),
                was_sending: NodeSet::empty(count),
                changed_at: vec![0; count as usize],
            }
        };
        Self {
            watched: machine.probes().links.iter().copied().map(watch).collect(),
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

    /// The further cycles for which narrow links will be busy with what they are sent in this one.
    pub fn serialising(&self) -> u64 {
        let narrow = self.watched.iter().filter(|it| !it.slowness.is_empty());
        narrow
            .flat_map(|it| {
                it.sending
                    .iter()
                    .map(|instance| u64::from(it.slowness[instance as usize] - 1))
            })
            .sum()
    }

    /// Gives the number of links that are sending. `ended` hears of each burst that has ended: its
    /// place in [`Self::watched`], its instance and its cycles.
    pub fn tally(&mut self, cycle: u64, mut ended: impl FnMut(usize, u32, Range<u64>)) -> u64 {
        let mut busy = self.busy;
        for (place, watched) in self.watched.iter_mut().enumerate() {
            (watched.sending).changes_since(&watched.was_sending, |instance, is_sending| {
                busy = busy + 2 * u64::from(is_sending) - 1;
                let since = std::mem::replace(&mut watched.changed_at[instance as usize], cycle);
                if !is_sending {
                    ended(place, instance, since..cycle);
                }
            });
        }
        self.busy = busy;
        busy
    }
}
