//! Runtimes, a network and a controller under the checker. Nothing happens by itself: the owner
//! steps each node, moves each frame and passes on each command and answer, in any order.

use crate::controller::{Controller, Milestone};
use ocube_runtime::{
    Account, Class, Limits, Node, ObjectView, Policies, Program, Progress, Recovery, Runtime,
    Safeguard, Schedule, Settings, account_of,
};
use ocube_sim::{Checker, Decision, Frame, Host, Manager, Memories, Objects, Record};
use std::fmt;
use std::ops::Range;

/// The most that an idle node's clock advances in one step. Each node has a clock of its own.
const NAP: u64 = 200;

const DISK_LATENCY: u64 = 700;

pub enum Failure {
    Violation(String),
    /// With what was awaited.
    Unsettled(&'static str),
}

pub type Outcome<T = ()> = Result<T, Failure>;

impl fmt::Debug for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Violation(message) => write!(out, "{message}"),
            Self::Unsettled(goal) => write!(out, "waited in vain for {goal}"),
        }
    }
}

/// A frame on its way.
pub struct Parcel {
    /// Parcels are numbered as they are sent.
    pub number: u64,
    pub source: Node,
    frame: Frame,
    /// Until then it takes up one of its sender's buffers.
    is_handed_over: bool,
}

impl Parcel {
    pub fn is_request(&self, account: Account, source: Node, destination: Node) -> bool {
        (self.frame.class, self.source, self.frame.node) == (Class::Request, source, destination)
            && account_of(self.frame.words[0]) == account
    }

    pub fn is_answer(&self, source: Node, destination: Node) -> bool {
        (self.frame.class, self.source, self.frame.node) == (Class::Answer, source, destination)
    }
}

pub struct Machine {
    pub runtimes: Vec<Runtime<Host>>,
    pub network: Vec<Parcel>,
    pub controller: Controller,
    pub manager: Manager,
    pub dead: Vec<Node>,
    /// How many of those the tree has gone on without.
    pub excused: usize,
    announced: Option<Recovery>,
    /// What the checker has been told, until the owner takes it.
    pub records: Vec<(Node, Record)>,
    limits: Limits,
    backoff: u64,
    checker: Checker,
    steps: u64,
    parcels: u64,
}

impl Machine {
    pub fn new(nodes: Node, limits: Limits, schedule: Schedule, policies: Policies) -> Self {
        Self::with(&Settings {
            nodes: nodes.into(),
            limits,
            schedule,
            policies,
            seed: 0,
        })
    }

    pub fn with(settings: &Settings) -> Self {
        let (nodes, limits) = (settings.nodes as Node, settings.limits);
        let start = |node| {
            let mut host = Host::default();
            host.disk.timing.latency = DISK_LATENCY;
            Runtime::new(node, settings, host)
        };
        Self {
            runtimes: (0..nodes).map(start).collect(),
            network: Vec::new(),
            controller: Controller::new(nodes),
            manager: Manager::new(nodes.into()),
            dead: Vec::new(),
            excused: 0,
            announced: None,
            records: Vec::new(),
            limits,
            backoff: settings.schedule.backoff.into(),
            checker: Checker::default(),
            steps: 0,
            parcels: 0,
        }
    }

    pub fn omit(&mut self, safeguard: Option<Safeguard>) {
        for runtime in &mut self.runtimes {
            runtime.platform.omitted = safeguard;
        }
    }

    pub fn nodes(&self) -> Range<Node> {
        0..self.runtimes.len() as Node
    }

    pub fn clocks(&self) -> impl Iterator<Item = u64> {
        self.runtimes.iter().map(|it| it.platform.now)
    }

    /// Each living node has had time to try a refused letter again, and again, since its clock read so.
    pub fn has_backed_off_since(&self, clocks: &[u64]) -> bool {
        (self.nodes().zip(self.clocks()).zip(clocks))
            .all(|((node, now), then)| self.dead.contains(&node) || now > then + 2 * self.backoff)
    }

    pub fn objects(&self) -> impl Iterator<Item = (Node, ObjectView<'_>)> {
        (self.runtimes.heaps()).filter(|(node, _)| !self.dead.contains(node))
    }

    /// On disks too.
    pub fn is_empty(&self) -> bool {
        self.objects().next().is_none()
            && self.runtimes.iter().all(|it| it.stored().next().is_none())
    }

    /// Calls a node's runtime, and takes what it has recorded and sent.
    pub fn on<T>(&mut self, node: Node, call: impl FnOnce(&mut Runtime<Host>) -> T) -> T {
        let runtime = &mut self.runtimes[usize::from(node)];
        let result = call(runtime);
        for record in runtime.platform.records.drain(..) {
            self.checker.record(self.steps, node, &record);
            self.records.push((node, record));
        }
        for frame in runtime.platform.outbox.drain(..) {
            assert!(frame.words.len() <= self.limits.packet_words, "{frame:?}");
            self.network.push(Parcel {
                number: self.parcels,
                source: node,
                frame,
                is_handed_over: false,
            });
            self.parcels += 1;
        }
        result
    }

    pub fn step(&mut self, node: Node, program: &mut impl Program) -> Outcome {
        if self.dead.contains(&node) {
            return Ok(());
        }
        self.steps += 1;
        self.on(node, |runtime| {
            let progress = runtime.step(program);
            let host = &mut runtime.platform;
            let cost = std::mem::take(&mut host.cost) / u64::from(Objects::default().speedup);
            host.now = match progress {
                Progress::Worked(_) => host.now + cost,
                Progress::IdleUntil(due) => due.min(host.now + NAP),
            };
        });
        self.verdict()
    }

    /// Frees the buffer that the parcel at this place in the network had at its sender.
    pub fn hand_over(&mut self, place: usize) {
        let parcel = &mut self.network[place];
        if !std::mem::replace(&mut parcel.is_handed_over, true) {
            let sender = &mut self.runtimes[usize::from(parcel.source)];
            sender.platform.handed_over(parcel.frame.class);
        }
    }

    /// Fails if the parcel's destination has no room.
    pub fn deliver(&mut self, place: usize) -> bool {
        let Frame { class, node, .. } = self.network[place].frame;
        if self.dead.contains(&node) {
            self.hand_over(place);
            self.network.remove(place);
            return true;
        }
        let has_room = self.runtimes[usize::from(node)].platform.has_room(class);
        if has_room {
            self.hand_over(place);
            let Parcel { source, frame, .. } = self.network.remove(place);
            self.runtimes[usize::from(node)].platform.deliver(Frame {
                node: source,
                ..frame
            });
        }
        has_room
    }

    /// Shows a node the controller's command, unless it has seen it. This may begin a collection.
    pub fn show(&mut self, node: Node) -> Outcome {
        if self.controller.has_shown(node) {
            return Ok(());
        }
        self.runtimes[usize::from(node)].platform.command = Some(self.controller.command);
        let milestone = self.controller.show(node);
        self.pass(milestone)
    }

    /// Lets the controller hear a node's answer, if it has given one.
    pub fn hear(&mut self, node: Node) -> Outcome {
        let answer = self.runtimes[usize::from(node)].platform.answer.take();
        let milestone = answer.and_then(|done| self.controller.hear(node, done));
        self.pass(milestone)
    }

    /// Its answer to the tree dies with it, and so do the parcels of its own that `is_unsent`.
    pub fn kill(&mut self, node: Node, mut is_unsent: impl FnMut(&Parcel) -> bool) {
        self.dead.push(node);
        self.checker.note_death(node);
        self.runtimes[usize::from(node)].platform.answer = None;
        (self.network).retain(|parcel| parcel.source != node || !is_unsent(parcel));
    }

    /// Lets the manager hear a node and decide, and then shows the node its latest step.
    pub fn manage(&mut self, node: Node) -> Outcome {
        if self.excused == self.dead.len() {
            return Ok(());
        }
        if let Some(step) = self.runtimes[usize::from(node)]
            .platform
            .acknowledged
            .take()
        {
            self.manager.hear_acknowledgement(node, step);
        }
        while let Some(decision) = self.manager.decide() {
            match decision {
                Decision::Announce(step) => self.announced = Some(step),
                Decision::WriteOff(node) => self.checker.write_off(node),
                Decision::Excuse(nodes) => {
                    for node in nodes {
                        self.excused += 1;
                        self.checker.note_excuse();
                        let milestone = self.controller.excuse(node);
                        self.pass(milestone)?;
                    }
                }
            }
        }
        self.runtimes[usize::from(node)].platform.recovery = self.announced;
        Ok(())
    }

    pub fn is_quiet(&self) -> bool {
        let is_quiet =
            |node| self.dead.contains(&node) || self.runtimes[usize::from(node)].is_quiet();
        self.network.is_empty() && self.nodes().all(is_quiet)
    }

    pub fn has_letters_in_flight(&self) -> bool {
        self.checker.has_letters_in_flight()
    }

    /// Every letter must have arrived by now.
    pub fn end_run(&mut self) -> Outcome {
        self.checker.end_run(&self.runtimes[..]);
        self.verdict()
    }

    /// Every letter that has not arrived must be waiting for room that cannot be made.
    pub fn end_in_standstill(&mut self) -> Outcome {
        (self.checker).end_in_standstill(&self.runtimes[..], &self.limits);
        self.verdict()
    }

    fn pass(&mut self, milestone: Option<Milestone>) -> Outcome {
        let memories = &self.runtimes[..];
        match milestone {
            Some(Milestone::CollectionBegins) => self.checker.begin_collection(memories),
            Some(Milestone::SweepBegins) => self.checker.begin_sweep(memories),
            Some(Milestone::CollectionEnds) => self.checker.end_collection(),
            None => {}
        }
        self.verdict()
    }

    fn verdict(&self) -> Outcome {
        let violation = self.checker.violation.clone();
        violation.map_or(Ok(()), |message| Err(Failure::Violation(message)))
    }
}
