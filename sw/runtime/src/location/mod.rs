//! Where objects are: for certain at their homes, and elsewhere as last heard.
//!
//! Hearsay may be out of date, and may even lead in a circle. So a sender follows only a little of
//! it, and then asks the object's first home or, without homes, every node.

mod homes;
mod search;
mod table;

pub(crate) use search::Searches;

use crate::packet::Verdict;
use crate::{Id, Locate, Node, Policies};
use alloc::collections::VecDeque;
use alloc::vec::Vec;
use homes::Homes;
use table::{Sighting, Table};

const WAYS: usize = 8;

/// With homes, to another home and on from there. Without, a search costs far more than a detour.
const DETOURS_WITH_HOMES: u8 = 2;
const DETOURS_WITHOUT: u8 = 4;

pub(crate) struct Locator {
    node: Node,
    /// Each entry's present or next object, and where that is if it exists.
    entries: Vec<(Id, Option<Node>)>,
    /// The longest unused comes first, so that names repeat late.
    unused: VecDeque<u16>,
    table: Table,
    /// `None` if objects are found by broadcast. Their homes then only issue their names.
    homes: Option<Homes>,
}

impl Locator {
    pub fn new(node: Node, nodes: usize, slots: usize, policies: &Policies) -> Self {
        let entries = crate::settings::ENTRIES_PER_SLOT * slots;
        let homes = match policies.locate {
            Locate::Homes(count) => Some(Homes::new(count, nodes, slots)),
            Locate::Broadcast => None,
        };
        Self {
            node,
            entries: (0..entries)
                .map(|entry| (Id::first(node, entry), None))
                .collect(),
            unused: (0..entries as u16).collect(),
            // A miss costs little where a home can be asked, so the search can be short.
            table: Table::new(policies.table, if homes.is_some() { 1 } else { WAYS }),
            homes,
        }
    }

    pub fn has_homes(&self) -> bool {
        self.homes.is_some()
    }

    pub fn has_names(&self) -> bool {
        !self.unused.is_empty()
    }

    /// Names an object that is created here.
    pub fn issue(&mut self) -> Option<Id> {
        let (id, place) = &mut self.entries[usize::from(self.unused.pop_front()?)];
        *place = Some(self.node);
        Some(*id)
    }

    /// `retired` has a bit for each generation that the entry may not have again.
    pub fn release(&mut self, id: Id, retired: u16) {
        if self.has_issued(id) {
            let names = core::iter::successors(Some(id.successor()), |id| Some(id.successor()));
            let mut names = names.take(Id::GENERATIONS as usize);
            let next = names.find(|id| retired >> id.generation() & 1 == 0);
            self.entries[id.entry()] = (next.unwrap_or(id), None);
            self.unused.extend(next.map(|id| id.entry() as u16));
        }
    }

    /// The name is this node's, and in use.
    pub fn has_issued(&self, id: Id) -> bool {
        self.recorded(id).is_some()
    }

    pub fn issued_at(&self, entry: usize) -> Option<Id> {
        let (id, place) = self.entries[entry];
        place.and(Some(id))
    }

    pub fn heirs(&self, id: Id) -> impl Iterator<Item = Node> {
        self.homes.iter().flat_map(move |homes| homes.heirs(id))
    }

    /// An object whose home is here has come to `node`.
    pub fn record(&mut self, id: Id, node: Node) {
        if self.recorded(id).is_some() {
            self.entries[id.entry()].1 = Some(node);
        }
    }

    /// The node to try for an object that is not resident here, or `None` if it must be sought.
    pub fn guess(&mut self, id: Id) -> Option<Node> {
        let is_home = id.home() == self.node;
        if is_home && self.has_homes() {
            return self.recorded(id).or(Some(self.node));
        }
        match self.table.get(id) {
            Some(sighting) => (!sighting.is_lost).then_some(sighting.node),
            None => (!is_home).then_some(id.home()),
        }
    }

    pub fn remember(&mut self, id: Id, node: Node) {
        self.table.put(Sighting {
            id,
            node,
            ..Sighting::default()
        });
    }

    /// The object was where it was sought.
    pub fn confirm(&mut self, id: Id) {
        if let Some(sighting) = self.table.get(id) {
            sighting.detours = 0;
        }
    }

    /// Learns from the verdict of a node that lacks an object, and gives the next to try.
    pub fn follow(&mut self, id: Id, asked: Node, verdict: Verdict) -> Option<Node> {
        let most = if self.has_homes() {
            DETOURS_WITH_HOMES
        } else {
            DETOURS_WITHOUT
        };
        // If the count has been dropped from the table, this may be a circle.
        let unknown = if asked == id.home() { 0 } else { most };
        let detours = self.table.get(id).map_or(unknown, |it| it.detours);
        let (node, detours) = match (verdict, &mut self.homes) {
            (Verdict::Try(node), _) => (Some(node), 0),
            (Verdict::Hint(node), _) if detours < most => (Some(node), detours + 1),
            (_, Some(homes)) if detours == 0 => (Some(homes.nearest(id, self.node)), 1),
            (_, homes) => (homes.is_some().then_some(id.home()), most),
        };
        self.table.put(Sighting {
            id,
            node: node.unwrap_or_default(),
            detours,
            is_lost: node.is_none(),
        });
        node
    }

    /// What to tell a node that looks here for an object that is not here.
    pub fn redirect(&mut self, id: Id) -> Verdict {
        let hearsay = match (self.recorded(id), &mut self.homes) {
            (None, _) if id.home() == self.node => return Verdict::Unknown,
            // It has left, and the news of its arrival is on its way.
            (Some(node), Some(_)) if node == self.node => return Verdict::Later,
            (Some(node), Some(_)) => return Verdict::Try(node),
            (None, Some(homes)) => homes.hint(id),
            (_, None) => self
                .table
                .get(id)
                .filter(|it| !it.is_lost)
                .map(|it| it.node),
        };
        (hearsay.filter(|&node| node != self.node)).map_or(Verdict::Elsewhere, Verdict::Hint)
    }

    fn recorded(&self, id: Id) -> Option<Node> {
        let &(known, place) = self.entries.get(id.entry())?;
        place.filter(|_| known == id)
    }
}
