//! Where objects are: for certain at their homes, and elsewhere as last heard.

use crate::packet::Verdict;
use crate::{Id, Node};
use alloc::collections::VecDeque;
use alloc::vec;
use alloc::vec::Vec;

pub(crate) struct Locator {
    node: Node,
    /// Each entry's present or next object, and where that is if it exists.
    entries: Vec<(Id, Option<Node>)>,
    /// The longest unused comes first, so that names repeat late.
    unused: VecDeque<u16>,
    cache: Vec<(Id, Node)>,
}

impl Locator {
    pub fn new(node: Node, entries: usize) -> Self {
        Self {
            node,
            entries: (0..entries)
                .map(|entry| (Id::first(node, entry), None))
                .collect(),
            unused: (0..entries as u16).collect(),
            cache: vec![(Id::NONE, 0); 256],
        }
    }

    /// Names an object that is created here.
    pub fn issue(&mut self) -> Option<Id> {
        let (id, place) = &mut self.entries[usize::from(self.unused.pop_front()?)];
        *place = Some(self.node);
        Some(*id)
    }

    pub fn release(&mut self, id: Id) {
        if self.recorded(id).is_some() {
            self.entries[id.entry()] = (id.successor(), None);
            self.unused.push_back(id.entry() as u16);
        }
    }

    /// An object whose home is here has come to `node`.
    pub fn record(&mut self, id: Id, node: Node) {
        if self.recorded(id).is_some() {
            self.entries[id.entry()].1 = Some(node);
        }
    }

    /// The node to try for an object that is not resident here.
    pub fn guess(&self, id: Id) -> Node {
        match self.cache[id.bucket()] {
            (cached, node) if cached == id && id.home() != self.node => node,
            _ => self.recorded(id).unwrap_or(id.home()),
        }
    }

    pub fn remember(&mut self, id: Id, node: Node) {
        self.cache[id.bucket()] = (id, node);
    }

    /// What to tell a node that looks here for an object that is not here.
    pub fn redirect(&self, id: Id) -> Verdict {
        match self.recorded(id) {
            // It has left, and the news of its arrival is on its way.
            Some(node) if node == self.node => Verdict::Later,
            Some(node) => Verdict::Try(node),
            None if id.home() == self.node => Verdict::Unknown,
            None => Verdict::Try(id.home()),
        }
    }

    fn recorded(&self, id: Id) -> Option<Node> {
        let &(known, place) = self.entries.get(id.entry())?;
        place.filter(|_| known == id)
    }
}
