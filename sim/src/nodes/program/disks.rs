//! A disk behind each of a machine's disk ports. `docs/placement.md` has their protocol.

use crate::DiskTiming;
use crate::nodes::objects::Disk;
use ocube_engine::Engine;
use ocube_netlist::{Design, SignalId};
use std::collections::VecDeque;

const WRITES: u32 = 1 << 31;

#[derive(Default)]
struct Drive {
    disk: Disk,
    /// The words of a job so far, and those of its answer that are left.
    heard: Vec<u32>,
    answer: VecDeque<u32>,
}

pub(super) struct Disks {
    /// Data, valid and ready.
    out: [SignalId; 3],
    back: [SignalId; 3],
    drives: Vec<Drive>,
    /// In the last cycle.
    is_moving_words: bool,
}

impl Disks {
    pub fn of(design: &Design, timing: DiskTiming) -> Option<Self> {
        let (id, kind) = design.kinds().find(|(_, kind)| kind.name == "disk")?;
        let stream = |way: &str| {
            let signal = |wire| design.signal(id, &format!("{way}_{wire}"));
            ["data", "valid", "ready"].map(|wire| signal(wire).expect("a disk has this port"))
        };
        let mut drives = Vec::from_iter((0..kind.count).map(|_| Drive::default()));
        drives
            .iter_mut()
            .for_each(|drive| drive.disk.timing = timing);
        Some(Self {
            out: stream("out"),
            back: stream("in"),
            drives,
            is_moving_words: false,
        })
    }

    /// In the order of their nodes.
    pub fn iter(&self) -> impl Iterator<Item = &Disk> {
        self.drives.iter().map(|drive| &drive.disk)
    }

    pub fn waker(&self) -> SignalId {
        let [_, valid, _] = self.out;
        valid
    }

    /// The first cycle in which one has something to do, unless a port changes.
    pub fn idle_until(&self) -> u64 {
        let done = self.drives.iter().filter_map(|drive| drive.disk.done_at());
        if self.is_moving_words {
            0
        } else {
            done.min().unwrap_or(u64::MAX)
        }
    }

    /// Call this in every cycle.
    pub fn serve(&mut self, engine: &mut dyn Engine, cycle: u64) {
        self.is_moving_words = false;
        for (number, drive) in (0..).zip(&mut self.drives) {
            let [data, valid, ready] = self.out;
            engine.drive(ready, number, 1);
            if engine.read(valid, number) == 1 {
                drive.hear(engine.read(data, number), cycle);
                self.is_moving_words = true;
            }
            if let Some(words) = drive.disk.finish(cycle) {
                drive.answer.extend([0].into_iter().chain(words));
            }
            self.is_moving_words |= !drive.answer.is_empty();
            let [data, valid, ready] = self.back;
            engine.drive(valid, number, (!drive.answer.is_empty()).into());
            engine.drive(data, number, drive.answer.front().copied().unwrap_or(0));
            if engine.read(ready, number) == 1 {
                drive.answer.pop_front();
            }
        }
    }
}

impl Drive {
    fn hear(&mut self, word: u32, cycle: u64) {
        self.heard.push(word);
        match self.heard[..] {
            [block, count] if count < WRITES => self.disk.read(cycle, block, count as usize),
            [block, count, ref words @ ..] if count == WRITES | words.len() as u32 => {
                self.disk.write(cycle, block, words)
            }
            _ => return,
        }
        self.heard.clear();
    }
}
