//! Decides whether more threads pay, by timing edges with and without them.
//!
//! They do not while other work has the cores: each edge then waits for a thread that is not
//! running, and the others spin.

use std::time::Duration;

/// Long enough to span several of the system's time slices.
const TRIAL: Duration = Duration::from_millis(20);

/// Each verdict that repeats the last doubles the time until the next trials, up to this.
const SHORTEST_SPELL: Duration = Duration::from_millis(160);
const LONGEST_SPELL: Duration = Duration::from_millis(1280);

/// A smaller gain is not worth the processor time.
const LEAST_GAIN: f64 = 1.15;

#[derive(Clone, Copy)]
enum Phase {
    TrialTogether,
    /// With the seconds that an edge took together.
    TrialAlone(f64),
    Settled,
}

pub(super) struct Pacing {
    phase: Phase,
    edges: u32,
    elapsed: Duration,
    pays: bool,
    spell: Duration,
}

impl Default for Pacing {
    fn default() -> Self {
        Self {
            phase: Phase::TrialTogether,
            edges: 0,
            elapsed: Duration::ZERO,
            pays: true,
            spell: SHORTEST_SPELL,
        }
    }
}

impl Pacing {
    pub fn is_together(&self) -> bool {
        match self.phase {
            Phase::TrialTogether => true,
            Phase::TrialAlone(_) => false,
            Phase::Settled => self.pays,
        }
    }

    pub fn count_edge(&mut self, time: Duration) {
        (self.edges, self.elapsed) = (self.edges + 1, self.elapsed + time);
        let each = self.elapsed.as_secs_f64() / f64::from(self.edges);
        self.phase = match self.phase {
            Phase::Settled if self.elapsed < self.spell => return,
            _ if self.elapsed < TRIAL => return,
            Phase::Settled => Phase::TrialTogether,
            Phase::TrialTogether => Phase::TrialAlone(each),
            Phase::TrialAlone(together) => {
                let pays = each > LEAST_GAIN * together;
                self.spell = match std::mem::replace(&mut self.pays, pays) == pays {
                    true => LONGEST_SPELL.min(2 * self.spell),
                    false => SHORTEST_SPELL,
                };
                Phase::Settled
            }
        };
        (self.edges, self.elapsed) = (0, Duration::ZERO);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share of 100,000 edges that are done together, if each takes these microseconds.
    fn share_together(pacing: &mut Pacing, [together, alone]: [u64; 2]) -> f64 {
        let edges = (0..100_000).filter(|_| {
            let is_together = pacing.is_together();
            pacing.count_edge(Duration::from_micros(if is_together {
                together
            } else {
                alone
            }));
            is_together
        });
        edges.count() as f64 / 1e5
    }

    #[test]
    fn threads_rest_while_they_gain_nothing_and_return_when_they_do() {
        let mut pacing = Pacing::default();
        assert!(share_together(&mut pacing, [300, 500]) > 0.97);
        assert!(share_together(&mut pacing, [480, 500]) < 0.06);
        assert!(share_together(&mut pacing, [300, 500]) > 0.94);
    }
}
