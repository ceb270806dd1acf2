//! Shares the processor between the objects and the collector, in time slices. Packets are served
//! at any time.

use crate::line::Line;
use crate::random::Random;
use crate::{
    Account, Activity, Event, Node, Platform, Program, Response, Runtime, Safeguard, Schedule, Turn,
};

pub(crate) struct Scheduler {
    pub schedule: Schedule,
    pub ready: Line,
    pub slice_end: u64,
    random: Random,
    collector_is_first: bool,
    touches_left: usize,
    /// An object has run in this slice, and is taken to compute for the rest of it.
    is_computing: bool,
}

impl Scheduler {
    pub fn new(schedule: Schedule, slots: usize, seed: u64, node: Node) -> Self {
        Self {
            schedule,
            ready: Line::new(slots),
            slice_end: 0,
            random: Random::new(seed, 2 * u32::from(node)),
            collector_is_first: false,
            touches_left: 0,
            is_computing: false,
        }
    }
}

impl<P: Platform> Runtime<P> {
    pub(crate) fn keep_time(&mut self) {
        let (now, scheduler) = (self.platform.now(), &mut self.scheduler);
        let (schedule, random) = (&scheduler.schedule, &mut scheduler.random);
        let mut looks_at_wires = schedule.response == Response::Interrupt;
        if now >= scheduler.slice_end {
            scheduler.slice_end = now + random.draw(schedule.slice).max(1);
            scheduler.collector_is_first = random.happens(schedule.collector);
            scheduler.touches_left =
                (schedule.touches).map_or(usize::MAX, |it| 1 + random.below(it));
            scheduler.is_computing = false;
            looks_at_wires |= scheduler.collector_is_first;
        }
        if looks_at_wires {
            self.collector.command = self.platform.command();
        }
    }

    /// The collector has work, and the processor to do it with.
    pub(crate) fn is_collecting(&self) -> bool {
        let scheduler = &self.scheduler;
        let is_spare = !scheduler.is_computing && scheduler.ready.is_empty();
        (scheduler.collector_is_first || is_spare) && self.can_collect()
    }

    pub(crate) fn compute(&mut self, program: &mut impl Program) -> Option<Account> {
        if P::SURVIVES && !self.platform.has_begun() {
            return None;
        } else if !self.is_collecting() && self.touch(program) {
            return Some(Account::Program);
        }
        // The line may just have been emptied of objects that wait for their scans.
        self.is_collecting().then(|| {
            self.collect();
            Account::Collector
        })
    }

    fn touch(&mut self, program: &mut impl Program) -> bool {
        while self.scheduler.touches_left > 0
            && let Some(slot) = self.scheduler.ready.pop()
        {
            let object = self.heap.objects[slot];
            if object.activity != Activity::Executable
                || !self.may_act(slot, Safeguard::OnlyBlackRun)
            {
                continue;
            }
            self.scheduler.touches_left -= 1;
            self.scheduler.is_computing = self.scheduler.schedule.touches.is_some();
            let activity = program.run(&mut Turn::new(self, slot));
            if activity == Activity::Held {
                self.platform.note(Event::Held(object.id));
            }
            let (now, object) = (self.stamp(), &mut self.heap.objects[slot]);
            (object.activity, object.used_at) = (activity, now);
            self.review(slot);
            return true;
        }
        false
    }
}
