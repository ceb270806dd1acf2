//! Accumulates the figures of a run with objects.

use super::casualties::Casualties;
use super::policy_figures::PolicyFigures;
use super::tally::Tally;
use super::{Checker, Record};
use crate::Message;
use crate::{CollectorFigures, ObjectFigures, Shortage};
use ocube_hw::{Graph, Machine};
use ocube_runtime::{Account, Event, Id, Node, ObjectView, Stage, account_of, errand_of};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub(crate) struct Figures {
    graph: Arc<dyn Graph>,
    /// A packet takes as long on a link whatever it holds; a whole message does not.
    weighs_words: bool,
    cycles_per_us: f64,
    /// When each object was created, and where it is.
    objects: FxHashMap<Id, (u64, Node)>,
    counts: Counts,
    tallies: Tallies,
    policies: PolicyFigures,
    /// `None` unless processors are to die.
    pub(super) casualties: Option<Casualties>,
}

#[derive(Default)]
struct Counts {
    created: u64,
    collected: u64,
    collected_before: u64,
    held: u64,
    migrations: u64,
    swapped_out: u64,
    swapped_in: u64,
    remote_messages: u64,
    local_messages: u64,
    hops: u64,
    /// By account.
    link_time: [u64; 2],
    collector_cycles: u64,
}

#[derive(Default)]
struct Tallies {
    existing: Tally,
    executable: Tally,
    repetitions: Tally,
    cycle_us: Tally,
    lifetime_us: Tally,
    collected: Tally,
    moved_at_us: Tally,
}

impl Figures {
    pub fn new(machine: &Machine, clock_hz: f64) -> Self {
        Self {
            casualties: (machine.watchdog_wires()).map(|_| Casualties::new(clock_hz)),
            graph: machine.plan().graph().clone(),
            weighs_words: machine.plan().contract().packet_words.is_none(),
            cycles_per_us: clock_hz / 1e6,
            objects: FxHashMap::default(),
            counts: Counts::default(),
            tallies: Tallies::default(),
            policies: PolicyFigures::default(),
        }
    }

    pub fn record(&mut self, cycle: u64, node: Node, record: &Record) {
        if let Some(casualties) = &mut self.casualties {
            casualties.record(cycle, record);
        }
        let counts = &mut self.counts;
        match *record {
            Record::Event(Event::Created(id)) => {
                counts.created += 1;
                self.objects.insert(id, (cycle, node));
            }
            Record::Event(Event::Freed(id)) => {
                counts.collected += 1;
                if let Some((born, _)) = self.objects.remove(&id) {
                    (self.tallies.lifetime_us).record((cycle - born) as f64 / self.cycles_per_us);
                }
            }
            Record::Event(Event::Arrived(id)) => {
                counts.migrations += 1;
                self.tallies
                    .moved_at_us
                    .record(cycle as f64 / self.cycles_per_us);
                self.objects.entry(id).and_modify(|object| object.1 = node);
            }
            Record::Stored(..) => counts.swapped_out += 1,
            Record::Event(Event::Fetched(_)) => counts.swapped_in += 1,
            Record::Event(Event::Searching(_)) => self.policies.location.broadcasts += 1,
            Record::Event(Event::Round(round)) => self.policies.count_round(round),
            Record::Event(Event::Asked {
                node: asked,
                hits,
                refusals,
            }) => {
                let hops = self.graph.distance(node.into(), asked.into());
                self.policies.count_answer(hops, hits, refusals);
            }
            Record::Event(Event::Held(_)) => counts.held += 1,
            Record::Letter(Stage::Queued(source), ..) if source == node => {
                counts.local_messages += 1;
            }
            Record::Letter(Stage::Queued(source), ..) => {
                counts.remote_messages += 1;
                counts.hops += u64::from(self.graph.distance(source.into(), node.into()));
            }
            _ => {}
        }
    }

    pub fn count_frame(&mut self, frame: &Message, first_word: u32) {
        let weight = if self.weighs_words { frame.words } else { 1 };
        let hops = self.graph.distance(frame.source, frame.destination);
        self.counts.link_time[account_of(first_word) as usize] += u64::from(weight * hops);
        if let Some(errand) = errand_of(first_word) {
            self.policies.count_frame(errand, hops);
            (self.casualties.iter_mut()).for_each(|it| it.count_frame(errand, hops));
        }
    }

    pub fn count_step(&mut self, account: Account, cycles: u64) {
        if account == Account::Collector {
            self.counts.collector_cycles += cycles;
        }
    }

    /// An object that has moved leaves a copy behind for a while.
    pub fn is_at(&self, id: Id, node: Node) -> bool {
        (self.objects.get(&id)).is_some_and(|&(_, place)| place == node)
    }

    pub fn objects_at(&self, node: Node) -> Vec<Id> {
        let there = self.objects.iter().filter(|(_, object)| object.1 == node);
        there.map(|(&id, _)| id).collect()
    }

    pub fn count_loss(&mut self, id: Id, dead: Node) {
        self.objects.remove(&id);
        (self.casualties.iter_mut()).for_each(|it| it.count_loss(id, dead));
    }

    pub fn take_census<'a>(&mut self, heaps: impl Iterator<Item = (Node, ObjectView<'a>)>) {
        let is_executable = |(node, object): &(Node, ObjectView)| {
            object.activity.can_run() && self.is_at(object.id, *node)
        };
        let executable = heaps.filter(is_executable).count();
        self.tallies.executable.record(executable as f64);
        self.tallies.existing.record(self.objects.len() as f64);
    }

    /// Gives the number of objects that the collection freed.
    pub fn count_collection(&mut self, cycles: u64, polls: u64) -> u64 {
        let (counts, tallies) = (&mut self.counts, &mut self.tallies);
        let freed =
            counts.collected - std::mem::replace(&mut counts.collected_before, counts.collected);
        tallies.cycle_us.record(cycles as f64 / self.cycles_per_us);
        tallies.repetitions.record(polls as f64);
        tallies.collected.record(freed as f64);
        freed
    }

    pub fn collector(&self, cycles: u64, checker: Option<&Checker>) -> CollectorFigures {
        let (counts, tallies) = (&self.counts, &self.tallies);
        let cycle_us = tallies.cycle_us.summary();
        CollectorFigures {
            cycles: cycle_us.map_or(0, |summary| summary.observations),
            mean_cycle_us: cycle_us.map(|summary| summary.mean),
            created: counts.created,
            collected: counts.collected,
            live: self.objects.len() as u64,
            freed_live: checker.map(|checker| checker.freed_live),
            leaked: checker.map(|checker| checker.leaked),
            held: counts.held,
            existing: tallies.existing.summary(),
            executable: tallies.executable.summary(),
            repetitions: tallies.repetitions.summary(),
            cycle_us,
            lifetime_us: tallies.lifetime_us.summary(),
            collected_per_cycle: tallies.collected.summary(),
            collected_histogram: tallies.collected.histogram(),
            lifetime_histogram_us: tallies.lifetime_us.histogram(),
            link_traffic_pct: ratio(
                100 * counts.link_time[Account::Collector as usize],
                counts.link_time.iter().sum(),
            ),
            processor_time_pct: ratio(
                100 * counts.collector_cycles,
                cycles * u64::from(self.graph.nodes()),
            ),
        }
    }

    pub fn objects(&self, shortage: Option<Shortage>) -> ObjectFigures {
        let counts = &self.counts;
        ObjectFigures {
            migrations: counts.migrations,
            remote_messages: counts.remote_messages,
            local_messages: counts.local_messages,
            mean_hops: ratio(counts.hops, counts.remote_messages + counts.local_messages),
            migration_histogram_us: self.tallies.moved_at_us.histogram(),
            swapped_out: counts.swapped_out,
            swapped_in: counts.swapped_in,
            location: self.policies.location,
            gossip_hops: self.policies.gossip_hops,
            gossip: self.policies.rounds(self.graph.nodes()),
            deaths: self.casualties.as_ref().map(Casualties::figures),
            shortage,
        }
    }
}

fn ratio(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}
