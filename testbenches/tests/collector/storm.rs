//! Drives a machine at random. The weather comes in spells, during each of which some nodes stand
//! still, some hear nothing on their wires and some parcels are stuck.

use crate::machine::{Failure, Machine, Outcome};
use ocube_runtime::{Activity, Event, Id, Node, REPLY, Stage, Survival};
use ocube_sim::Record;
use rand::rngs::Xoshiro128PlusPlus;
use rand::{RngExt, SeedableRng};
use std::collections::{BTreeSet, VecDeque};

/// The ticks that a collection, or going quiet, may take.
const PATIENCE: u64 = 2_000_000;

/// The ticks without any news of a letter after which the checker is asked why.
pub const SILENCE: u64 = 50_000;

/// The most ticks from a death until the manager hears of it.
const DETECTION: u64 = 300;

/// The programs of all the nodes.
pub trait Cast {
    fn step(&mut self, machine: &mut Machine, node: Node) -> Outcome;

    /// From now on objects only deal with the letters that they have.
    fn end(&mut self);
}

#[derive(Clone, Copy, Debug)]
pub struct Climate {
    /// The most ticks in a spell, and between collections.
    pub spell: u64,
    pub pause: u64,
    /// That a spell stops a node, a node's wires or a parcel.
    pub severity: f64,
    /// Without buffers in the network, a parcel keeps its sender's until it has arrived.
    pub has_buffers: bool,
}

/// What happened while the programs ran.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub collections: u64,
    pub freed: u64,
    pub moves: u64,
    pub refused_moves: u64,
    pub calls: u64,
    pub replies: u64,
    pub held: u64,
    pub whitened: u64,
    pub early_flips: u64,
    pub stored: u64,
    pub fetched: u64,
    pub searches: u64,
    pub rounds: u64,
    pub standstills: u64,
    pub longest_wait: u64,
    pub deaths: u64,
    pub deaths_in_recovery: u64,
    pub given_up: u64,
    pub dropped: u64,
    pub unanswered: u64,
    pub marked_lost: u64,
    pub revived: u64,
    pub reclaimed: u64,
}

/// One bit for each node, or for each remainder of a parcel's number.
#[derive(Default)]
struct Spell {
    ends: u64,
    stopped: u16,
    deaf: u16,
    stuck: u16,
}

pub struct Storm<'a> {
    machine: Machine,
    cast: Box<dyn Cast>,
    climate: Climate,
    random: Xoshiro128PlusPlus,
    tally: &'a mut Tally,
    tick: u64,
    spell: Spell,
    pause_ends: u64,
    /// The entries at their homes that objects have had.
    entries: BTreeSet<(Node, usize)>,
    /// The latest news of a letter, in ticks and by each node's clock.
    heard_at: u64,
    heard_by_clocks: Vec<u64>,
    is_running: bool,
    /// The deaths that are to come, soonest first, and those of which the manager will hear. With ticks.
    doomed: VecDeque<(u64, Node)>,
    unheard: Vec<(u64, Node)>,
    /// The cycles within which a home takes back the entries of lost objects.
    expiry: u64,
}

fn has(bits: u16, number: u64) -> bool {
    bits >> (number % 16) & 1 == 1
}

impl Tally {
    fn count(&mut self, record: &Record) {
        *match record {
            Record::Event(Event::Freed(_)) => &mut self.freed,
            Record::Event(Event::Arrived(_)) => &mut self.moves,
            Record::Event(Event::Stayed(_)) => &mut self.refused_moves,
            Record::Stored(..) => &mut self.stored,
            Record::Event(Event::Fetched(_)) => &mut self.fetched,
            Record::Event(Event::Searching(_)) => &mut self.searches,
            Record::Event(Event::Round(_)) => &mut self.rounds,
            Record::Event(Event::GaveUp(..)) => &mut self.given_up,
            Record::Letter(Stage::Dropped, ..) => &mut self.dropped,
            Record::Event(Event::Unanswered { .. }) => &mut self.unanswered,
            Record::Event(Event::MarkedLost(_)) => &mut self.marked_lost,
            Record::Event(Event::Revived(_)) => &mut self.revived,
            Record::Event(Event::Reclaimed(_)) => &mut self.reclaimed,
            Record::Event(Event::Held(_)) => &mut self.held,
            Record::Event(Event::Whitened(_)) => &mut self.whitened,
            Record::Event(Event::Marking {
                prompted_by: Some(_),
            }) => &mut self.early_flips,
            Record::Letter(Stage::Taken, envelope, _) => match envelope.attribute {
                REPLY => &mut self.replies,
                _ => &mut self.calls,
            },
            _ => return,
        } += 1;
    }
}

impl<'a> Storm<'a> {
    pub fn new(
        machine: Machine,
        cast: Box<dyn Cast>,
        climate: Climate,
        seed: u64,
        tally: &'a mut Tally,
    ) -> Self {
        Self {
            machine,
            cast,
            climate,
            random: Xoshiro128PlusPlus::seed_from_u64(seed),
            tally,
            tick: 0,
            spell: Spell::default(),
            pause_ends: 0,
            entries: BTreeSet::new(),
            heard_at: 0,
            heard_by_clocks: Vec::new(),
            is_running: true,
            doomed: VecDeque::new(),
            unheard: Vec::new(),
            expiry: 0,
        }
    }

    /// Runs the programs until a node has died after each gap of ticks, and the rest have recovered.
    pub fn kill(&mut self, gaps: &[u64], survival: Survival) -> Outcome {
        let (mut tick, mut mortals) = (0, Vec::from_iter(1..self.machine.nodes().end));
        for gap in gaps {
            tick += gap;
            let node = mortals.swap_remove(self.random.random_range(0..mortals.len()));
            self.doomed.push_back((tick, node));
        }
        self.expiry = u64::from(survival.lifetime + 2 * survival.scan);
        while self.machine.excused < gaps.len() {
            self.collect()?;
        }
        Ok(())
    }

    /// Runs the programs for so many collections, ends them, and sees that nothing is left.
    pub fn blow(mut self, collections: u64) -> Outcome {
        for _ in 0..collections {
            self.collect()?;
            self.tally.collections += 1;
        }
        self.cast.end();
        self.is_running = false;
        self.break_silence();
        self.wait("the machine to go quiet", |storm| {
            storm.has_stood_still()
                || storm.machine.is_quiet()
                    && (storm.machine.objects()).all(|(_, it)| it.activity == Activity::Idle)
        })?;
        if self.has_stood_still() {
            self.tally.standstills += 1;
            self.machine.end_in_standstill()?;
            // The collector must still work.
            return self.collect();
        }
        self.machine.end_run()?;
        // The first may have begun while objects were alive.
        self.collect()?;
        self.collect()?;
        self.machine.end_run()?;
        assert!(self.machine.is_empty());
        self.wait("the last releases", |storm| storm.machine.is_quiet())?;
        self.reuse_entries()
    }

    /// With short slices and in bad weather, one back-off can outlast the silence.
    fn has_stood_still(&self) -> bool {
        self.tick > self.heard_at + SILENCE
            && self.machine.has_letters_in_flight()
            && self.machine.has_backed_off_since(&self.heard_by_clocks)
    }

    fn break_silence(&mut self) {
        self.heard_at = self.tick;
        self.heard_by_clocks.clear();
        self.heard_by_clocks.extend(self.machine.clocks());
    }

    fn take_records(&mut self) {
        if (self.machine.records.iter()).any(|it| matches!(it.1, Record::Letter(..))) {
            self.break_silence();
        }
        for (_, record) in self.machine.records.drain(..) {
            if self.is_running {
                self.tally.count(&record);
                if let Record::Event(Event::Created(id)) = record {
                    self.entries.insert((id.home(), id.entry()));
                }
            }
        }
    }

    /// A home gives out its entries in rotation, so one that never comes round has been lost.
    fn reuse_entries(mut self) -> Outcome {
        let mut reissued = BTreeSet::new();
        let mut homes = Vec::from_iter(self.machine.nodes());
        homes.retain(|home| !self.machine.dead.contains(home));
        self.entries.retain(|entry| homes.contains(&entry.0));
        for &home in &homes {
            let now = |storm: &Self| storm.machine.runtimes[usize::from(home)].platform.now;
            let expired = now(&self) + self.expiry;
            self.wait("entries to expire", |storm| now(storm) >= expired)?;
        }
        while !homes.is_empty() {
            homes.retain(|&home| {
                let before = reissued.len();
                let create = || (self.machine).on(home, |home| home.create(&[], 0, Activity::Idle));
                let created = std::iter::repeat_with(create).map_while(Result::ok);
                reissued.extend(created.map(|id: Id| (home, id.entry())));
                reissued.len() > before
            });
            self.wait("the heaps to empty", |storm| storm.machine.is_empty())?;
        }
        match self.entries.is_subset(&reissued) {
            true => Ok(()),
            false => Err(Failure::Unsettled("an entry to be used again")),
        }
    }

    pub fn collect(&mut self) -> Outcome {
        let before = self.machine.controller.collections;
        self.wait("the collection to end", |storm| {
            storm.machine.controller.collections > before
        })?;
        self.pause_ends = self.tick + self.random.random_range(0..=self.climate.pause);
        Ok(())
    }

    fn wait(&mut self, name: &'static str, goal: impl Fn(&Self) -> bool) -> Outcome {
        for waited in 0..PATIENCE {
            if goal(self) {
                self.tally.longest_wait = self.tally.longest_wait.max(waited);
                return Ok(());
            }
            self.advance()?;
            self.take_records();
        }
        Err(Failure::Unsettled(name))
    }

    fn advance(&mut self) -> Outcome {
        self.tick += 1;
        if self.tick > self.spell.ends {
            self.change_weather();
        }
        if !self.machine.network.is_empty() {
            self.move_a_parcel();
        }
        let node = self.random.random_range(self.machine.nodes());
        self.reap();
        if !has(self.spell.deaf, node.into()) {
            self.machine.manage(node)?;
        }
        if !has(self.spell.deaf, node.into()) && self.tick >= self.pause_ends {
            self.machine.show(node)?;
            self.machine.hear(node)?;
        }
        match has(self.spell.stopped, node.into()) {
            true => Ok(()),
            false => self.cast.step(&mut self.machine, node),
        }
    }

    fn reap(&mut self) {
        if let Some((_, node)) = self.doomed.pop_front_if(|death| death.0 <= self.tick) {
            self.tally.deaths += 1;
            self.tally.deaths_in_recovery +=
                u64::from(self.machine.excused < self.machine.dead.len());
            self.machine.kill(node, |_| self.random.random_bool(0.5));
            let heard_at = self.tick + self.random.random_range(0..DETECTION);
            self.unheard.push((heard_at, node));
        }
        for (_, node) in self.unheard.extract_if(.., |death| death.0 <= self.tick) {
            self.machine.manager.hear_silence(node);
        }
    }

    fn change_weather(&mut self) {
        let ends = self.tick + self.random.random_range(0..self.climate.spell);
        let mut draw = || self.random.random_bool(self.climate.severity);
        let mut bits = |count| (0..count).fold(0, |bits, _| bits << 1 | u16::from(draw()));
        let nodes = self.machine.nodes().end;
        self.spell = Spell {
            ends,
            stopped: bits(nodes),
            deaf: bits(nodes),
            stuck: bits(16),
        };
    }

    fn move_a_parcel(&mut self) {
        let place = self.random.random_range(0..self.machine.network.len());
        if self.climate.has_buffers {
            self.machine.hand_over(place);
        }
        if !has(self.spell.stuck, self.machine.network[place].number) {
            self.machine.deliver(place);
        }
    }
}
