//! Decides whether any source's backlog grows, by the method of batch means.
//!
//! A backlog is the messages that have been created and have not arrived. There are two tests. One
//! counts it, and so also sees what piles up inside the network. The other times the source's port:
//! a backlog must grow if handing over a message takes longer than the time between two. That needs
//! far fewer messages, since the luck of the arrivals does not enter into it.

use crate::Message;
use crate::{Backlog, Delivery};
use distrs::{Normal, StudentsT};
use std::ops::Range;

const BATCHES: usize = 16;

/// The chance that any source of a run at the very limit is taken to grow. Below it, far less.
const FALSE_ALARM: f64 = 1e-3;

/// The standard errors by which every source must be clear of the limit to count as steady.
const MARGIN: f64 = 3.0;

/// Fewer batches than this give no standard error to speak of.
const LEAST_BATCHES: usize = 6;

/// Nothing is shown to be steady by fewer messages than this in all.
const LEAST_MESSAGES: f64 = 50.0;

/// Until this many delays of an empty network have passed, a backlog may grow only to fill it.
const FILLING_DELAYS: f64 = 8.0;

#[derive(Clone, Copy, Default)]
struct Batch {
    created: u32,
    arrived: u32,
    /// Of the messages created in it: their payload, and the cycles for which they held the port.
    words: u64,
    port_cycles: u64,
}

#[derive(Clone, Default)]
struct Source {
    /// The backlog as the window opens.
    opening: u64,
    first_delay: Option<u64>,
    batches: [Batch; BATCHES],
}

pub(crate) struct Backlogs {
    window: Range<u64>,
    nodes: usize,
    /// By class, then node.
    sources: Vec<Source>,
}

impl Backlogs {
    pub fn new(window: Range<u64>, nodes: u32, classes: usize) -> Self {
        Self {
            window,
            nodes: nodes as usize,
            sources: vec![Source::default(); nodes as usize * classes],
        }
    }

    fn batch_of(&self, cycle: u64) -> Option<usize> {
        let Range { start, end } = self.window;
        let part = || (cycle - start).saturating_mul(BATCHES as u64) / (end - start);
        self.window.contains(&cycle).then(|| part() as usize)
    }

    pub fn count_handed_over(&mut self, class: usize, message: &Message, port_cycles: u64) {
        if let Some(batch) = self.batch_of(message.created) {
            let source = &mut self.sources[class * self.nodes + message.source as usize];
            source.batches[batch].words += u64::from(message.words);
            source.batches[batch].port_cycles += port_cycles;
        }
    }

    pub fn count_delivered(&mut self, delivery: &Delivery) {
        let [created, arrived] = [delivery.created, delivery.arrived].map(|it| self.batch_of(it));
        let class = usize::from(delivery.is_reply);
        let source = &mut self.sources[class * self.nodes + delivery.source as usize];
        (source.first_delay).get_or_insert(delivery.arrived - delivery.created);
        let start = self.window.start;
        source.opening += u64::from(delivery.created < start && start <= delivery.arrived);
        if let Some(batch) = created {
            source.batches[batch].created += 1;
        }
        if let Some(batch) = arrived {
            source.batches[batch].arrived += 1;
        }
    }

    /// Every message must have arrived. `word_rate` is the payload that a node creates in a cycle.
    pub fn verdict(&self, word_rate: impl Fn(u32) -> f64) -> Backlog {
        let firsts = self.sources.iter().filter_map(|it| it.first_delay);
        let active = firsts.clone().count() as f64;
        if self.window.end as f64 * active <= FILLING_DELAYS * firsts.sum::<u64>() as f64 {
            return Backlog::Undecided;
        }
        let confidence = 1.0 - FALSE_ALARM / (2.0 * active + 1.0);
        let z = Normal::ppf(confidence, 0.0, 1.0);
        let (mut all, mut is_steady) = (Growth::default(), true);
        for (index, source) in self.sources.iter().enumerate() {
            let growth = Growth::of(source);
            // Replies come at whatever rate the requests arrive.
            let rate = match index < self.nodes {
                true => word_rate(index as u32),
                false => source.words() / (self.window.end - self.window.start) as f64,
            };
            let port = Utilisation::of(source, rate);
            if growth.is_significant(z)
                || port.as_ref().is_some_and(|it| it.exceeds_one(confidence))
            {
                return Backlog::Growing;
            }
            is_steady &= growth.is_chance() && port.is_none_or(|it| it.is_clear_of_one());
            all.add(&growth);
        }
        if all.is_significant(z) {
            Backlog::Growing
        } else if is_steady && all.is_chance() && all.created >= LEAST_MESSAGES {
            Backlog::Steady
        } else {
            Backlog::Undecided
        }
    }
}

impl Source {
    fn words(&self) -> f64 {
        self.batches.iter().map(|batch| batch.words as f64).sum()
    }
}

/// How a backlog changed in each batch.
#[derive(Default)]
struct Growth {
    opening: f64,
    created: f64,
    steps: [f64; BATCHES],
}

impl Growth {
    fn of(source: &Source) -> Self {
        Self {
            opening: source.opening as f64,
            created: source.batches.iter().map(|it| f64::from(it.created)).sum(),
            steps: (source.batches).map(|it| f64::from(it.created) - f64::from(it.arrived)),
        }
    }

    fn add(&mut self, other: &Self) {
        self.opening += other.opening;
        self.created += other.created;
        (self.steps.iter_mut().zip(other.steps)).for_each(|(step, more)| *step += more);
    }

    fn total(&self) -> f64 {
        self.steps.iter().sum()
    }

    /// At the limit a backlog is a random walk, whose variance is at least that of the arrivals.
    fn is_significant(&self, z: f64) -> bool {
        let (batches, total) = (BATCHES as f64, self.total());
        let deviations = self.steps.map(|step| step - total / batches);
        let scatter: f64 = deviations.iter().map(|it| it * it).sum();
        let variance = (scatter * batches / (batches - 1.0)).max(self.created);
        total > z * variance.sqrt()
    }

    /// It ends much as it began, or has moved far less than a random walk would.
    fn is_chance(&self) -> bool {
        let both_ends = 2.0 * self.opening + self.total();
        self.total() <= ((MARGIN + 1.0) * both_ends.sqrt()).max(self.created.sqrt() / 2.0)
    }
}

/// The share of the time that a source's port would need, to keep up with its load.
struct Utilisation {
    share: f64,
    /// With its degrees of freedom.
    standard_error: Option<(f64, usize)>,
}

impl Utilisation {
    /// `None` if it created nothing in the window.
    fn of(source: &Source, word_rate: f64) -> Option<Self> {
        let batches = source.batches.iter().filter(|batch| batch.words > 0);
        let (count, words) = (batches.clone().count(), source.words());
        let word_cycles = batches.clone().map(|it| it.port_cycles as f64).sum::<f64>() / words;
        let residuals = batches.map(|it| it.port_cycles as f64 - word_cycles * it.words as f64);
        let scatter: f64 = residuals.map(|it| it * it).sum();
        let variance = scatter * count as f64 / (count as f64 - 1.0);
        (count > 0).then(|| Self {
            share: word_rate * word_cycles,
            standard_error: (count >= LEAST_BATCHES)
                .then(|| (word_rate * variance.sqrt() / words, count - 1)),
        })
    }

    fn exceeds_one(&self, confidence: f64) -> bool {
        let is_beyond = |(error, freedom): (f64, usize)| {
            self.share - StudentsT::ppf(confidence, freedom as f64) * error > 1.0
        };
        self.share > 1.0 && self.standard_error.is_some_and(is_beyond)
    }

    /// A few messages may be out by as much as their own mean.
    fn is_clear_of_one(&self) -> bool {
        let error = self.standard_error.map_or(self.share, |(error, _)| error);
        self.share + MARGIN * error < 1.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng};
    use rand_distr::Exp1;

    const SERVICE: u64 = 100;

    /// An M/D/1 queue, which is stable below a `load` of 1. With `is_buffered` it stands behind the
    /// port, which then never holds anything up.
    fn verdict(load: f64, messages: u64, is_buffered: bool, seed: u64) -> Backlog {
        let interval = SERVICE as f64 / load;
        let length = (messages as f64 * interval) as u64;
        let window = length / 4..length / 4 + length;
        let mut backlogs = Backlogs::new(window.clone(), 1, 1);
        let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(seed);
        let (mut time, mut free) = (0.0, 0);
        loop {
            time += interval * random.sample::<f64, _>(Exp1);
            let created = time as u64;
            if created >= window.end {
                return backlogs.verdict(|_| 1.0 / interval);
            }
            let offered = created.max(free);
            free = offered + SERVICE;
            let message = Message {
                id: 0,
                source: 0,
                destination: 0,
                words: 1,
                created,
            };
            backlogs.count_handed_over(0, &message, if is_buffered { 1 } else { SERVICE });
            backlogs.count_delivered(&Delivery {
                id: 0,
                is_reply: false,
                source: 0,
                destination: 0,
                created,
                offered,
                arrived: free,
            });
        }
    }

    fn count(expected: Backlog, load: f64, messages: u64, is_buffered: bool) -> usize {
        let verdicts = (0..200).map(|seed| verdict(load, messages, is_buffered, seed));
        verdicts.filter(|&it| it == expected).count()
    }

    #[test]
    fn a_port_shows_the_limit_to_a_percent_with_a_hundred_messages() {
        assert_eq!(count(Backlog::Growing, 1.01, 100, false), 200);
        assert_eq!(count(Backlog::Growing, 0.99, 100, false), 0);
        assert_eq!(count(Backlog::Steady, 0.5, 100, false), 200);
    }

    #[test]
    fn a_queue_inside_the_network_is_found_by_counting() {
        assert_eq!(count(Backlog::Growing, 1.2, 4000, true), 200);
        assert_eq!(count(Backlog::Steady, 1.1, 4000, true), 0);
        assert_eq!(count(Backlog::Steady, 0.8, 4000, true), 200);
        for messages in [10, 100, 4000] {
            assert_eq!(count(Backlog::Growing, 0.9, messages, true), 0);
        }
    }

    #[test]
    fn a_few_messages_decide_nothing() {
        for load in [0.5, 3.0] {
            assert_eq!(count(Backlog::Undecided, load, 2, false), 200);
        }
    }
}
