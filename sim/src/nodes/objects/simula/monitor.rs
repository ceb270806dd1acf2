//! Decides that a program has ended, and how: it is done, has failed, is deadlocked, has run out
//! of room, or has reached its limit.

use super::dump::Scene;
use super::leftovers::{OpenLines, unserved_calls};
use super::post::{Pending, Post};
use super::profile::Profile;
use super::{Simula, wording};
use crate::Ending;
use crate::Outcome;
use crate::nodes::objects::shortage::Shortages;
use crate::nodes::objects::{Memories, Record, StoredObject};
use crate::{ObjectState, ProgramFigures, Site};
use ocube_hw::Network;
use ocube_runtime::simula::{Fault, steward};
use ocube_runtime::{Activity, Event, Id, Limits, Node, ObjectView, Stage};

/// The objects that a problem names. The report has them all.
const NAMED: usize = 8;

pub(crate) struct Monitor {
    pub profile: Profile,
    pub warnings: Vec<String>,
    simula: Simula,
    post: Post,
    lines: OpenLines,
    limits: Limits,
    /// The first of which node 0 has heard.
    fault: Option<(Id, Fault)>,
    /// Collections since anything was done, and how many it takes to show that nothing will be.
    fruitless: u32,
    most_fruitless: u32,
    stopped: Vec<Site>,
    dump: Option<Vec<ObjectState>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Done,
    Failed(Id, Fault),
    Deadlock,
    Exhausted,
    Limit,
}

impl Monitor {
    pub fn new(simula: &Simula, network: &Network, limits: &Limits, clock_hz: f64) -> Self {
        Self {
            profile: Profile::new(network.nodes, clock_hz),
            warnings: Vec::new(),
            simula: simula.clone(),
            post: Post::default(),
            lines: OpenLines::default(),
            limits: *limits,
            fault: None,
            fruitless: 0,
            // After each sweep, `NEW` tries a few more nodes.
            most_fruitless: network.collector.map_or(0, |_| 3 + network.nodes / 8),
            stopped: Vec::new(),
            dump: None,
        }
    }

    pub fn record(&mut self, record: &Record) {
        self.post.record(record);
        self.lines.record(record);
        match record {
            Record::Event(Event::Ran(stint)) => {
                self.profile.count_turn(*stint);
                // One instruction alone is another try at one that found no room.
                if stint.instructions > 1 {
                    self.fruitless = 0;
                }
            }
            Record::Event(Event::Created(_) | Event::Freed(_)) => self.fruitless = 0,
            Record::Letter(Stage::Taken, envelope, words)
                if (envelope.target, envelope.attribute) == (steward::of(0), steward::FAIL) =>
            {
                let fault = words.first_chunk().and_then(|&words| Fault::of(words));
                self.fault = self.fault.or(Some(envelope.sender).zip(fault));
            }
            _ => {}
        }
    }

    pub fn lose(&mut self, id: Id) {
        self.post.lose(id);
        self.lines.lose(id);
    }

    /// Toward the limit, since no more is known of the end.
    pub fn progress(&self, cycle: u64) -> f64 {
        (cycle as f64 / self.simula.limit.max(1) as f64).min(1.0)
    }

    pub fn has_fault(&self) -> bool {
        self.fault.is_some()
    }

    pub fn count_collection(&mut self) {
        self.fruitless += 1;
    }

    /// `None` while the program goes on. A recovery from a death may yet wake objects that wait.
    pub fn examine(
        &mut self,
        cycle: u64,
        memories: &(impl Memories + ?Sized),
        is_at: impl Fn(Id, Node) -> bool,
        shortages: &mut Shortages,
        is_recovering: bool,
    ) -> Option<Result<(), Ending>> {
        let objects = || memories.heaps().filter(|(node, it)| is_at(it.id, *node));
        let activities = objects().map(|(_, object)| object.activity);
        let end = match self.fault {
            Some((id, fault)) => End::Failed(id, fault),
            None => (self.standstill(activities, shortages.may_be_relieved(cycle)))
                .filter(|_| !is_recovering)
                .or((cycle >= self.simula.limit).then_some(End::Limit))?,
        };
        let disks = memories.disks();
        let scene = Scene::new(
            &self.simula,
            &self.post,
            self.limits.queue,
            (objects().map(|(node, it)| (node, it as ObjectView)))
                .chain(disks.iter().map(StoredObject::view)),
        );
        self.dump = self.simula.dumps.then(|| scene.dump());
        self.stopped = scene.sites(|object| {
            let call = self.post.calls.get(&object.id);
            match end {
                End::Done => false,
                End::Failed(id, _) => object.id == id,
                End::Exhausted => {
                    object.activity == Activity::Held
                        || call.is_some_and(|it| {
                            self.lacks_memory(it) || steward::is_one(it.envelope.target)
                        })
                }
                End::Deadlock | End::Limit => object.activity.can_run() || call.is_some(),
            }
        });
        self.warnings = self.lines.warnings(&self.simula);
        let (outcome, cause) = match end {
            End::Done => {
                let calls = unserved_calls(&self.simula, &self.post, |id| scene.class_of(id));
                self.warnings.extend(calls);
                return Some(Ok(()));
            }
            End::Failed(_, fault) => (
                wording::outcome(fault),
                wording::fault(fault, &self.simula.program.symbols, &self.limits),
            ),
            End::Deadlock => (
                Outcome::Deadlock,
                "no object can run, and these wait for ever".into(),
            ),
            End::Exhausted => {
                let calls = &self.post.calls;
                let is_refused = |id| calls.get(&id).is_some_and(|it| self.lacks_memory(it));
                let wants = shortages
                    .of_held(memories)
                    .chain(shortages.of_refused(is_refused));
                let name = |id| (!steward::is_one(id)).then(|| scene.name(id));
                let cause = wants
                    .min()
                    .map(|want| shortages.blame(want, memories, name));
                (
                    Outcome::Exhausted,
                    cause.unwrap_or_else(|| "a node's memory is full".into()),
                )
            }
            End::Limit => (
                Outcome::Unfinished,
                format!("the program has not ended by cycle {cycle}"),
            ),
        };
        let line =
            |Site {
                 object,
                 node,
                 line,
                 state,
                 ..
             }: &Site| { format!("\n  line {line}: {object} on node {node} {state}") };
        let mut problem = cause
            + &self
                .stopped
                .iter()
                .take(NAMED)
                .map(line)
                .collect::<String>();
        if self.stopped.len() > NAMED {
            problem += &format!("\n  and {} more", self.stopped.len() - NAMED);
        }
        Some(Err(Ending::new(outcome, problem)))
    }

    pub fn figures(&self) -> ProgramFigures {
        ProgramFigures {
            stopped: self.stopped.clone(),
            dump: self.dump.clone(),
            ..self.profile.figures(&self.simula.program.symbols)
        }
    }

    fn standstill(
        &self,
        activities: impl Iterator<Item = Activity>,
        may_be_relieved: bool,
    ) -> Option<End> {
        if !self.post.is_at_rest() {
            return None;
        }
        let mut lacks_room = self.post.calls.values().any(|call| self.lacks_memory(call));
        for activity in activities {
            match activity {
                Activity::Executable => return None,
                activity => lacks_room |= activity == Activity::Held,
            }
        }
        match lacks_room {
            true if !self.post.moving.is_empty() || may_be_relieved => None,
            true => (self.fruitless >= self.most_fruitless).then_some(End::Exhausted),
            false if self.post.calls.is_empty() => Some(End::Done),
            false => Some(End::Deadlock),
        }
    }

    /// It is refused although its queue has a place.
    fn lacks_memory(&self, call: &Pending) -> bool {
        let letters = self
            .post
            .queue(call.envelope.target, call.envelope.attribute);
        !call.is_queued && letters.count() < self.limits.queue
    }
}
