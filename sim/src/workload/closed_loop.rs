//! The thesis's processors: compute for an interval, hand over a message, compute again.

use super::{Message, Workload, destination};
use crate::{ClosedLoop, Error, MAX_MESSAGE_BITS, Normal};
use ocube_hw::Cube;
use ocube_hw::packet::WORD_BITS;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use xxhash_rust::xxh3::xxh3_128_with_seed;

pub(super) struct Processors {
    traffic: ClosedLoop,
    cube: Cube,
    /// One stream for each node, so that what a node sends does not depend on the others.
    random: Vec<Pcg64Mcg>,
    /// The cycle in which each computing node will finish.
    computing: BinaryHeap<Reverse<(u64, u32)>>,
    created: u64,
    stopped: bool,
}

impl Processors {
    pub fn new(traffic: &ClosedLoop, seed: u64, cube: Cube) -> Self {
        let stream = |node: u32| {
            Pcg64Mcg::from_seed(xxh3_128_with_seed(&node.to_le_bytes(), seed).to_le_bytes())
        };
        let random = (0..cube.nodes()).map(stream).collect();
        let mut processors = Self {
            traffic: traffic.clone(),
            cube,
            random,
            computing: BinaryHeap::new(),
            created: 0,
            stopped: false,
        };
        (0..cube.nodes()).for_each(|node| processors.handed_over(node, 0));
        processors
    }
}

/// Negative draws become zero.
fn draw(normal: Normal, random: &mut Pcg64Mcg) -> f64 {
    (normal.mean + normal.sd * random.sample::<f64, _>(StandardNormal)).max(0.0)
}

impl Workload for Processors {
    fn window(&self) -> Range<u64> {
        self.traffic.warmup..self.traffic.warmup.saturating_add(self.traffic.measure)
    }

    fn next_due(&self) -> Option<u64> {
        // The run lasts to the end of the window even if no message is left to create.
        let last_cycle = (!self.stopped).then(|| self.window().end.saturating_sub(1));
        self.computing
            .peek()
            .map(|&Reverse((cycle, _))| cycle)
            .or(last_cycle)
    }

    fn create(&mut self, cycle: u64) -> Result<Option<Message>, Error> {
        self.stopped = cycle + 1 >= self.window().end;
        let Some(&Reverse((created, source))) =
            self.computing.peek().filter(|next| next.0.0 <= cycle)
        else {
            return Ok(None);
        };
        self.computing.pop();
        let random = &mut self.random[source as usize];
        let bits =
            (draw(self.traffic.message_bits, random).ceil() as u32).clamp(1, MAX_MESSAGE_BITS);
        let destination = destination::draw(self.traffic.pattern, self.cube, source, random);
        self.created += 1;
        Ok(Some(Message {
            id: self.created - 1,
            source,
            destination,
            words: bits.div_ceil(WORD_BITS),
            created,
        }))
    }

    fn handed_over(&mut self, node: u32, cycle: u64) {
        let interval = draw(self.traffic.interval, &mut self.random[node as usize]).round() as u64;
        let due = cycle.saturating_add(interval);
        if due < self.window().end {
            self.computing.push(Reverse((due, node)));
        }
    }

    fn progress(&self, cycle: u64) -> f64 {
        (cycle as f64 / self.window().end as f64).min(1.0)
    }
}
