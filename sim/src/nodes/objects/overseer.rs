//! Follows the collections from outside the nodes, feeds the checker, the figures and the log, and
//! decides when the objects stop.

use super::casualties::Casualties;
use super::figures::Figures;
use super::shortage::Shortages;
use super::simula::Monitor;
use super::watchdog::{FRUITLESS_COLLECTIONS, Stall, Watchdog};
use super::{Checker, Decision, Length, Memories, Objects, Record};
use crate::Ending;
use crate::Message;
use crate::Note;
use crate::observer::Happening;
use crate::{Error, Observer, Outcome, Report};
use ocube_hw::Machine;
use ocube_runtime::{Account, Command, Event, Id, Limits, Node, Recovery, is_part};
use std::ops::Range;

/// A census costs a look at every object, however short the slices are.
const LEAST_CENSUS_PERIOD: u64 = 256;

struct Collection {
    began: u64,
    polls: u64,
    is_sweeping: bool,
}

pub(crate) struct Overseer {
    figures: Figures,
    /// Objects only answer the calls that are under way, and commands are left unanswered.
    pub is_ending: bool,
    /// They have all stopped since.
    pub is_over: bool,
    pub next_census: u64,
    /// Those of this cycle.
    notes: Vec<Note>,
    ending: Option<Ending>,
    checker: Option<Checker>,
    watchdog: Watchdog,
    shortages: Shortages,
    limits: Limits,
    has_collector: bool,
    monitor: Option<Monitor>,
    warmup: u64,
    /// A Simula program has none, and ends by itself.
    length: Option<Length>,
    census_period: u64,
    /// Those for which the tree waits.
    nodes: u32,
    /// The nodes that have yet to answer the latest command.
    unanswered: u32,
    /// The commands so far, and how many each node had seen when it last answered.
    commands: u64,
    answered: Vec<u64>,
    collection: Option<Collection>,
    completed: u64,
}

impl Overseer {
    pub fn new(machine: &Machine, objects: &Objects, limits: &Limits, clock_hz: f64) -> Self {
        Self {
            figures: Figures::new(machine, clock_hz),
            is_ending: false,
            is_over: false,
            next_census: 0,
            notes: Vec::new(),
            ending: None,
            checker: objects.check.then(Checker::default),
            watchdog: Watchdog::new(machine, objects, limits),
            shortages: shortages(objects, limits),
            limits: *limits,
            has_collector: machine.network().collector.is_some(),
            monitor: (objects.simula.as_ref())
                .map(|simula| Monitor::new(simula, machine.network(), limits, clock_hz)),
            warmup: objects.warmup,
            length: objects.simula.is_none().then_some(objects.length),
            census_period: (objects.slice.mean as u64).max(LEAST_CENSUS_PERIOD),
            nodes: machine.network().nodes,
            unanswered: 0,
            commands: 0,
            answered: vec![0; machine.network().nodes as usize],
            collection: None,
            completed: 0,
        }
    }

    pub fn window(&self) -> Range<u64> {
        match self.length {
            Some(Length::Cycles(cycles)) => self.warmup..self.warmup + cycles,
            _ => self.warmup..u64::MAX,
        }
    }

    pub fn progress(&self, cycle: u64) -> f64 {
        match self.length {
            Some(Length::Collections(count)) => self.completed as f64 / f64::from(count),
            Some(Length::Cycles(_)) => (cycle as f64 / self.window().end as f64).min(1.0),
            None => self.monitor.as_ref().map_or(0.0, |it| it.progress(cycle)),
        }
    }

    pub fn has_program(&self) -> bool {
        self.monitor.is_some()
    }

    pub fn has_failed(&self) -> bool {
        self.ending.is_some()
    }

    /// Comes before the step's records.
    pub fn count_step(&mut self, node: Node, account: Account, cycles: Range<u64>) {
        self.figures.count_step(account, cycles.end - cycles.start);
        (self.watchdog).count_step(cycles.start, account, cycles.end - cycles.start);
        if let Some(monitor) = &mut self.monitor {
            monitor.profile.count_step(node, account, cycles);
        }
    }

    pub fn count_frame(&mut self, frame: &Message, first_word: u32) {
        self.figures.count_frame(frame, first_word);
        if is_part(first_word) {
            self.watchdog.count_part(frame.created, self.is_ending);
        }
    }

    pub fn record(&mut self, cycle: u64, node: Node, records: impl Iterator<Item = Record>) {
        for record in records {
            self.figures.record(cycle, node, &record);
            self.watchdog.record(cycle, &record, self.is_ending);
            self.shortages.record(cycle, node, &record);
            self.check(|checker| checker.record(cycle, node, &record));
            if let Some(monitor) = &mut self.monitor {
                monitor.record(&record);
            }
            if let Record::Event(Event::GaveUp(id, dead)) = record
                && self.figures.is_at(id, node)
            {
                self.lose(id, dead);
            }
            match record {
                Record::Letter(..)
                | Record::Event(
                    Event::Ran(_)
                    | Event::Refused(_)
                    | Event::Lacks(..)
                    | Event::Asked { .. }
                    | Event::Round(_),
                ) => {}
                _ => self.note(cycle, Some(node), (&record).into()),
            }
        }
    }

    /// A command has reached a node, which has not acted on it yet.
    pub fn see_command(
        &mut self,
        cycle: u64,
        command: Command,
        memories: &(impl Memories + ?Sized),
    ) {
        if self.unanswered > 0 {
            return;
        }
        (self.unanswered, self.commands) = (self.nodes, self.commands + 1);
        let collection = self.collection.get_or_insert(Collection {
            began: cycle,
            polls: 0,
            is_sweeping: false,
        });
        if command == Command::Sweep {
            collection.is_sweeping = true;
            self.note(cycle, None, Happening::Sweep);
            return self.check(|checker| checker.begin_sweep(memories));
        }
        collection.polls += 1;
        let polls = collection.polls;
        self.note(cycle, None, Happening::Poll(self.completed + 1, polls));
        if polls == 1 {
            self.check(|checker| checker.begin_collection(memories));
        }
    }

    pub fn see_answer(&mut self, cycle: u64, node: Node) {
        self.answered[usize::from(node)] = self.commands;
        // Firmware goes on using the tree once its objects have stopped.
        let Some(unanswered) = self.unanswered.checked_sub(1) else {
            return;
        };
        self.unanswered = unanswered;
        let is_over = |collection: &mut Collection| collection.is_sweeping && self.unanswered == 0;
        let Some(Collection { began, polls, .. }) = self.collection.take_if(is_over) else {
            return;
        };
        self.completed += 1;
        let freed = self.figures.count_collection(cycle - began, polls);
        self.note(cycle, None, Happening::End(self.completed, freed));
        self.check(Checker::end_collection);
        self.watchdog.count_collection();
        self.monitor.iter_mut().for_each(Monitor::count_collection);
        self.is_ending |=
            self.length == u32::try_from(self.completed).ok().map(Length::Collections);
    }

    pub fn see_death(&mut self, cycle: u64, node: Node) {
        self.count_casualty(|it| it.count_death(cycle, node));
        self.check(|checker| checker.note_death(node));
        self.note(cycle, Some(node), Happening::Died);
    }

    /// The nodes have room only for the deaths that were asked for.
    pub fn see_missed_heartbeat(&mut self, cycle: u64, node: Node) {
        let problem = format!(
            "the watchdog of node {node} halted its processor in cycle {cycle}, though that was not \
             killed; if it was only busy, raise `faults.heartbeat`"
        );
        self.ending
            .get_or_insert(Ending::new(Outcome::Fault, problem));
    }

    pub fn see_decision(&mut self, cycle: u64, decision: &Decision) {
        self.watchdog.restart(cycle);
        match *decision {
            Decision::Announce(step) => {
                self.note(cycle, None, Happening::Announced(step));
                if let Recovery::Died(node) = step {
                    self.count_casualty(|it| it.count_announcement(cycle, node));
                }
            }
            Decision::WriteOff(node) => {
                self.check(|checker| checker.write_off(node));
                for id in self.figures.objects_at(node) {
                    self.lose(id, node);
                }
            }
            Decision::Excuse(ref nodes) => nodes.iter().for_each(|&node| self.excuse(cycle, node)),
        }
    }

    fn excuse(&mut self, cycle: u64, node: Node) {
        self.nodes -= 1;
        self.count_casualty(|it| it.count_recovery(cycle, node));
        self.check(Checker::note_excuse);
        self.note(cycle, None, Happening::Excused(node));
        if self.answered[usize::from(node)] < self.commands {
            self.see_answer(cycle, node);
        }
    }

    fn lose(&mut self, id: Id, dead: Node) {
        self.figures.count_loss(id, dead);
        self.shortages.lose(id);
        self.watchdog.lose(id);
        self.monitor.iter_mut().for_each(|it| it.lose(id));
    }

    fn count_casualty(&mut self, count: impl FnOnce(&mut Casualties)) {
        self.figures.casualties.as_mut().map(count);
    }

    /// Counts the objects if that is due, and ends the run once they have stopped and are quiet.
    pub fn take_census(
        &mut self,
        cycle: u64,
        memories: &(impl Memories + ?Sized),
        are_quiet: impl FnOnce() -> bool,
    ) {
        if cycle < self.next_census && !self.monitor.as_ref().is_some_and(Monitor::has_fault) {
            return;
        }
        if std::mem::replace(&mut self.next_census, cycle + self.census_period) == 0 {
            self.watchdog.restart(cycle);
        }
        let end = self.window().end;
        if !self.is_ending && cycle >= end {
            self.is_ending = true;
            self.watchdog.restart(cycle);
        }
        let casualties = self.figures.casualties.as_ref();
        let is_recovering = casualties.is_some_and(Casualties::has_unrecovered);
        // Nothing need move until the manager has heard of a death.
        if casualties.is_some_and(Casualties::has_unannounced) {
            self.watchdog.restart(cycle);
        }
        let may_be_relieved = self.shortages.may_be_relieved(cycle);
        if let Some(stall) = self
            .watchdog
            .examine(cycle, self.is_ending, may_be_relieved)
        {
            let ending = self.explain(stall, memories);
            self.ending.get_or_insert(ending);
        }
        if !self.is_ending {
            self.next_census = self.next_census.min(end);
            self.figures.take_census(memories.heaps());
            let is_at = |id, node| self.figures.is_at(id, node);
            if let Some(monitor) = &mut self.monitor
                && let Some(ending) =
                    monitor.examine(cycle, memories, is_at, &mut self.shortages, is_recovering)
            {
                self.check(|checker| checker.end_program(memories));
                (self.is_over, self.ending) = (true, self.ending.take().or(ending.err()));
            }
        } else if !is_recovering && are_quiet() {
            self.check(|checker| checker.end_run(memories));
            self.is_over = true;
        }
    }

    /// The checker may find a fault behind the stall, which then ends the run instead.
    fn explain(&mut self, stall: Stall, memories: &(impl Memories + ?Sized)) -> Ending {
        let name = |id: Id| Some(format!("object {id}"));
        let (outcome, problem) = match stall {
            Stall::Held(id) => {
                let want = self
                    .shortages
                    .hold_of(id)
                    .expect("it has said what it lacks");
                let shortage = self.shortages.blame(want, memories, name);
                let sweeps = match self.has_collector {
                    true => format!(
                        "{FRUITLESS_COLLECTIONS} collections in a row have found no garbage"
                    ),
                    false => "There is no collector to make room".into(),
                };
                (Outcome::Exhausted, format!("{shortage}. {sweeps}"))
            }
            Stall::Silent(since) | Stall::Livelock(since, _) if self.is_ending => {
                let limits = self.limits;
                self.check(|checker| checker.end_in_standstill(memories, &limits));
                match self.shortages.of_refused(|_| true).min() {
                    Some(want) => (
                        Outcome::Exhausted,
                        self.shortages.blame(want, memories, name),
                    ),
                    None => (
                        Outcome::Deadlock,
                        format!(
                            "letters are still under way, but none has arrived since cycle {since}"
                        ),
                    ),
                }
            }
            Stall::Silent(since) => (
                Outcome::Deadlock,
                format!("neither the collector nor any object has got further since cycle {since}"),
            ),
            Stall::Livelock(since, mark) => {
                let cause = match mark {
                    Some(id) => format!("the collector's mark has not caught object {id}"),
                    None => "the collector has got no further".into(),
                };
                (
                    Outcome::Unfinished,
                    format!("the nodes are busy, but {cause} since cycle {since}"),
                )
            }
        };
        Ending::new(outcome, problem)
    }

    pub fn conclude_cycle(&mut self, observer: &mut dyn Observer) -> Result<Option<Ending>, Error> {
        for note in self.notes.drain(..) {
            observer.noted(&note).map_err(Error::Observer)?;
        }
        Ok(self.ending.take())
    }

    pub fn add_to(&self, report: &mut Report) {
        report.collector = Some((self.figures).collector(report.cycles, self.checker.as_ref()));
        report.objects = Some(self.figures.objects(self.shortages.fatal));
        report.program = self.monitor.as_ref().map(Monitor::figures);
        (report.warnings).extend(self.monitor.iter().flat_map(|it| it.warnings.clone()));
        let casualties = self.figures.casualties.iter();
        (report.warnings).extend(casualties.flat_map(|it| it.warnings(self.has_program())));
    }

    fn check(&mut self, check: impl FnOnce(&mut Checker)) {
        if let Some(checker) = &mut self.checker {
            check(checker);
            if let (None, Some(violation)) = (&self.ending, &checker.violation) {
                self.ending = Some(Ending::new(Outcome::Fault, violation.clone()));
            }
        }
    }

    fn note(&mut self, cycle: u64, node: Option<Node>, happening: Happening) {
        self.notes.push(Note {
            cycle,
            node,
            happening,
        });
    }
}

fn shortages(objects: &Objects, limits: &Limits) -> Shortages {
    let policies = objects.policies;
    let waits = 100 * u64::from(objects.schedule().backoff) + u64::from(policies.inertia);
    let relief_cycles = match policies.make_room() {
        true => waits + 4 * objects.disk.of_job(limits.heap_words),
        false => 0,
    };
    let memory = objects.simula.as_ref().map(|it| it.memory as usize);
    Shortages::new(limits, policies, memory, relief_cycles)
}
