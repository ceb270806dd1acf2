//! Finds queues that can never move again, from what they hold in one cycle.
//!
//! A queue is stuck if each way on is barred by a queue that is itself stuck. A queue whose head
//! is at its destination, or has room ahead, is not; nor is any that waits for one of those. So
//! neither overload nor a stopped receiver leaves anything, and other traffic does not matter.

use crate::links::Links;
use crate::{Deadlock, StuckQueue};
use ocube_engine::Engine;
use ocube_hw::{Channel, Machine, Queue, QueueState, Role, Switching};
use ocube_netlist::KindId;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, VecDeque};

/// Waves from this many frames before the end show the last packets take their places.
const FRAMES_TO_WATCH: u64 = 8;

/// A router, and an index into the machine's queues.
type Place = (u32, usize);

/// For each way on, the queues of which any one bars it while it is stuck.
type Waits = Vec<Vec<Place>>;

pub(crate) struct Queues<'a> {
    machine: &'a Machine,
    queues: Vec<Queue>,
    indices: FxHashMap<(KindId, u32, Role), usize>,
}

impl<'a> Queues<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        let queues = machine.queues();
        let indices = queues
            .iter()
            .enumerate()
            .map(|(index, queue)| ((queue.kind, queue.class, queue.role), index));
        Self {
            machine,
            indices: indices.collect(),
            queues,
        }
    }

    /// A deadlock that includes a channel which has sent nothing since `idle_since`.
    pub fn deadlock(
        &self,
        engine: &dyn Engine,
        links: &Links,
        idle_since: u64,
    ) -> Option<Deadlock> {
        let (mut last_sent, mut credits_left) = (BTreeMap::new(), Vec::new());
        for watched in &links.watched {
            let (wire, kind) = (watched.wire, watched.wire.valid.kind);
            let Some(&index) = self
                .indices
                .get(&(kind, wire.class, Role::Output(wire.channel)))
            else {
                continue;
            };
            let credits = self.queues[index].credits.expect("an output has credits");
            credits_left.resize(self.machine.design().kind(kind).count as usize, 0);
            engine.read_range(credits, 0, &mut credits_left);
            for (instance, _) in (0..).zip(&credits_left).filter(|(_, left)| **left == 0) {
                last_sent.extend(
                    watched
                        .last_sent(instance)
                        .map(|cycle| ((self.machine.router(kind, instance), index), cycle)),
                );
            }
        }
        let suspects = last_sent
            .iter()
            .filter(|&(_, &cycle)| cycle <= idle_since)
            .map(|(&place, _)| place);
        let cycle = cycle_in(&stuck(self.explore(engine, suspects.collect())))?;
        let frozen_at = cycle
            .iter()
            .filter_map(|place| last_sent.get(place))
            .copied()
            .max()?;
        Some(Deadlock {
            frozen_at,
            queues: cycle
                .into_iter()
                .map(|place| self.describe(engine, place))
                .collect(),
            watch_from: frozen_at
                .saturating_sub(FRAMES_TO_WATCH * u64::from(self.machine.network().frame_cycles())),
        })
    }

    /// The packets, and parts of packets, in all queues.
    pub fn packets(&self, engine: &dyn Engine) -> u64 {
        let places = self.queues.iter().enumerate().flat_map(|(index, queue)| {
            let instances = 0..self.machine.design().kind(queue.kind).count;
            instances.map(move |instance| (self.machine.router(queue.kind, instance), index))
        });
        places
            .map(|place| u64::from(self.state(engine, place).packets))
            .sum()
    }

    /// Every waiting queue that the `pending` ones lead to.
    fn explore(&self, engine: &dyn Engine, mut pending: Vec<Place>) -> BTreeMap<Place, Waits> {
        let mut seen = BTreeMap::new();
        while let Some(place) = pending.pop() {
            seen.entry(place).or_insert_with(|| {
                let waits = self.waits(engine, place);
                pending.extend(waits.iter().flatten().flatten());
                waits
            });
        }
        seen.into_iter()
            .filter_map(|(place, waits)| Some((place, waits?)))
            .collect()
    }

    /// `None` if the queue is empty or can move.
    fn waits(&self, engine: &dyn Engine, place: Place) -> Option<Waits> {
        let (router, queue, plan) = (place.0, &self.queues[place.1], self.machine.plan());
        let state = Some(self.state(engine, place)).filter(|state| state.words > 0)?;
        let if_full = |place| self.is_full(engine, place).then_some(place);
        let input = match queue.role {
            Role::Output(channel) => {
                return Some(vec![vec![if_full(self.far_buffer(
                    router,
                    queue.class,
                    channel,
                )?)?]]);
            }
            Role::Input(channel) => Some(channel),
            Role::Source => None,
        };
        let (kind, instance) = self.machine.instance(router);
        let is_given = |(_, output): &(usize, &Queue)| {
            (output.kind, output.class) == (kind, queue.class)
                && output.writer(|signal| engine.read(signal, instance)) == Some(queue.role)
        };
        if let Some((output, _)) = self.queues.iter().enumerate().find(is_given) {
            // Only a worm can be held up once it has its output.
            let held = if_full((router, output))
                .filter(|_| plan.network().switching == Switching::Wormhole)?;
            return Some(vec![vec![held]]);
        }
        let (_, destination) = state
            .head
            .filter(|&(_, destination)| state.taken == 0 && destination != router)?;
        let barriers = |channel| {
            let output = self.place(router, queue.class, Role::Output(channel))?;
            Some(match plan.is_exclusive(channel) {
                true => vec![output, self.far_buffer(router, queue.class, channel)?],
                false => vec![if_full(output)?],
            })
        };
        plan.allowed(router, destination, input)
            .iter()
            .map(barriers)
            .collect()
    }

    fn place(&self, router: u32, class: u32, role: Role) -> Option<Place> {
        Some((
            router,
            *self
                .indices
                .get(&(self.machine.instance(router).0, class, role))?,
        ))
    }

    fn far_buffer(&self, router: u32, class: u32, channel: Channel) -> Option<Place> {
        let end = self.machine.graph().far_end(router, channel.link)?;
        self.place(
            end.router,
            class,
            Role::Input(Channel {
                link: end.link,
                ..channel
            }),
        )
    }

    fn state(&self, engine: &dyn Engine, (router, index): Place) -> QueueState {
        let (_, instance) = self.machine.instance(router);
        self.queues[index].state(
            |signal| engine.read(signal, instance),
            |ram, address| engine.read_ram(ram, instance, address),
        )
    }

    fn is_full(&self, engine: &dyn Engine, place: Place) -> bool {
        let (_, instance) = self.machine.instance(place.0);
        self.queues[place.1].is_full(
            |signal| engine.read(signal, instance),
            self.state(engine, place),
        )
    }

    fn describe(&self, engine: &dyn Engine, place: Place) -> StuckQueue {
        let (queue, (source, destination)) = (
            &self.queues[place.1],
            self.state(engine, place).head.unzip(),
        );
        let (Role::Input(channel) | Role::Output(channel)) = queue.role else {
            unreachable!("nothing waits for a processor's queue");
        };
        StuckQueue {
            scope: format!("{}.{}", self.machine.graph().name(place.0), queue.block),
            link: channel.link,
            virtual_channel: channel.virtual_channel,
            source,
            destination,
        }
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
