//! Keeps track of what each object waits for room for, and says which limit has stopped a run.

use super::{Memories, Record};
use crate::Shortage;
use ocube_runtime::{Activity, Event, Id, Limits, Node, Policies, Purpose, Resource, Stage};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Want {
    /// These two come first, and in their order the likelier root of a standstill does.
    resource: Resource,
    purpose: Purpose,
    object: Id,
    node: Node,
}

pub(super) struct Shortages {
    limits: Limits,
    policies: Policies,
    /// A node's bytes, if a Simula program shares them out.
    memory: Option<usize>,
    /// Why each object was last held, and why its letter is being refused.
    holds: FxHashMap<Id, Want>,
    refusals: FxHashMap<Id, Want>,
    /// When room was last made by a move or a disk, and how long it may take to make more.
    relieved_at: u64,
    relief_cycles: u64,
    /// That which ended the run.
    pub fatal: Option<Shortage>,
}

impl Shortages {
    pub fn new(
        limits: &Limits,
        policies: Policies,
        memory: Option<usize>,
        relief_cycles: u64,
    ) -> Self {
        Self {
            limits: *limits,
            policies,
            memory,
            holds: FxHashMap::default(),
            refusals: FxHashMap::default(),
            relieved_at: 0,
            relief_cycles,
            fatal: None,
        }
    }

    pub fn record(&mut self, cycle: u64, node: Node, record: &Record) {
        match *record {
            Record::Event(Event::Lacks(object, purpose, resource)) => {
                let wants = match purpose {
                    Purpose::Deliver(_) => &mut self.refusals,
                    _ => &mut self.holds,
                };
                wants.insert(
                    object,
                    Want {
                        resource,
                        purpose,
                        object,
                        node,
                    },
                );
            }
            Record::Letter(Stage::Queued(_) | Stage::Dropped, letter, _) => {
                let is_met = |want: &Want| want.purpose == Purpose::Deliver(letter.target);
                if self.refusals.get(&letter.sender).is_some_and(is_met) {
                    self.refusals.remove(&letter.sender);
                }
            }
            Record::Event(Event::Freed(id)) => _ = self.holds.remove(&id),
            Record::Stored(..) | Record::Event(Event::Fetched(_) | Event::Created(_)) => {
                self.relieved_at = cycle;
            }
            // Random objects move whether or not that makes room.
            Record::Event(Event::Arrived(_)) if self.memory.is_some() => self.relieved_at = cycle,
            Record::Event(Event::Ran(stint)) if stint.instructions > 1 => self.relieved_at = cycle,
            _ => {}
        }
    }

    pub fn lose(&mut self, id: Id) {
        self.holds.remove(&id);
        self.refusals.remove(&id);
    }

    /// A policy has not yet had the time to make room.
    pub fn may_be_relieved(&self, cycle: u64) -> bool {
        cycle < self.relieved_at + self.relief_cycles
    }

    pub fn hold_of(&self, id: Id) -> Option<Want> {
        self.holds.get(&id).copied()
    }

    pub fn of_held(&self, memories: &(impl Memories + ?Sized)) -> impl Iterator<Item = Want> {
        let held = memories
            .heaps()
            .filter(|(_, it)| it.activity == Activity::Held);
        held.filter_map(|(_, object)| self.hold_of(object.id))
    }

    /// Of the senders that are `meant`.
    pub fn of_refused(&self, is_meant: impl Fn(Id) -> bool) -> impl Iterator<Item = Want> {
        (self.refusals.values().copied()).filter(move |want| is_meant(want.object))
    }

    /// Takes `want` for what has ended the run, and puts it in words. An object without a `name` is
    /// a node's steward.
    pub fn blame(
        &mut self,
        want: Want,
        memories: &(impl Memories + ?Sized),
        name: impl Fn(Id) -> Option<String>,
    ) -> String {
        let Want {
            resource,
            purpose,
            object,
            node,
        } = want;
        let (limits, usage) = (&self.limits, self.usage(node, memories));
        let name =
            |id: Id| name(id).unwrap_or_else(|| format!("the steward of node {}", id.home()));
        let need = match (purpose, name(object)) {
            (Purpose::Deliver(target), sender) if resource == Resource::Mail => {
                format!("for a message from {sender} to {}", name(target))
            }
            (Purpose::Deliver(target), sender) => {
                format!(
                    "to fetch {} from its disk for a call from {sender}",
                    name(target)
                )
            }
            (Purpose::Grow, object) => format!("for the stack and arrays of {object}"),
            (Purpose::Create, creator) => format!("for {creator} to create an object"),
            (Purpose::Send, sender) => format!("for a message from {sender}"),
        };
        let limit = match resource {
            Resource::Words(words) => format!(
                "that takes {} bytes, and {} of the {} for objects are in use",
                4 * words,
                4 * usage.words,
                4 * limits.heap_words
            ),
            // A long message is sent as an object.
            Resource::Slot if matches!(purpose, Purpose::Create | Purpose::Send) => format!(
                "a node creates objects only while it holds fewer than {}",
                limits.creation
            ),
            Resource::Slot => format!("its heap is at its capacity of {}", limits.objects),
            Resource::Name => format!(
                "the {} objects that it has created still exist, and it has no more names",
                limits.names()
            ),
            Resource::Mail => "its buffers for messages are full".into(),
        };
        let mut words = format!("node {node} has no room {need}: {limit}");
        let is_heap = matches!(resource, Resource::Words(_) | Resource::Slot);
        let disk = usage.disk.filter(|_| is_heap);
        if let Some(Disk {
            node,
            objects,
            is_full,
            ..
        }) = disk
        {
            words += &match is_full {
                true => format!(". The disk of node {node} is full, with {objects} objects"),
                false => ". Only idle objects can go to a disk".into(),
            };
        }
        if let (Resource::Words(_) | Resource::Mail, Some(memory)) = (resource, self.memory) {
            words += &self.shares(memory);
        }
        self.fatal = Some(Shortage {
            purpose,
            resource,
            slots: limits.objects,
            is_disk_full: disk.is_some_and(|disk| disk.is_full),
            fits_without_disk: disk.is_some_and(|disk| self.fits_without(disk, want, &usage)),
        });
        words
    }

    fn usage(&self, node: Node, memories: &(impl Memories + ?Sized)) -> Usage {
        let sizes = (memories.heaps().filter(|(at, _)| *at == node))
            .map(|(_, object)| object.references.len() + object.data.len());
        let (objects, words) = sizes.fold((0, 0), |(objects, words), it| (objects + 1, words + it));
        let disk = self.policies.disk_every.map(|every| {
            let server = (u32::from(node) / every * every) as Node;
            let mut stored = memories.disks();
            stored.retain(|object| object.node == server);
            let spare = if server == node {
                0
            } else {
                self.limits.spare_disk_places()
            };
            Disk {
                node: server,
                objects: stored.len(),
                words: stored.iter().map(|object| object.body.len()).sum(),
                is_full: stored.len() + spare >= self.limits.disk_places(),
            }
        });
        Usage {
            objects,
            words,
            disk,
        }
    }

    /// Where a node's bytes have gone.
    fn shares(&self, memory: usize) -> String {
        let [bodies, letters, tables] = self.limits.shares(&self.policies);
        let code = match (memory - bodies - letters - tables) / 4 * 4 {
            0 => String::new(),
            bytes => format!("code takes {bytes}, "),
        };
        let directory = match self.policies.slot_words() - self.diskless().slot_words() {
            0 => String::new(),
            words => format!(
                ", of which {} are for a disk",
                4 * words * self.limits.objects
            ),
        };
        format!(
            ". Of a node's {memory} bytes, {code}buffers for messages take {letters}, and tables \
             {tables}{directory}"
        )
    }

    fn fits_without(&self, disk: Disk, want: Want, usage: &Usage) -> bool {
        let Limits {
            queue,
            packet_words,
            ..
        } = self.limits;
        let bytes = self.limits.shares(&self.policies).iter().sum();
        let roomier = (self.memory)
            .and_then(|_| Limits::within(bytes, queue, packet_words, &self.diskless()));
        let more = match (want.purpose, want.resource) {
            (Purpose::Grow | Purpose::Create | Purpose::Send, Resource::Words(words)) => {
                words as usize
            }
            _ => 0,
        };
        roomier.is_some_and(|limits| {
            usage.objects + disk.objects < limits.creation
                && usage.words + disk.words + more <= limits.heap_words
        })
    }

    fn diskless(&self) -> Policies {
        Policies {
            disk_every: None,
            ..self.policies
        }
    }
}

/// What one node holds.
struct Usage {
    objects: usize,
    words: usize,
    disk: Option<Disk>,
}

#[derive(Clone, Copy)]
struct Disk {
    node: Node,
    objects: usize,
    words: usize,
    is_full: bool,
}
