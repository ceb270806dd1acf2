//! Evens out the executable objects, by the two probabilistic algorithms of MOS. In each round a node
//! sends one other, drawn at random, its estimate of the average load and its latest reports.

use super::Reason;
use crate::packet::{Header, Kind, Packet};
use crate::{Activity, Balance, Class, Event, Node, Platform, Round, Runtime, Work};
use alloc::vec::Vec;

/// An estimate of one object.
pub const ESTIMATE_UNIT: i32 = 1 << 12;

/// An object that is offered stands still, and a node's links carry only so many at once.
const MOVES_IN_A_ROUND: usize = 8;

#[derive(Clone, Copy)]
struct Report {
    node: Node,
    load: u8,
    /// In rounds.
    age: u8,
}

#[derive(Default)]
pub(crate) struct Gossip {
    pub next_round: u64,
    /// The load, with the moves since it was counted.
    pub present: usize,
    rounds: u32,
    load: usize,
    estimate: i32,
    /// The sum and the number of the estimates that have come in this round.
    heard: (i32, i32),
    reports: Vec<Report>,
    /// This round's words that are still to be sent, the estimate last.
    unsent: Vec<u32>,
    has_sent_estimate: bool,
    listener: Node,
}

impl Report {
    fn of(word: u32) -> Self {
        let [age, load, ..] = word.to_le_bytes();
        Self {
            node: (word >> 16) as Node,
            load,
            age,
        }
    }

    fn word(&self) -> u32 {
        u32::from(self.node) << 16 | u32::from(self.load) << 8 | u32::from(self.age)
    }
}

impl Gossip {
    pub fn new(balance: Option<Balance>) -> Self {
        let reports = balance.map_or(0, |it| it.reports);
        Self {
            reports: Vec::with_capacity(reports),
            unsent: Vec::with_capacity(reports + 1),
            ..Self::default()
        }
    }

    pub fn forget(&mut self, node: Node) {
        self.reports.retain(|report| report.node != node);
    }

    /// Keeps the freshest, and one for a node at most.
    fn merge(&mut self, report: Report, most: usize) {
        let is_full = self.reports.len() == most;
        let rival = self
            .reports
            .iter_mut()
            .max_by_key(|it| (it.node == report.node, it.age));
        match rival.filter(|it| is_full || it.node == report.node) {
            Some(rival) if rival.age > report.age => *rival = report,
            Some(_) => {}
            None => self.reports.push(report),
        }
    }
}

impl<P: Platform> Runtime<P> {
    pub(crate) fn gossip(&mut self) -> bool {
        match self.policies.balance {
            Some(balance) if self.platform.now() >= self.gossip.next_round => {
                self.begin_round(balance)
            }
            _ if !self.gossip.unsent.is_empty() && self.platform.can_send(Class::Request) => {
                self.send_gossip()
            }
            _ => return false,
        }
        true
    }

    pub(crate) fn receive_gossip(&mut self, header: Header, words: &[u32]) {
        let (gossip, most) = (
            &mut self.gossip,
            self.policies.balance.map_or(0, |it| it.reports),
        );
        let (estimate, reports) = words.split_at(header.flag.into());
        for &estimate in estimate {
            gossip.heard = (
                gossip.heard.0.saturating_add(estimate as i32),
                gossip.heard.1 + 1,
            );
        }
        for report in reports.iter().map(|&word| Report::of(word)) {
            if report.node != self.node && !self.is_dead(report.node) {
                self.gossip.merge(report, most);
            }
        }
        self.platform
            .charge(Work::Word, 2 * reports.len() * self.gossip.reports.len());
    }

    fn begin_round(&mut self, balance: Balance) {
        let objects = self.heap.objects[..self.heap.reach].iter();
        let load = objects
            .filter(|it| it.activity == Activity::Executable && it.is_loose())
            .count();
        self.platform
            .charge(Work::Word, 2 * (self.heap.reach + balance.reports));
        let gossip = &mut self.gossip;
        let ((sum, count), last_load) = (core::mem::take(&mut gossip.heard), gossip.load);
        let change = (load as i32 - last_load as i32) * ESTIMATE_UNIT;
        gossip.estimate =
            (gossip.estimate.saturating_add(sum) / (count + 1)).saturating_add(change);
        (gossip.load, gossip.present) = (load, load);
        gossip.next_round = self.platform.now() + u64::from(balance.period);
        gossip
            .reports
            .iter_mut()
            .for_each(|it| it.age = it.age.saturating_add(1));
        let own = Report {
            node: self.node,
            load: load.min(u8::MAX.into()) as u8,
            age: 0,
        };
        gossip.merge(own, balance.reports);
        self.platform.note(Event::Round(Round {
            number: gossip.rounds,
            load: load as u16,
            estimate: gossip.estimate,
            reports: gossip.reports.len() as u8,
        }));
        gossip.rounds = gossip.rounds.saturating_add(1);
        if self.nodes > 1 {
            gossip.unsent.clear();
            gossip
                .unsent
                .extend(gossip.reports.iter().map(Report::word));
            gossip.unsent.push(gossip.estimate as u32);
            gossip.has_sent_estimate = false;
            gossip.listener = self.random.other_node(self.node, self.nodes);
            // A load that has not lasted a round would be gone before a move was over.
            self.give_work(load.min(last_load), balance.margin);
        }
    }

    fn send_gossip(&mut self) {
        let header = Header {
            flag: !core::mem::replace(&mut self.gossip.has_sent_estimate, true),
            ..Header::new(Kind::Gossip, self.collector.epoch, 0)
        };
        let mut packet = Packet::new([header.word()]);
        while packet.len < self.limits.packet_words
            && let Some(word) = self.gossip.unsent.pop()
        {
            packet.push(word);
        }
        self.send(Class::Request, self.gossip.listener, &packet);
    }

    fn give_work(&mut self, load: usize, margin: u16) {
        let mut slots = 0..self.heap.reach;
        for load in (0..=load as i32).rev().take(MOVES_IN_A_ROUND) {
            let reports = self.gossip.reports.iter().enumerate();
            let others = reports.filter(|(_, it)| it.node != self.node);
            let Some((place, &least)) = others.min_by_key(|(_, it)| (it.load, it.age)) else {
                return;
            };
            // Averaging keeps the true mean only in expectation, so the estimate drifts. It is
            // believed only as far as the loads that are known bear it out.
            let most = self
                .gossip
                .reports
                .iter()
                .fold(load, |most, it| most.max(it.load.into()));
            let bounds = [i32::from(least.load) + 1, most - 1].map(|it| it * ESTIMATE_UNIT);
            let average = self.gossip.estimate.min(bounds[1]).max(bounds[0]);
            let is_movable = |slot: &usize| {
                let object = &self.heap.objects[*slot];
                object.activity == Activity::Executable && self.is_movable(object)
            };
            if (load - i32::from(margin)) * ESTIMATE_UNIT <= average {
                return;
            }
            let Some(slot) = slots.find(is_movable) else {
                return;
            };
            self.gossip.reports[place].load = least.load.saturating_add(1);
            self.platform.charge(Work::Visit, self.gossip.reports.len());
            self.wish(slot, least.node, Reason::Balance);
        }
    }
}
