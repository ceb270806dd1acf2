//! Accumulates what the policies do and cost.

use crate::{GossipRound, LocationFigures};
use ocube_runtime::{ESTIMATE_UNIT, Errand, Round};

/// The first rounds, in which estimates converge.
const ROUNDS: u32 = 32;

#[derive(Clone, Copy, Default)]
struct Sums {
    nodes: f64,
    load: f64,
    estimate: f64,
    squares: f64,
    reports: f64,
}

#[derive(Default)]
pub(super) struct PolicyFigures {
    pub location: LocationFigures,
    pub gossip_hops: u64,
    rounds: Vec<Sums>,
}

impl PolicyFigures {
    /// A request and its answer have each crossed so many links, for all these names.
    pub fn count_answer(&mut self, hops: u32, hits: u8, refusals: u8) {
        let each = 2.0 * f64::from(hops) / f64::from(hits + refusals);
        self.location.hits += u64::from(hits);
        self.location.refusals += u64::from(refusals);
        self.location.hit_hops += each * f64::from(hits);
        self.location.refusal_hops += each * f64::from(refusals);
    }

    pub fn count_frame(&mut self, errand: Errand, hops: u32) {
        *match errand {
            Errand::Search => &mut self.location.broadcast_hops,
            Errand::Update => &mut self.location.update_hops,
            Errand::Gossip => &mut self.gossip_hops,
            Errand::KeepAlive | Errand::Receipt | Errand::Recovery => return,
        } += u64::from(hops);
    }

    pub fn count_round(&mut self, round: Round) {
        if round.number < ROUNDS {
            let number = round.number as usize;
            self.rounds
                .resize(self.rounds.len().max(number + 1), Sums::default());
            let (sums, estimate) = (
                &mut self.rounds[number],
                f64::from(round.estimate) / f64::from(ESTIMATE_UNIT),
            );
            sums.nodes += 1.0;
            sums.load += f64::from(round.load);
            sums.estimate += estimate;
            sums.squares += estimate * estimate;
            sums.reports += f64::from(round.reports);
        }
    }

    /// Those that every node began.
    pub fn rounds(&self, nodes: u32) -> Vec<GossipRound> {
        let whole = self
            .rounds
            .iter()
            .take_while(|sums| sums.nodes == f64::from(nodes));
        let means = whole.map(|sums| {
            let mean_estimate = sums.estimate / sums.nodes;
            GossipRound {
                mean_load: sums.load / sums.nodes,
                mean_estimate,
                variance: (sums.squares / sums.nodes - mean_estimate * mean_estimate).max(0.0),
                mean_reports: sums.reports / sums.nodes,
            }
        });
        means.collect()
    }
}
