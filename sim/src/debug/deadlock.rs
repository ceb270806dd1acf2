//! Finds queues that can never move again, from what they hold in one cycle.
//!
//! A queue is stuck if each way on is barred by a queue that is itself stuck. A queue whose head
//! is at its destination, or has room ahead, is not; nor is any that waits for one of those. So
//! neither overload nor a stopped receiver leaves anything, and other traffic does not matter.

use crate::measure::links::Links;
use crate::state::EngineState;
use crate::{Deadlock, StuckQueue};
use ocube_engine::Engine;
use ocube_hw::{Buffer, Buffers, Channel, Machine, Place, Role, State, Waits};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

/// Waves from this many packet times before the end show the last packets take their places.
const PACKETS_TO_WATCH: u64 = 8;
/// That of a header and one word. A flit's single cycle would show too little.
const SHORTEST_PACKET_TIME: u64 = 3;

pub(super) struct Queues {
    machine: Machine,
    probes: Arc<dyn Buffers>,
    buffers: Vec<Buffer>,
    /// For each watched link wire, the buffer that feeds it.
    outputs: Vec<Option<usize>>,
    /// Where links are fed by no buffer: each of those that they feed, by its class and channel.
    inputs: FxHashMap<(u32, Channel), usize>,
}

impl Queues {
    /// `None` if the router shows no buffers.
    pub fn of(machine: &Machine) -> Option<Self> {
        let probes = machine.probes().buffers.clone()?;
        let buffers: Vec<Buffer> = probes.all().into_iter().cloned().collect();
        let outputs = machine.probes().links.iter().map(|wire| {
            let output = (wire.valid.kind, wire.class, Role::Output(wire.channel));
            (buffers.iter()).position(|it| (it.kind, it.class, it.role) == output)
        });
        let inputs = buffers
            .iter()
            .enumerate()
            .filter_map(|(index, it)| match it.role {
                Role::Input(channel) if machine.plan().contract().carries_flits => {
                    Some(((it.class, channel), index))
                }
                _ => None,
            });
        Some(Self {
            machine: machine.clone(),
            outputs: outputs.collect(),
            inputs: inputs.collect(),
            probes,
            buffers,
        })
    }

    /// A deadlock that includes a channel which has sent nothing since `idle_since`.
    pub fn deadlock(
        &self,
        engine: &dyn Engine,
        links: &Links,
        idle_since: u64,
    ) -> Option<Deadlock> {
        let (plan, state) = (self.machine.plan(), EngineState(engine));
        let (mut last_sent, mut credits_left) = (BTreeMap::new(), Vec::new());
        for (watched, &output) in links.watched.iter().zip(&self.outputs) {
            let Some((buffer, credits)) =
                output.and_then(|it| Some((it, self.buffers[it].credits?)))
            else {
                continue;
            };
            credits_left.resize(self.machine.design().kind(credits.kind).count as usize, 0);
            engine.read_range(credits, 0, &mut credits_left);
            for (instance, _) in (0..).zip(&credits_left).filter(|(_, left)| **left == 0) {
                let router = plan.fabric().router(credits.kind, instance);
                let cycle = watched.last_sent(instance);
                last_sent.extend(cycle.map(|cycle| (Place { router, buffer }, cycle)));
            }
        }
        last_sent.extend(self.last_fed(links));
        let suspects = (last_sent.iter())
            .filter(|&(_, &cycle)| cycle <= idle_since)
            .map(|(&place, _)| place);
        let cycle = cycle_in(&stuck(self.explore(&state, suspects.collect())))?;
        let &frozen_at = cycle
            .iter()
            .filter_map(|place| last_sent.get(place))
            .max()?;
        let to_watch =
            PACKETS_TO_WATCH * u64::from(plan.contract().unit_cycles()).max(SHORTEST_PACKET_TIME);
        Some(Deadlock {
            frozen_at,
            queues: cycle
                .into_iter()
                .filter_map(|place| self.describe(&state, place))
                .collect(),
            watch_from: frozen_at.saturating_sub(to_watch),
        })
    }

    /// The last cycle in which each input buffer was sent a flit, unless it is being sent one now.
    fn last_fed(&self, links: &Links) -> Vec<(Place, u64)> {
        let (fabric, mut found) = (self.machine.plan().fabric(), Vec::new());
        for watched in links.watched.iter().filter(|_| !self.inputs.is_empty()) {
            let (wire, kind) = (watched.wire, watched.wire.valid.kind);
            found.extend(
                (0..self.machine.design().kind(kind).count).filter_map(|instance| {
                    let cycle = watched.last_sent(instance).filter(|&cycle| cycle > 0)?;
                    let end = fabric
                        .graph()
                        .far_end(fabric.router(kind, instance), wire.channel.link)?;
                    let &buffer = self.inputs.get(&(
                        wire.class,
                        Channel {
                            link: end.link,
                            ..wire.channel
                        },
                    ))?;
                    (end.router >= fabric.nodes()).then_some((
                        Place {
                            router: end.router,
                            buffer,
                        },
                        cycle,
                    ))
                }),
            );
        }
        found
    }

    pub fn are_empty(&self, engine: &dyn Engine) -> bool {
        let (fabric, state) = (self.machine.plan().fabric(), EngineState(engine));
        self.buffers
            .iter()
            .enumerate()
            .all(|(buffer, &Buffer { kind, .. })| {
                (0..self.machine.design().kind(kind).count).all(|instance| {
                    let router = fabric.router(kind, instance);
                    self.probes
                        .contents(&state, Place { router, buffer })
                        .packets
                        == 0
                })
            })
    }

    /// Every waiting queue that the `pending` ones lead to.
    fn explore(&self, state: &dyn State, mut pending: Vec<Place>) -> BTreeMap<Place, Waits> {
        let mut seen = BTreeMap::new();
        while let Some(place) = pending.pop() {
            seen.entry(place).or_insert_with(|| {
                let waits = self.probes.waits(state, place);
                pending.extend(waits.iter().flatten().flatten());
                waits
            });
        }
        seen.into_iter()
            .filter_map(|(place, waits)| Some((place, waits?)))
            .collect()
    }

    /// `None` for a node's own queue, for which nothing waits.
    fn describe(&self, state: &dyn State, place: Place) -> Option<StuckQueue> {
        let buffer = &self.buffers[place.buffer];
        let (Role::Input(channel) | Role::Output(channel)) = buffer.role else {
            return None;
        };
        let (source, destination) = self.probes.contents(state, place).head.unzip();
        Some(StuckQueue {
            scope: format!(
                "{}.{}",
                self.machine.graph().name(place.router),
                buffer.block
            ),
            link: channel.link,
            virtual_channel: channel.virtual_channel,
            source,
            destination,
        })
    }
}

/// Drops whatever has a way on that nothing left bars, until nothing has.
fn stuck(mut waiting: BTreeMap<Place, Waits>) -> BTreeMap<Place, Waits> {
    let mut waiters = FxHashMap::<Place, Vec<Place>>::default();
    for (&place, waits) in &waiting {
        waits
            .iter()
            .flatten()
            .for_each(|&barrier| waiters.entry(barrier).or_default().push(place));
    }
    let mut doubtful: Vec<Place> = waiting.keys().copied().collect();
    while let Some(place) = doubtful.pop() {
        let is_open =
            |barriers: &Vec<Place>| !barriers.iter().any(|barrier| waiting.contains_key(barrier));
        if waiting
            .get(&place)
            .is_some_and(|waits| waits.iter().any(is_open))
        {
            waiting.remove(&place);
            doubtful.extend(waiters.remove(&place).into_iter().flatten());
        }
    }
    waiting
}

/// A short cycle among stuck queues, of which there is one if there are any.
fn cycle_in(stuck: &BTreeMap<Place, Waits>) -> Option<Vec<Place>> {
    let onward = |place: &Place| {
        stuck[place]
            .iter()
            .flatten()
            .copied()
            .filter(|next| stuck.contains_key(next))
    };
    // After a step for each queue, a walk must be going round.
    let start = std::iter::successors(stuck.keys().next().copied(), |place| onward(place).next())
        .nth(stuck.len())?;
    let (mut previous, mut frontier) = (FxHashMap::default(), VecDeque::from([start]));
    while !previous.contains_key(&start) {
        let place = frontier.pop_front()?;
        for next in onward(&place) {
            previous.entry(next).or_insert_with(|| {
                frontier.push_back(next);
                place
            });
        }
    }
    let backward = std::iter::successors(Some(start), |place| {
        Some(previous[place]).filter(|&before| before != start)
    });
    let mut cycle: Vec<_> = backward.collect();
    cycle.reverse();
    let lowest = (0..cycle.len()).min_by_key(|&index| cycle[index])?;
    cycle.rotate_left(lowest);
    Some(cycle)
}
