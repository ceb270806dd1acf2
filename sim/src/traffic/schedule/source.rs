//! Runs a schedule. A task starts once its node is free and its inputs have really arrived.

use super::graph::TaskGraph;
use super::timetable::Slot;
use crate::traffic::finite::words_of;
use crate::{
    Delivery, Error, Figure, Message, Report, Running, ScheduledTask, Setup, Source, Workload,
};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

pub(super) const FIGURES: [Figure; 3] = [
    Figure::new("predicted_cycles", "Predicted length", "cycles"),
    Figure::new("critical_path_cycles", "Critical path", "cycles"),
    Figure::new("work_cycles", "Work of all tasks", "cycles"),
];

#[derive(Debug)]
pub(super) struct Schedule {
    pub graph: TaskGraph,
    pub slots: Vec<Slot>,
}

impl Workload for Schedule {
    fn start<'a>(&'a self, setup: Setup<'a>) -> Result<Running<'a>, Error> {
        let mut followers = vec![Vec::new(); self.slots.len()];
        let mut last = vec![None; setup.machine.network().nodes as usize];
        let mut blockers = Vec::new();
        for (index, slot) in self.slots.iter().enumerate() {
            let bytes = self.graph.tasks[slot.task]
                .inputs
                .iter()
                .map(|edge| edge.bytes);
            // The slot before it on its node is one more input, of no bytes.
            let before = last[slot.node as usize].replace(index).map(|it| (it, 0));
            blockers.push(slot.suppliers.len() + before.iter().len());
            for (supplier, bytes) in slot.suppliers.iter().copied().zip(bytes).chain(before) {
                followers[supplier].push((index, bytes));
            }
        }
        let mut execution = Execution {
            schedule: self,
            followers,
            blockers: blockers.clone(),
            starts: vec![0; self.slots.len()],
            running: BinaryHeap::new(),
            ended: Vec::new(),
            due: VecDeque::new(),
            in_flight: FxHashMap::default(),
            sent: 0,
        };
        (0..blockers.len())
            .filter(|&slot| blockers[slot] == 0)
            .for_each(|slot| execution.begin(slot));
        Ok(Running::Source(Box::new(execution)))
    }
}

struct Execution<'a> {
    schedule: &'a Schedule,
    /// The rest are by slot. Each follower comes with the bytes that it needs.
    followers: Vec<Vec<(usize, u64)>>,
    blockers: Vec<usize>,
    starts: Vec<u64>,
    /// With their ends.
    running: BinaryHeap<Reverse<(u64, usize)>>,
    ended: Vec<(u64, usize)>,
    due: VecDeque<Message>,
    /// The slot that each message is for, by its id.
    in_flight: FxHashMap<u64, usize>,
    sent: u64,
}

impl Execution<'_> {
    fn begin(&mut self, slot: usize) {
        let cycles = self.schedule.graph.tasks[self.schedule.slots[slot].task].cycles;
        self.running
            .push(Reverse((self.starts[slot] + cycles, slot)));
    }

    fn supply(&mut self, slot: usize, cycle: u64) {
        self.starts[slot] = self.starts[slot].max(cycle);
        self.blockers[slot] -= 1;
        if self.blockers[slot] == 0 {
            self.begin(slot);
        }
    }

    fn end(&mut self, slot: usize, cycle: u64) {
        self.ended.push((cycle, slot));
        for (follower, bytes) in std::mem::take(&mut self.followers[slot]) {
            let [source, destination] = [slot, follower].map(|it| self.schedule.slots[it].node);
            if source == destination || bytes == 0 {
                self.supply(follower, cycle);
                continue;
            }
            self.in_flight.insert(self.sent, follower);
            self.due.push_back(Message {
                id: self.sent,
                source,
                destination,
                words: words_of(bytes),
                created: cycle,
            });
            self.sent += 1;
        }
    }
}

impl Source for Execution<'_> {
    fn next_due(&self) -> Option<u64> {
        self.running.peek().map(|next| next.0.0)
    }

    fn create(&mut self, cycle: u64) -> Result<Option<Message>, Error> {
        while let Some(&Reverse((end, slot))) = self.running.peek()
            && end <= cycle
        {
            self.running.pop();
            self.end(slot, end);
        }
        Ok(self.due.pop_front())
    }

    fn delivered(&mut self, delivery: &Delivery) {
        let slot = self.in_flight.remove(&delivery.id).expect("it was sent");
        self.supply(slot, delivery.arrived + 1);
    }

    fn progress(&self, _cycle: u64) -> f64 {
        self.ended.len() as f64 / self.starts.len() as f64
    }

    fn add_to(&self, report: &mut Report) {
        let Schedule { graph, slots } = self.schedule;
        let predicted = slots.iter().map(|it| it.end).max().unwrap_or(0);
        let values = [predicted, graph.critical_path, graph.work()].map(|it| it as f64);
        report
            .figures
            .extend(FIGURES.map(|it| it.key.into()).into_iter().zip(values));
        crate::traffic::finite::note_casualties(report);
        let is_whole = self.ended.len() == slots.len();
        report.completion_cycles = self.ended.iter().map(|it| it.0).max().filter(|_| is_whole);
        let entry = |&(end_cycle, slot): &(u64, usize)| ScheduledTask {
            task: graph.tasks[slots[slot].task].name.clone(),
            node: slots[slot].node,
            start_cycle: self.starts[slot],
            end_cycle,
        };
        report.schedule = self.ended.iter().map(entry).collect();
        report.schedule.sort_by_key(|it| it.node);
    }
}
