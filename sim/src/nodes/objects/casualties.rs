//! Accumulates what processors' deaths have cost.

use super::Record;
use super::tally::Tally;
use crate::{DeathFigures, ProcessorDeath};
use ocube_runtime::simula::steward;
use ocube_runtime::{Errand, Event, Id, Node, REPLY, Stage};
use rustc_hash::FxHashMap;

pub(super) struct Casualties {
    figures: DeathFigures,
    cycles_per_us: f64,
    /// When each lost object's processor died, until its home has reclaimed its entry.
    lost_at_us: FxHashMap<Id, f64>,
    reclaim_us: Tally,
    /// Of a Simula program, which knows nothing of stewards.
    program_objects: u64,
}

impl Casualties {
    pub fn new(clock_hz: f64) -> Self {
        Self {
            figures: DeathFigures::default(),
            cycles_per_us: clock_hz / 1e6,
            lost_at_us: FxHashMap::default(),
            reclaim_us: Tally::default(),
            program_objects: 0,
        }
    }

    pub fn count_death(&mut self, cycle: u64, node: Node) {
        self.figures.processors.push(ProcessorDeath {
            node: node.into(),
            died_us: cycle as f64 / self.cycles_per_us,
            announced_us: None,
            recovered_us: None,
            lost_objects: 0,
        });
    }

    pub fn count_announcement(&mut self, cycle: u64, node: Node) {
        let now = cycle as f64 / self.cycles_per_us;
        self.death_of(node)
            .into_iter()
            .for_each(|it| it.announced_us = Some(now));
    }

    pub fn count_recovery(&mut self, cycle: u64, node: Node) {
        let now = cycle as f64 / self.cycles_per_us;
        self.death_of(node)
            .into_iter()
            .for_each(|it| it.recovered_us = Some(now));
    }

    /// Some processor has died, and the manager has not heard of it.
    pub fn has_unannounced(&self) -> bool {
        (self.figures.processors.iter()).any(|it| it.announced_us.is_none())
    }

    pub fn has_unrecovered(&self) -> bool {
        (self.figures.processors.iter()).any(|it| it.recovered_us.is_none())
    }

    pub fn count_loss(&mut self, id: Id, dead: Node) {
        if let Some(death) = self.death_of(dead) {
            death.lost_objects += 1;
            let died_us = death.died_us;
            self.lost_at_us.insert(id, died_us);
            self.figures.lost_objects += 1;
            self.program_objects += u64::from(!steward::is_one(id));
        }
    }

    pub fn count_frame(&mut self, errand: Errand, hops: u32) {
        *match errand {
            Errand::KeepAlive => &mut self.figures.keep_alive_hops,
            Errand::Receipt => &mut self.figures.receipt_hops,
            Errand::Recovery => &mut self.figures.recovery_hops,
            Errand::Search | Errand::Update | Errand::Gossip => return,
        } += u64::from(hops);
    }

    pub fn record(&mut self, cycle: u64, record: &Record) {
        let figures = &mut self.figures;
        *match *record {
            Record::Letter(Stage::Dropped, letter, _) if letter.attribute == REPLY => {
                &mut figures.lost_replies
            }
            Record::Letter(Stage::Dropped, ..) | Record::Event(Event::Unanswered { .. }) => {
                &mut figures.lost_calls
            }
            Record::Event(Event::MarkedLost(_)) => &mut figures.marks_for_lost,
            Record::Event(Event::Expired(_)) => &mut figures.tombstones,
            Record::Event(Event::Revived(_)) => &mut figures.revivals,
            Record::Event(Event::Reclaimed(id)) => {
                if let Some(died_us) = self.lost_at_us.remove(&id) {
                    (self.reclaim_us).record(cycle as f64 / self.cycles_per_us - died_us);
                }
                &mut figures.reclaimed
            }
            _ => return,
        } += 1;
    }

    pub fn figures(&self) -> DeathFigures {
        DeathFigures {
            reclaim_us: self.reclaim_us.summary(),
            ..self.figures.clone()
        }
    }

    pub fn warnings(&self, has_program: bool) -> Vec<String> {
        let unrecovered = self
            .figures
            .processors
            .iter()
            .filter(|it| it.recovered_us.is_none());
        let untimely = unrecovered.map(|ProcessorDeath { node, .. }| {
            format!(
                "the run ended before the survivors had recovered from the death of node {node}"
            )
        });
        let lost = (has_program && self.program_objects > 0).then(|| {
            format!(
                "dead processors took {} of the program's objects with them, and any calls in \
                 their queues, so its output may be incomplete",
                self.program_objects
            )
        });
        untimely.chain(lost).collect()
    }

    fn death_of(&mut self, node: Node) -> Option<&mut ProcessorDeath> {
        (self.figures.processors.iter_mut()).find(|it| it.node == u32::from(node))
    }
}
