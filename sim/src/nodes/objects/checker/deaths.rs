//! What the checker allows once processors have died, and what it still does not.
//!
//! A dead node's objects count as they were until it is written off, since its last packets may
//! still be heeded. Then they are lost, and references to them lead nowhere.

use super::Checker;
use ocube_runtime::{Id, Node};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub(super) struct Deaths {
    dead: Vec<Node>,
    pub written_off: Vec<Node>,
    excused: usize,
    lost: FxHashSet<Id>,
    /// The dead that never made their first objects, to which other nodes' refer all the same.
    stillborn: Vec<Node>,
    /// Garbage may outlive this collection, and that whose sweep is the next to begin.
    pub may_spare: bool,
    may_spare_next: bool,
}

impl Deaths {
    pub fn is_lost(&self, id: Id) -> bool {
        self.lost.contains(&id) || self.stillborn.contains(&id.home())
    }

    pub fn begin_sweep(&mut self) {
        let is_recovering = self.excused < self.dead.len();
        self.may_spare = std::mem::take(&mut self.may_spare_next) || is_recovering;
    }
}

impl Checker {
    /// The node takes no more steps.
    pub fn note_death(&mut self, node: Node) {
        self.deaths.dead.push(node);
        self.deaths.may_spare = true;
        if !self.creators.contains(&node) {
            self.deaths.stillborn.push(node);
        }
    }

    /// Every survivor has heard of its death.
    pub fn write_off(&mut self, node: Node) {
        self.deaths.written_off.push(node);
        let there = self.places.iter().filter(|(_, place)| **place == node);
        for id in Vec::from_iter(there.map(|(&id, _)| id)) {
            self.lose(id);
        }
    }

    /// The tree goes on without one of the dead.
    pub fn note_excuse(&mut self) {
        self.deaths.excused += 1;
        self.deaths.may_spare_next = true;
    }

    /// `node` has dropped its copy of an object that it had sent to `destination`.
    pub(super) fn give_up(&mut self, id: Id, node: Node, destination: Node) {
        if !self.deaths.dead.contains(&destination) {
            self.fail(
                id,
                &format!("was given up, though node {destination} is alive"),
            );
        } else if self.places.get(&id) == Some(&node) {
            self.lose(id);
        }
    }

    /// A runtime has acted as if the object were lost.
    pub(super) fn require_gone(&mut self, id: Id) {
        if let Some(node) = self.places.get(&id) {
            self.fail(id, &format!("was taken for lost, but is on node {node}"));
        }
    }

    fn lose(&mut self, id: Id) {
        self.places.remove(&id);
        self.deaths.lost.insert(id);
        self.letters.lose(id);
    }
}
