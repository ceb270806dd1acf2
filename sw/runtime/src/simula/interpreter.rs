//! One node's interpreter: what all its objects share.

use super::process::Process;
use super::{Code, parcel, steward};
use crate::random::Random;
use crate::{Activity, Chance, Node, Platform, Program, Runtime, Turn};
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Placement {
    /// Each node deals its new objects out to all nodes in turn.
    Spread,
    Local,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Policy {
    pub placement: Placement,
    /// That an object moves to a random node after a turn.
    pub migrate: Chance,
}

pub struct Interpreter<'a> {
    pub(super) code: &'a Code,
    pub(super) policy: Policy,
    pub(super) node: Node,
    pub(super) nodes: usize,
    /// In words.
    pub(super) largest_object: usize,
    /// Room for one letter.
    pub(super) letter: Vec<u32>,
    /// The node that was last given a new object.
    last_placed: usize,
    random: Random,
    /// This node's steward has heard of a fault.
    pub has_failed: bool,
}

impl<'a> Interpreter<'a> {
    /// Gives a new runtime its steward and, on node 0, the outermost block.
    pub fn start<P: Platform>(
        runtime: &mut Runtime<P>,
        code: &'a Code,
        policy: Policy,
        nodes: usize,
        seed: u64,
    ) -> Self {
        let (node, letter_words) = (runtime.node, runtime.limits.letter_words);
        steward::install(runtime, code);
        let mut random = Random::new(seed, 2 * u32::from(node) + 1);
        Self {
            code,
            policy,
            node,
            nodes,
            largest_object: runtime.limits.largest_object(),
            letter: Vec::with_capacity(letter_words),
            // If all began with their next node, those that create only a few would collide.
            last_placed: if node == 0 { 0 } else { random.below(nodes) },
            random,
            has_failed: false,
        }
    }

    pub(super) fn place_new_object<P: Platform>(&mut self, turn: &Turn<P>) -> Node {
        match self.policy.placement {
            Placement::Local => self.node,
            Placement::Spread => loop {
                self.last_placed = (self.last_placed + 1) % self.nodes;
                if !turn.is_dead(self.last_placed as Node) {
                    break self.last_placed as Node;
                }
            },
        }
    }
}

impl Program for Interpreter<'_> {
    fn run<P: Platform>(&mut self, turn: &mut Turn<P>) -> Activity {
        if steward::is_one(turn.id()) {
            return self.serve_node(turn);
        } else if parcel::is_one(turn.body().1) {
            return self.serve_parcel(turn);
        }
        let activity = Process::resume(self, turn).run();
        if self.nodes > 1 && self.random.happens(self.policy.migrate) {
            turn.move_to(self.random.other_node(self.node, self.nodes));
        }
        activity
    }
}
