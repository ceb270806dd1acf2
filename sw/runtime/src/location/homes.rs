//! An object's further homes, which its name picks by a hash. They hear of each move, but need not
//! answer or remember, so what they say is only a hint.

use super::table::{Sighting, Table};
use crate::packet::{Header, Kind, Packet};
use crate::{Class, Id, Node, Platform, Runtime};
use arrayvec::ArrayVec;

const UNSENT_HINTS: usize = 32;

pub(super) struct Homes {
    /// Beside the first.
    further: usize,
    nodes: usize,
    hints: Table,
    unsent: ArrayVec<(Id, Node), UNSENT_HINTS>,
}

impl Homes {
    pub fn new(count: u8, nodes: usize, slots: usize) -> Self {
        let further = usize::from(count).min(nodes) - 1;
        Self {
            further,
            nodes,
            hints: Table::new(further * slots, super::WAYS),
            unsent: ArrayVec::new(),
        }
    }

    /// By the bits in which addresses differ.
    pub fn nearest(&mut self, id: Id, asker: Node) -> Node {
        let all = [id.home()].into_iter().chain(self.of(id));
        match all.min_by_key(|home| (home ^ asker).count_ones()) {
            Some(home) if home != asker => home,
            _ => self.hint(id).unwrap_or(id.home()),
        }
    }

    pub fn hint(&mut self, id: Id) -> Option<Node> {
        (self.further > 0).then(|| Some(self.hints.get(id)?.node))?
    }

    fn hear(&mut self, id: Id, node: Node) {
        self.hints.put(Sighting {
            id,
            node,
            ..Sighting::default()
        });
    }

    /// Those that stand in for a dead first home, in order: the further homes, and then any node.
    pub fn heirs(&self, id: Id) -> impl Iterator<Item = Node> + use<> {
        let first = usize::from(id.home()) + 1 + id.hashed_below(self.nodes as u32 - 1);
        let nodes = self.nodes;
        (self.of(id)).chain((first..first + nodes).map(move |node| (node % nodes) as Node))
    }

    /// They lie evenly around the other nodes, so they all differ.
    fn of(&self, id: Id) -> impl Iterator<Item = Node> + use<> {
        let (further, others) = (self.further, self.nodes - 1);
        (0..further).map(move |rank| {
            let offset = (id.hashed_below(others as u32) + rank * (others / further)) % others;
            ((usize::from(id.home()) + 1 + offset) % (others + 1)) as Node
        })
    }
}

impl<P: Platform> Runtime<P> {
    pub(crate) fn tell_further_homes(&mut self, id: Id) {
        let Some(homes) = &mut self.locator.homes else {
            return;
        };
        for home in homes.of(id) {
            match home == self.node {
                true => homes.hear(id, home),
                false => _ = homes.unsent.try_push((id, home)),
            }
        }
    }

    pub(crate) fn send_hint(&mut self) -> bool {
        let homes =
            (self.locator.homes.as_mut()).filter(|_| self.platform.can_send(Class::Request));
        let Some((id, home)) = homes.and_then(|homes| homes.unsent.pop_at(0)) else {
            return false;
        };
        let header = Header::new(Kind::Hint, self.collector.epoch, 0);
        self.send(Class::Request, home, &Packet::new([header.word(), id.0]));
        true
    }

    pub(crate) fn receive_hint(&mut self, source: Node, id: Id) {
        self.locator
            .homes
            .iter_mut()
            .for_each(|homes| homes.hear(id, source));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::collections::BTreeSet;

    #[test]
    fn an_objects_homes_are_as_many_as_asked_for_and_all_differ() {
        for (count, nodes) in (1..=8).flat_map(|count| (1..20).map(move |nodes| (count, nodes))) {
            for id in (0..40).map(|entry| Id::first((entry % nodes) as Node, entry)) {
                let all: BTreeSet<_> = Homes::new(count, nodes, 1)
                    .of(id)
                    .chain([id.home()])
                    .collect();
                assert_eq!(all.len(), nodes.min(count.into()));
                assert!(all.iter().all(|&home| usize::from(home) < nodes));
            }
        }
    }
}
