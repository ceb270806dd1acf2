//! Follows each request to the reply that has its continuation.

use super::start_unit::FRAME_BYTES;
use crate::memory::Operation;
use ocube_sim::{Beat, Message};
use std::collections::{HashMap, HashSet};

const REPLY_WORDS: u32 = 2;

#[derive(Default)]
pub struct Replies {
    /// The cycle of each request that has had no reply.
    asked: HashMap<u32, u64>,
    /// The global address of each frame that a request has named.
    pub frames: HashSet<u32>,
    /// By node, the continuation of the reply that is arriving.
    arriving: Vec<u32>,
    /// By node, the sender of its latest request.
    pub askers: Vec<u32>,
    cycles: u64,
    count: u64,
}

impl Replies {
    pub fn new(nodes: u32) -> Self {
        let each = vec![0; nodes as usize];
        Self {
            arriving: each.clone(),
            askers: each,
            ..Self::default()
        }
    }

    pub fn sent(&mut self, message: &Message, continuation: u32) {
        if message.words > REPLY_WORDS && continuation != 0 {
            self.asked.entry(continuation).or_insert(message.created);
            self.frames.insert(continuation / FRAME_BYTES * FRAME_BYTES);
        }
    }

    pub fn heard(&mut self, beat: Beat, cycle: u64) {
        if Operation::of_tag(beat.user) != Operation::Reply {
            return self.askers[beat.node as usize] = beat.source;
        }
        let continuation = std::mem::replace(&mut self.arriving[beat.node as usize], beat.data);
        if let Some(asked) = beat
            .last
            .then(|| self.asked.remove(&continuation))
            .flatten()
        {
            (self.cycles, self.count) = (self.cycles + cycle - asked, self.count + 1);
        }
    }

    pub fn is_unanswered(&self, frame: u32) -> bool {
        (frame..=frame + (FRAME_BYTES - 1)).any(|slot| self.asked.contains_key(&slot))
    }

    pub fn mean_cycles(&self) -> f64 {
        self.cycles as f64 / self.count as f64
    }
}
