//! Notices that the objects or the collector get no further. However slow they are, it waits as
//! long as they do.

use super::{Length, Objects, Record};
use ocube_hw::Machine;
use ocube_hw::packet::WORD_BITS;
use ocube_runtime::{Account, Event, Id, Limits, Stage};

/// Objects that wait to create run once after each sweep, and may then finish or drop a reference.
pub(super) const FRUITLESS_COLLECTIONS: u32 = 32;

/// A frame waits for a step of each of its node's duties, and so does each frame ahead of it.
const STEPS_OF_SILENCE: u64 = 256;

/// A run that is busy, but gets no nearer its end, is given so many times the longest silence.
const SILENCES_OF_LIVELOCK: u64 = 32;

#[derive(Debug, PartialEq)]
pub(super) enum Stall {
    /// This object waits to create another, and no sweep will help.
    Held(Id),
    /// Nothing but retries has happened since this cycle.
    Silent(u64),
    /// Much happens, but what would end the run has not since this cycle. With the latest mark.
    Livelock(u64, Option<Id>),
}

pub(super) struct Watchdog {
    /// Far more than a healthy machine whose steps are short takes between two signs of life.
    silence: u64,
    longest_step: u64,
    /// The latest sign of life, and the latest of progress by the collector or, at the end, a letter.
    active_at: u64,
    progressed_at: u64,
    latest_mark: Option<Id>,
    has_collector: bool,
    /// No time limit ends the run.
    counts_collections: bool,
    /// A Simula program's monitor knows better when room has run out.
    minds_room: bool,
    /// The latest object that found no room, since anything was last created or freed.
    held: Option<Id>,
    is_newly_held: bool,
    fruitless_collections: u32,
}

impl Watchdog {
    pub fn new(machine: &Machine, objects: &Objects, limits: &Limits) -> Self {
        let network = machine.network();
        let word_cycles = network
            .frame_cycles()
            .div_ceil(network.frame_bits() / WORD_BITS)
            + machine.plan().fabric().longest_link_delay();
        let words = (machine.graph().diameter() as usize + 4) * limits.packet_words;
        let slices = objects.schedule().slice.most() as f64 / objects.collector_share;
        let pause = network.collector.map_or(0, |collector| collector.pause);
        let is_random = objects.simula.is_none();
        Self {
            silence: u64::from(pause)
                + 100_000
                + 8 * objects.disk.of_job(limits.heap_words)
                + 64 * slices as u64
                + 1024 * words as u64 * u64::from(word_cycles),
            longest_step: 0,
            active_at: 0,
            progressed_at: 0,
            latest_mark: None,
            has_collector: network.collector.is_some(),
            counts_collections: is_random && matches!(objects.length, Length::Collections(_)),
            minds_room: is_random,
            held: None,
            is_newly_held: false,
            fruitless_collections: 0,
        }
    }

    pub fn count_step(&mut self, cycle: u64, account: Account, cycles: u64) {
        self.longest_step = self.longest_step.max(cycles);
        if account == Account::Collector {
            self.active_at = cycle;
        }
    }

    /// A long letter or an object is crossing the network.
    pub fn count_part(&mut self, cycle: u64, is_ending: bool) {
        self.active_at = cycle;
        if is_ending {
            self.progressed_at = cycle;
        }
    }

    /// While the objects are ending, the collector is not waited for, and they are.
    pub fn record(&mut self, cycle: u64, record: &Record, is_ending: bool) {
        match *record {
            Record::Event(Event::Held(id)) if self.minds_room => {
                (self.held, self.is_newly_held) = (Some(id), true);
            }
            Record::Event(Event::Created(_) | Event::Freed(_) | Event::Reclaimed(_)) => {
                (self.held, self.fruitless_collections, self.active_at) = (None, 0, cycle);
            }
            Record::Event(
                Event::Shaded(_) | Event::Scanned(_) | Event::Answered { .. } | Event::Swept,
            ) => self.restart(cycle),
            Record::Event(Event::MarkSent(id, _)) => self.latest_mark = Some(id),
            Record::Letter(Stage::Taken | Stage::Dropped, ..) if is_ending => self.restart(cycle),
            Record::Letter(..)
            | Record::Stored(..)
            | Record::Event(Event::Arrived(_) | Event::Fetched(_) | Event::Ran(_)) => {
                self.active_at = cycle;
            }
            Record::Event(_) => {}
        }
    }

    pub fn lose(&mut self, id: Id) {
        self.held.take_if(|held| *held == id);
    }

    pub fn restart(&mut self, cycle: u64) {
        (self.active_at, self.progressed_at, self.latest_mark) = (cycle, cycle, None);
    }

    /// One counts as fruitless only if an object has tried again since the last.
    pub fn count_collection(&mut self) {
        let has_tried = std::mem::take(&mut self.is_newly_held) && self.held.is_some();
        self.fruitless_collections += u32::from(has_tried);
    }

    pub fn examine(&self, cycle: u64, is_ending: bool, may_be_relieved: bool) -> Option<Stall> {
        let silence = self.silence + STEPS_OF_SILENCE * self.longest_step;
        let is_hopeless =
            !self.has_collector || self.fruitless_collections >= FRUITLESS_COLLECTIONS;
        if let Some(id) = self
            .held
            .filter(|_| is_hopeless && !may_be_relieved && !is_ending)
        {
            Some(Stall::Held(id))
        } else if (is_ending || self.has_collector) && cycle - self.active_at > silence {
            Some(Stall::Silent(self.active_at))
        } else if (is_ending || self.counts_collections)
            && cycle - self.progressed_at > SILENCES_OF_LIVELOCK * silence
        {
            Some(Stall::Livelock(self.progressed_at, self.latest_mark))
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ocube_hw::{Collector, Network};

    const ID: Id = Id(1 << 12);

    fn watchdog(length: Length) -> Watchdog {
        let mut network = Network::default();
        (network.nodes, network.classes) = (1, 2);
        network.collector = Some(Collector::new(0));
        let objects = Objects {
            length,
            ..Objects::default()
        };
        let limits = objects.settings(&network, 1, 0).unwrap().limits;
        Watchdog::new(&network.build().unwrap(), &objects, &limits)
    }

    #[test]
    fn retries_are_no_sign_of_life_and_slow_steps_earn_more_time() {
        let mut watchdog = watchdog(Length::Collections(1));
        let late = watchdog.silence + 1;
        for event in [Event::Refused(ID), Event::Stayed(ID), Event::Searching(ID)] {
            watchdog.record(late, &Record::Event(event), false);
        }
        assert_eq!(watchdog.examine(late, false, false), Some(Stall::Silent(0)));
        watchdog.count_step(0, Account::Program, 10_000);
        assert_eq!(watchdog.examine(late, false, false), None);
    }

    #[test]
    fn a_mark_that_never_catches_its_object_stops_only_a_run_that_waits_for_collections() {
        for (length, stall) in [
            (Length::Collections(1), Some(Stall::Livelock(0, Some(ID)))),
            (Length::Cycles(1 << 30), None),
        ] {
            let mut watchdog = watchdog(length);
            let silence = watchdog.silence;
            let mut chase = |round| {
                for event in [Event::Arrived(ID), Event::MarkSent(ID, 0)] {
                    watchdog.record(round * silence, &Record::Event(event), false);
                }
                watchdog.examine(round * silence, false, false)
            };
            assert!((1..=SILENCES_OF_LIVELOCK).all(|round| chase(round).is_none()));
            assert_eq!(chase(SILENCES_OF_LIVELOCK + 1), stall);
        }
    }

    #[test]
    fn collections_that_outrun_the_objects_do_not_count_as_fruitless() {
        let mut watchdog = watchdog(Length::Collections(1000));
        for _ in 0..FRUITLESS_COLLECTIONS {
            assert_eq!(watchdog.examine(0, false, false), None);
            watchdog.record(0, &Record::Event(Event::Held(ID)), false);
            (0..10).for_each(|_| watchdog.count_collection());
        }
        assert_eq!(watchdog.examine(0, false, true), None);
        assert_eq!(watchdog.examine(0, false, false), Some(Stall::Held(ID)));
    }
}
