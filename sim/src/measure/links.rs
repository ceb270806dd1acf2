//! Watches which channels are sending, and remembers when each last did.

use crate::node_set::NodeSet;
use ocube_engine::{Engine, Ones};
use ocube_hw::{LinkWire, Machine};
use ocube_netlist::SignalId;
use std::ops::Range;

pub(crate) struct Watched {
    pub wire: LinkWire,
    sending: NodeSet,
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
    /// The `valid` of each, and its words in a sample.
    wires: Vec<(SignalId, Range<usize>)>,
    /// For each such word, its place in [`Self::watched`] and its first instance.
    owners: Vec<(usize, u32)>,
    sample: Vec<u64>,
    last_sample: Vec<u64>,
    has_narrow_ones: bool,
    busy: u64,
}

impl Links {
    pub fn new(machine: &Machine) -> Self {
        let watch = |wire: LinkWire| {
            let count = machine.design().kind(wire.valid.kind).count;
            let fabric = machine.plan().fabric();
            let slowness = (0..count).map(|it| {
                machine.link_slowness(fabric.router(wire.valid.kind, it), wire.channel.link)
            });
            let is_narrow = fabric.longest_link_delay() > 0 && slowness.clone().any(|it| it > 1);
            Watched {
                slowness: if is_narrow {
                    slowness.collect()
                } else {
                    Vec::new()
                },
                wire,
                sending: NodeSet::empty(count),
                changed_at: vec![0; count as usize],
            }
        };
        let watched = Vec::from_iter(machine.probes().links.iter().copied().map(watch));
        let (mut wires, mut owners) = (Vec::new(), Vec::new());
        for (place, it) in watched.iter().enumerate() {
            let (start, firsts) = (
                owners.len(),
                (0..it.changed_at.len() as u32).step_by(u64::BITS as usize),
            );
            owners.extend(firsts.map(|first| (place, first)));
            wires.push((it.wire.valid, start..owners.len()));
        }
        Self {
            sample: vec![0; owners.len()],
            last_sample: vec![0; owners.len()],
            has_narrow_ones: watched.iter().any(|it| !it.slowness.is_empty()),
            watched,
            wires,
            owners,
            busy: 0,
        }
    }

    /// Call this in every cycle, and then [`Self::tally`] before anything else.
    pub fn sample(&mut self, engine: &dyn Engine) {
        std::mem::swap(&mut self.sample, &mut self.last_sample);
        engine.read_all_each(&self.wires, &mut self.sample);
    }

    /// The number that are sending.
    pub fn busy(&self) -> u64 {
        self.busy
    }

    /// The further cycles for which narrow links will be busy with what they are sent in this one.
    pub fn serialising(&self) -> u64 {
        if !self.has_narrow_ones {
            return 0;
        }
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
        let words = self.sample.iter().zip(&self.last_sample).zip(&self.owners);
        for ((&now, &before), &(place, first)) in words.filter(|((now, before), _)| now != before) {
            let watched = &mut self.watched[place];
            watched.sending.set_word(first, now);
            busy = busy + u64::from(now.count_ones()) - u64::from(before.count_ones());
            for bit in Ones(now ^ before) {
                let (instance, is_sending) = (first + bit as u32, now >> bit & 1 == 1);
                let since = std::mem::replace(&mut watched.changed_at[instance as usize], cycle);
                if !is_sending {
                    ended(place, instance, since..cycle);
                }
            }
        }
        self.busy = busy;
        busy
    }
}
