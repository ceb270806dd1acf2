//! Follows the runtime as firmware, for the overseer: its records, and its heaps in memory.
//!
//! In mid-step a heap may be half moved. So a step's records are kept until it ends, and the heap
//! is copied then.

use super::cpus::{Cpus, Flag};
use super::disks::Disks;
use crate::nodes::objects::{Deaths, Memories, Overseer, Record, StoredObject, Wires};
use ocube_engine::Engine;
use ocube_netlist::SignalId;
use ocube_runtime::firmware::{HeapMap, Trace};
use ocube_runtime::{Activity, Id, Node, ObjectView, Recovery, StoredView};
use std::ops::Range;

#[derive(Default)]
struct Shadow {
    map: Option<HeapMap>,
    records: Vec<Record>,
    /// With the place of its body, and the number of its references.
    objects: Vec<(Id, Activity, Range<usize>, usize)>,
    bodies: Vec<u32>,
    /// Its disk's.
    directory: Vec<StoredView>,
    is_quiet: bool,
    /// Its boot, and its answers in the empty first collection, that are still to come.
    awaited: u8,
}

pub(super) struct Tracer<'a> {
    pub overseer: Overseer,
    cpus: Cpus<'a>,
    traced: Flag,
    trace: SignalId,
    answering: Flag,
    wires: Option<Wires>,
    shadows: Vec<Shadow>,
    /// With the processors' wires from the manager, and to it.
    deaths: Option<(Deaths, [SignalId; 2])>,
    /// Nothing is awaited of any node.
    has_begun: bool,
}

/// The nodes as their latest steps left them.
struct Nodes<'a> {
    shadows: &'a [Shadow],
    disks: Option<&'a Disks>,
}

impl Memories for Nodes<'_> {
    fn heaps(&self) -> impl Iterator<Item = (Node, ObjectView<'_>)> {
        (0..=Node::MAX)
            .zip(self.shadows)
            .flat_map(|(node, shadow)| {
                (shadow.objects.iter()).map(move |&(id, activity, ref body, count)| {
                    let (references, data) = shadow.bodies[body.clone()].split_at(count);
                    (
                        node,
                        ObjectView {
                            id,
                            activity,
                            references,
                            data,
                        },
                    )
                })
            })
    }

    fn disks(&self) -> Vec<StoredObject> {
        let owners = (0..=Node::MAX).zip(self.shadows);
        let owners = owners.filter(|(_, shadow)| shadow.map.is_some_and(HeapMap::has_disk));
        let disks = owners.zip(self.disks.into_iter().flat_map(Disks::iter));
        let stored = disks.flat_map(|((node, shadow), disk)| {
            (shadow.directory.iter()).map(move |&entry| StoredObject::read(node, entry, disk))
        });
        stored.collect()
    }
}

impl Shadow {
    fn copy_heap(&mut self, cpus: Cpus, engine: &dyn Engine, node: u32) {
        self.objects.clear();
        self.bodies.clear();
        let read = |address| cpus.word(engine, node, address);
        self.directory.clear();
        (self.directory).extend(self.map.iter().flat_map(|map| map.stored(read)));
        for (id, activity, [address, references, words]) in
            self.map.iter().flat_map(|map| map.objects(read))
        {
            let start = self.bodies.len();
            self.bodies
                .extend(cpus.words(engine, node, [address, words]));
            (self.objects).push((id, activity, start..self.bodies.len(), references as usize));
        }
    }
}

impl<'a> Tracer<'a> {
    pub fn new(
        cpus: Cpus<'a>,
        overseer: Overseer,
        wires: Option<Wires>,
        deaths: Option<Deaths>,
    ) -> Self {
        let awaited = if wires.is_some() { 3 } else { 1 };
        Self {
            overseer,
            cpus,
            traced: cpus.watch("traced"),
            trace: cpus.signal("trace"),
            answering: cpus.watch("answer"),
            deaths: deaths.map(|it| {
                (
                    it,
                    ["recovery", "acknowledged"].map(|wire| cpus.signal(wire)),
                )
            }),
            has_begun: false,
            wires,
            shadows: (0..cpus.count)
                .map(|_| Shadow {
                    awaited,
                    ..Shadow::default()
                })
                .collect(),
        }
    }

    pub fn is_dead(&self, node: u32) -> bool {
        (self.deaths.as_ref()).is_some_and(|(deaths, _)| deaths.is_halted(node))
    }

    pub fn follow(&mut self, engine: &mut dyn Engine, disks: Option<&Disks>, cycle: u64) {
        if let Some((deaths, _)) = &mut self.deaths {
            deaths.watch(engine, cycle, &mut self.overseer);
        }
        let commands = self.wires.as_mut().map(|wires| wires.sample(engine));
        for (node, command) in commands.into_iter().flatten() {
            if self.has_begun && !self.overseer.is_ending && !self.is_dead(node) {
                let shadows = &self.shadows;
                (self.overseer).see_command(cycle, command, &Nodes { shadows, disks });
            }
        }
        for node in self.traced.sample(engine).iter().collect::<Vec<_>>() {
            // Nothing of a step leaves before its last record.
            if !self.is_dead(node) {
                self.read_record(engine, node, cycle);
            }
        }
        for node in self.answering.sample(engine).iter() {
            match &mut self.shadows[node as usize].awaited {
                0 => self.overseer.see_answer(cycle, node as Node),
                awaited => *awaited -= 1,
            }
        }
        if let Some((deaths, [recovery, _])) = &mut self.deaths
            && let Some(step) = deaths.manage(engine, cycle, &mut self.overseer)
        {
            (0..self.cpus.count).for_each(|node| engine.drive(*recovery, node, step.word()));
        }
        let is_excused = |node| (self.deaths.as_ref()).is_some_and(|it| it.0.is_excused(node));
        self.has_begun = self.has_begun
            || (0..)
                .zip(&self.shadows)
                .all(|(node, it)| it.awaited == 0 || is_excused(node));
        if self.has_begun {
            let shadows = &self.shadows;
            let are_quiet = || {
                (0..)
                    .zip(shadows)
                    .all(|(node, it)| it.is_quiet || is_excused(node))
            };
            (self.overseer).take_census(cycle, &Nodes { shadows, disks }, are_quiet);
        }
    }

    pub fn wakers(&self) -> impl Iterator<Item = SignalId> {
        let commands = self.wires.iter().flat_map(Wires::commands);
        let deaths = self.deaths.iter().flat_map(|it| it.0.wakers());
        (commands.chain(deaths)).chain([self.traced.signal(), self.answering.signal()])
    }

    /// The first cycle in which it has something to do, unless an output changes.
    pub fn idle_until(&self) -> u64 {
        match self.traced.was_high() || self.answering.was_high() {
            true => 0,
            false => (self.deaths.iter()).fold(self.overseer.next_census, |due, it| {
                due.min(it.0.next_due())
            }),
        }
    }

    fn read_record(&mut self, engine: &dyn Engine, node: u32, cycle: u64) {
        let (cpus, shadow) = (self.cpus, &mut self.shadows[node as usize]);
        let word = |address: u32, index: usize| cpus.word(engine, node, address + 4 * index as u32);
        let address = engine.read(self.trace, node);
        let trace = Trace::read(std::array::from_fn(|index| word(address, index)));
        match trace.expect("the firmware is built from these sources") {
            Trace::Event(event) => return shadow.records.push(Record::Event(event)),
            Trace::Letter(stage, envelope, place) => {
                let words = cpus.words(engine, node, place).collect();
                return shadow.records.push(Record::Letter(stage, envelope, words));
            }
            Trace::Stored(id, references, place) => {
                let body = cpus.words(engine, node, place).collect();
                return shadow.records.push(Record::Stored(id, references, body));
            }
            Trace::Booted(address) => {
                shadow.map = Some(HeapMap(std::array::from_fn(|index| word(address, index))));
                shadow.awaited -= 1;
            }
            Trace::Step {
                account,
                cycles,
                is_quiet,
            } => {
                shadow.is_quiet = is_quiet;
                // A step that acknowledges is followed at once by another.
                if let Some((deaths, [_, acknowledged])) = &mut self.deaths
                    && let Some(step) = Recovery::of(engine.read(*acknowledged, node))
                {
                    deaths.manager.hear_acknowledgement(node as Node, step);
                }
                let Some(account) = account else { return };
                (self.overseer).count_step(node as Node, account, cycle - u64::from(cycles)..cycle);
            }
        }
        shadow.copy_heap(cpus, engine, node);
        self.overseer
            .record(cycle, node as Node, shadow.records.drain(..));
    }
}
