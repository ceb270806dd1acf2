//! An independent judge of the runtimes. It knows the objects' references and the letters in
//! flight, and nothing of marks, colours or counters.

mod deaths;
mod history;
mod letters;
mod standstill;

use super::{Memories, Record, StoredObject};
use deaths::Deaths;
use history::Histories;
use letters::{LOST, Letters};
use ocube_runtime::{Activity, Envelope, Event, Id, Limits, Node, ObjectView, Stage};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::hash::BuildHasher;

/// The owner passes on every record in the order in which it was made, and stops at a violation.
#[derive(Default)]
pub struct Checker {
    pub freed_live: u64,
    pub leaked: u64,
    /// The first, with the history of the object concerned.
    pub violation: Option<String>,
    places: FxHashMap<Id, Node>,
    letters: Letters,
    /// A hash of each stored object, as it left its heap.
    stored: FxHashMap<Id, u64>,
    histories: Histories,
    garbage_at_start: Vec<Id>,
    /// As the latest sweep began: each object, and how it could be reached.
    at_sweep: FxHashMap<Id, Reach>,
    /// The nodes that have created objects.
    creators: FxHashSet<Node>,
    deaths: Deaths,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Garbage,
    Root(&'static str),
    From(Id),
}

fn hash(references: u16, body: &[u32]) -> u64 {
    FxBuildHasher.hash_one((references, body))
}

impl Checker {
    pub fn record(&mut self, cycle: u64, node: Node, record: &Record) {
        self.histories.record(cycle, node, record);
        self.letters.note_refusal(record);
        match *record {
            Record::Event(Event::Created(id)) => {
                self.creators.insert(node);
                if self.places.insert(id, node).is_some() || self.deaths.is_lost(id) {
                    self.fail(id, "was created twice");
                }
            }
            Record::Event(Event::Arrived(id)) => {
                if self.places.insert(id, node).is_none() {
                    self.fail(id, "arrived after it had been freed");
                }
            }
            Record::Event(Event::Stayed(id)) if self.places.get(&id) != Some(&node) => {
                self.fail(
                    id,
                    &format!("has stayed on node {node}, though it had arrived elsewhere"),
                );
            }
            Record::Event(Event::GaveUp(id, destination)) => self.give_up(id, node, destination),
            Record::Event(Event::MarkedLost(id) | Event::Reclaimed(id)) => self.require_gone(id),
            Record::Event(Event::Unanswered { caller, callee }) => {
                self.require_gone(callee);
                self.letters.stop_waiting(caller);
            }
            Record::Event(Event::Freed(id)) => self.free(id),
            Record::Event(Event::Dangling(id)) => self.fail(id, "is not known at its home"),
            Record::Stored(id, references, ref body) => {
                self.stored.insert(id, hash(references, body));
            }
            Record::Event(Event::Fetched(id)) => _ = self.stored.remove(&id),
            Record::Event(_) => {}
            Record::Letter(stage, envelope, ref words) => {
                if stage == Stage::Dropped {
                    self.require_gone(envelope.target);
                }
                if let Err(problem) = self.letters.record(stage, envelope, words) {
                    self.fail_letter(envelope, problem);
                }
            }
        }
    }

    /// Call it before any node has seen a collection's first poll.
    pub fn begin_collection(&mut self, memories: &(impl Memories + ?Sized)) {
        let reach = self.trace(memories);
        let garbage = reach.iter().filter(|(_, reach)| **reach == Reach::Garbage);
        self.garbage_at_start = garbage.map(|(&id, _)| id).collect();
        self.garbage_at_start.sort_unstable();
    }

    /// Call it before any node has seen the command to sweep.
    pub fn begin_sweep(&mut self, memories: &(impl Memories + ?Sized)) {
        self.at_sweep = self.trace(memories);
        self.deaths.begin_sweep();
    }

    /// Call it once every node has swept.
    pub fn end_collection(&mut self) {
        for id in std::mem::take(&mut self.garbage_at_start) {
            if self.places.contains_key(&id) && !self.deaths.may_spare {
                self.leaked += 1;
                self.fail(
                    id,
                    "was garbage when the collection began, and has outlived it",
                );
            }
        }
    }

    pub fn has_letters_in_flight(&self) -> bool {
        self.letters.in_flight().next().is_some()
    }

    /// Call it once the runtimes say that they have no letters left.
    pub fn end_run(&mut self, memories: &(impl Memories + ?Sized)) {
        self.trace(memories);
        if let Some(lost) = self.letters.in_flight().min_by_key(|lost| lost.sender) {
            self.fail_letter(lost, LOST);
        }
    }

    /// Call it instead once objects that take every letter have stood still for long. Each letter
    /// that is left must be for a stored object for which no room can be made.
    pub fn end_in_standstill(&mut self, memories: &(impl Memories + ?Sized), limits: &Limits) {
        self.trace(memories);
        if let Some((letter, problem)) = standstill::unexplained(&self.letters, memories, limits) {
            self.fail_letter(letter, problem);
        }
    }

    /// Call it instead once a program has ended that may leave letters in its queues.
    pub fn end_program(&mut self, memories: &(impl Memories + ?Sized)) {
        self.trace(memories);
    }

    fn free(&mut self, id: Id) {
        if self.at_sweep.get(&id) != Some(&Reach::Garbage) {
            self.freed_live += 1;
            self.fail(id, &format!("was freed alive: {}", self.why_alive(id)));
        }
        if self.places.remove(&id).is_none() {
            self.fail(id, "was freed twice");
        }
        self.stored.remove(&id);
        self.histories.forget(id);
    }

    fn why_alive(&self, mut id: Id) -> String {
        let mut path = vec![id.to_string()];
        loop {
            match self.at_sweep.get(&id) {
                Some(&Reach::From(holder)) => id = holder,
                Some(Reach::Root(why)) if path.len() == 1 => return format!("it {why}"),
                Some(Reach::Root(why)) => {
                    return format!("{id} {why}, and leads to it by {}", path.join(" -> "));
                }
                _ => return "it was created after the sweep began".into(),
            }
            path.insert(0, id.to_string());
        }
    }

    /// Each object, where the records say that it is. Nothing may be left of one that was freed.
    fn locate<'a>(
        &mut self,
        heaps: impl Iterator<Item = (Node, ObjectView<'a>)>,
        disks: &'a [StoredObject],
    ) -> FxHashMap<Id, ObjectView<'a>> {
        let in_heaps = heaps.map(|placed| (placed, None));
        let on_disks = (disks.iter()).map(|it| (it.view(), Some(hash(it.references, &it.body))));
        let mut objects = FxHashMap::default();
        for ((node, object), hash) in in_heaps.chain(on_disks) {
            let (id, written) = (object.id, self.stored.get(&object.id).copied());
            let problem = match (self.places.get(&id), hash) {
                _ if self.deaths.written_off.contains(&node) => continue,
                // Its sender has yet to hear of the death.
                (None, None) if self.deaths.is_lost(id) => continue,
                (None, None) => "was freed, but is still in the heap",
                (None, Some(_)) => "was freed, but is still on the disk",
                // An object that has moved leaves a copy behind for a while.
                (Some(&place), None) if place != node => continue,
                (Some(&place), _) if place == node && hash == written => {
                    objects.insert(id, object);
                    continue;
                }
                (_, None) => "was stored, but is still in the heap",
                (_, Some(_)) => "is not as it was stored, on the disk",
            };
            self.fail(id, &format!("{problem} of node {node}"));
        }
        objects
    }

    fn trace(&mut self, memories: &(impl Memories + ?Sized)) -> FxHashMap<Id, Reach> {
        let disks = memories.disks();
        let objects = self.locate(
            memories.heaps().map(|(node, it)| (node, it as ObjectView)),
            &disks,
        );
        let mut reach: FxHashMap<_, _> = objects.keys().map(|&id| (id, Reach::Garbage)).collect();
        let active = (objects.values()).filter(|object| object.activity != Activity::Idle);
        let mut work: VecDeque<_> = active
            .map(|object| (object.id, Reach::Root("is executable")))
            .chain(self.letters.roots().map(|(id, why)| (id, Reach::Root(why))))
            .collect();
        let mut missing = (self.places.keys().copied()).find(|id| !objects.contains_key(id));
        while let Some((id, how)) = work.pop_front() {
            match reach.get_mut(&id) {
                Some(known @ Reach::Garbage) => {
                    *known = how;
                    let held = objects[&id].references.iter().map(|&word| Id(word));
                    work.extend(held.map(|held| (held, Reach::From(id))));
                }
                None if id != Id::NONE && !self.deaths.is_lost(id) => missing = Some(id),
                _ => {}
            }
        }
        if let Some(id) = missing {
            self.fail(id, "should exist, but no node has it");
        }
        reach
    }

    fn fail_letter(&mut self, letter: Envelope, problem: &str) {
        let target = letter.target;
        self.fail(letter.sender, &format!("sent {target} a letter {problem}"));
    }

    fn fail(&mut self, id: Id, problem: &str) {
        (self.violation)
            .get_or_insert_with(|| format!("object {id} {problem}{}", self.histories.of(id)));
    }
}
