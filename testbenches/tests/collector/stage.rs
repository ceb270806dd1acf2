//! Drives a machine by hand. Frames arrive at once and in order unless they are held, and the
//! controller hears answers at once, but a node moves or sees a command only when it is told to.

use crate::machine::{Failure, Machine, Outcome, Parcel};
use crate::script::{Deed, Script, words};
use ocube_runtime::{
    Activity, Chance, Command, Event, Id, Limits, Node, Policies, Response, Safeguard, Schedule,
    Spread, Stage as LetterStage, Survival,
};
use ocube_sim::Record;

/// Far more steps than a node needs for anything that a script asks of it.
const ROUNDS: usize = 1000;

pub const LIMITS: Limits = Limits {
    objects: 8,
    first_slots: 8,
    creation: 8,
    heap_words: 256,
    letter_words: 8,
    letters: 8,
    queue: 2,
    packet_words: 8,
};

/// Objects run only while the collector has nothing to do.
pub const COLLECTOR_FIRST: Schedule = Schedule {
    slice: Spread { mean: 100, sd: 0 },
    collector: Chance::new(1.0),
    touches: Some(1),
    response: Response::Interrupt,
    backoff: 100,
};

pub const SURVIVAL: Survival = Survival {
    deaths: 4,
    period: 10_000,
    lifetime: 20_000,
    scan: 100_000,
};

pub struct Stage {
    pub machine: Machine,
    pub script: Script,
    is_held: Box<dyn Fn(&Parcel) -> bool>,
}

impl Stage {
    pub fn new(nodes: Node, omitted: Option<Safeguard>) -> Self {
        Self::with(nodes, LIMITS, COLLECTOR_FIRST, omitted)
    }

    pub fn with(
        nodes: Node,
        limits: Limits,
        schedule: Schedule,
        omitted: Option<Safeguard>,
    ) -> Self {
        Self::of(
            Machine::new(nodes, limits, schedule, Policies::default()),
            omitted,
        )
    }

    /// One whose processors may die.
    pub fn mortal(nodes: Node, omitted: Option<Safeguard>) -> Self {
        let policies = Policies {
            survival: Some(SURVIVAL),
            ..Policies::default()
        };
        Self::of(
            Machine::new(nodes, LIMITS, COLLECTOR_FIRST, policies),
            omitted,
        )
    }

    fn of(mut machine: Machine, omitted: Option<Safeguard>) -> Self {
        machine.omit(omitted);
        Self {
            machine,
            script: Script::default(),
            is_held: Box::new(|_| false),
        }
    }

    pub fn executable(&mut self, node: Node, references: &[Id]) -> Id {
        self.create(node, references, Activity::Executable)
    }

    pub fn idle(&mut self, node: Node, references: &[Id]) -> Id {
        self.create(node, references, Activity::Idle)
    }

    /// Steps an object's node until it has done these things.
    pub fn perform(&mut self, id: Id, deeds: impl IntoIterator<Item = Deed>) -> Outcome {
        self.script.tell(id, deeds);
        let node = self.place_of(id).expect("the object exists");
        self.run_until(&[node], |stage| stage.script.is_done(id))
    }

    pub fn relocate(&mut self, id: Id, to: Node) {
        let node = self.place_of(id).expect("the object exists");
        self.machine.on(node, |runtime| runtime.relocate(id, to));
    }

    /// Keeps these parcels in the network, and lets go of any others.
    pub fn hold(&mut self, is_held: impl Fn(&Parcel) -> bool + 'static) {
        self.is_held = Box::new(is_held);
    }

    pub fn release(&mut self) {
        self.hold(|_| false);
    }

    pub fn held(&self) -> usize {
        let network = self.machine.network.iter();
        network.filter(|parcel| (self.is_held)(parcel)).count()
    }

    /// The parcels of its own that are being held die with it.
    pub fn kill(&mut self, node: Node) {
        self.machine.kill(node, &self.is_held);
    }

    /// Tells the manager of the dead, and lets it lead the survivors to the end of its steps.
    pub fn recover(&mut self) -> Outcome {
        for node in self.machine.dead.clone() {
            self.machine.manager.hear_silence(node);
        }
        let round = |stage: &mut Self| {
            stage.machine.nodes().try_for_each(|node| {
                stage.machine.manage(node)?;
                stage.step(node)
            })
        };
        let has_ended = self.repeat(round, |stage| {
            stage.machine.excused == stage.machine.dead.len()
        })?;
        (has_ended.then_some(())).ok_or(Failure::Unsettled("the recovery to end"))
    }

    /// Lets these nodes do all that they can.
    pub fn run(&mut self, nodes: &[Node]) -> Outcome {
        (0..ROUNDS).try_for_each(|_| self.step_each(nodes))
    }

    /// Steps these nodes in turn, and stops as soon as the goal is reached.
    pub fn run_until(&mut self, nodes: &[Node], goal: impl Fn(&Self) -> bool) -> Outcome {
        let is_reached = self.repeat(|stage| stage.step_each(nodes), goal)?;
        (is_reached.then_some(())).ok_or(Failure::Unsettled("a node to play its part"))
    }

    /// Shows the command to this node only, and lets it do all that it can.
    pub fn command(&mut self, node: Node) -> Outcome {
        self.machine.show(node)?;
        self.run(&[node])
    }

    /// Polls until every node is done, if that is possible, but shows no node the sweep.
    pub fn try_to_mark(&mut self) -> Outcome<bool> {
        self.repeat(Self::round, |stage| {
            stage.machine.controller.command == Command::Sweep
        })
    }

    /// Finishes the collection that is under way or a new one, if that is possible.
    pub fn try_to_collect(&mut self) -> Outcome<bool> {
        let before = self.machine.controller.collections;
        self.repeat(Self::round, |stage| {
            stage.machine.controller.collections > before
        })
    }

    pub fn collect(&mut self) -> Outcome {
        let has_ended = self.try_to_collect()?;
        (has_ended.then_some(())).ok_or(Failure::Unsettled("the collection to end"))
    }

    /// Lets everything go, ends the program and sees the machine empty.
    pub fn finish(mut self) -> Outcome {
        self.release();
        self.collect()?;
        self.script.is_ending = true;
        self.run(&Vec::from_iter(self.machine.nodes()))?;
        if !self.machine.is_quiet() {
            return Err(Failure::Unsettled("the machine to go quiet"));
        }
        self.machine.end_run()?;
        self.collect()?;
        assert_eq!(self.machine.objects().count(), 0);
        Ok(())
    }

    pub fn place_of(&self, id: Id) -> Option<Node> {
        let mut objects = self.machine.objects();
        objects.find_map(|(node, object)| (object.id == id).then_some(node))
    }

    /// The place in the run's records where a node first reported this.
    pub fn when(&self, node: Node, event: Event) -> Option<usize> {
        let wanted = (node, Record::Event(event));
        (self.machine.records.iter()).position(|record| *record == wanted)
    }

    pub fn saw(&self, node: Node, event: Event) -> bool {
        self.when(node, event).is_some()
    }

    /// A letter to `target` has come this far.
    pub fn saw_letter(&self, target: Id, reached: LetterStage) -> bool {
        self.machine.records.iter().any(|(_, record)| {
            matches!(record, Record::Letter(stage, envelope, _)
                if (*stage, envelope.target) == (reached, target))
        })
    }

    fn create(&mut self, node: Node, references: &[Id], activity: Activity) -> Id {
        let references = words(references);
        let created = (self.machine).on(node, |runtime| runtime.create(&references, 0, activity));
        created.expect("there is room")
    }

    fn step_each(&mut self, nodes: &[Node]) -> Outcome {
        nodes.iter().try_for_each(|&node| self.step(node))
    }

    pub fn step(&mut self, node: Node) -> Outcome {
        let mut place = 0;
        while place < self.machine.network.len() {
            self.machine.hand_over(place);
            if (self.is_held)(&self.machine.network[place]) || !self.machine.deliver(place) {
                place += 1;
            }
        }
        self.machine.step(node, &mut self.script)?;
        self.machine.hear(node)
    }

    /// Every node is shown the command before any steps, so no round sees two commands.
    fn round(&mut self) -> Outcome {
        (self.machine.nodes()).try_for_each(|node| self.machine.show(node))?;
        self.machine.nodes().try_for_each(|node| self.step(node))
    }

    fn repeat(
        &mut self,
        advance: impl Fn(&mut Self) -> Outcome,
        goal: impl Fn(&Self) -> bool,
    ) -> Outcome<bool> {
        for _ in 0..ROUNDS {
            if goal(self) {
                return Ok(true);
            }
            advance(self)?;
        }
        Ok(false)
    }
}
