//! Finds an object by Sullivan's broadcast: a node that is asked across one dimension asks across
//! each lower one, so every node is asked once. Answers come back the same way.
//!
//! An object can slip past a search, and a node that is relaying too many cuts one short. So
//! finding nothing proves nothing: the letter or the mark rests, and another search follows.

use crate::packet::{Header, Kind, Packet, Verdict};
use crate::{Class, Event, Id, Node, Platform, Runtime};

const RELAYS: usize = 32;

/// The first relays are kept for a node's own searches.
const OWN: usize = 2;

#[derive(Clone, Copy)]
struct Relay {
    id: Id,
    /// Who has yet to be answered, and the header of its request.
    asker: Option<(Node, u32)>,
    found: Option<Node>,
    /// A bit for each dimension across which it has yet to ask.
    unsent: u16,
    awaited: u8,
}

#[derive(Default)]
pub(crate) struct Searches([Option<Relay>; RELAYS]);

impl Searches {
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }
}

/// The node that stands for all which differ from `node` in this dimension and in no higher one.
/// In an incomplete cube the neighbour may be missing though some of those exist.
fn across(node: Node, dimension: u32, nodes: usize) -> Option<Node> {
    let neighbour = node ^ 1 << dimension;
    [neighbour, neighbour >> dimension << dimension]
        .into_iter()
        .find(|&it| usize::from(it) < nodes)
}

fn dimensions_below(bound: u32, node: Node, nodes: usize) -> u16 {
    let existing = (0..bound).filter(|&dimension| across(node, dimension, nodes).is_some());
    existing.fold(0, |bits, dimension| bits | 1 << dimension)
}

impl<P: Platform> Runtime<P> {
    /// Begins a search, unless there is one or no room for one. The caller must ask again later.
    pub(crate) fn seek(&mut self, id: Id) {
        assert!(P::HAS_POLICIES, "with homes, no object is lost");
        if self.answers_for(id) {
            return self.locator.remember(id, self.node);
        }
        let own = &self.searches.0[..OWN];
        if !own.iter().flatten().any(|relay| relay.id == id)
            && let Some(place) = own.iter().position(Option::is_none)
        {
            self.platform.note(Event::Searching(id));
            self.open_relay(place, id, None, Node::BITS);
        }
    }

    /// Gives the verdict, if that need not wait for other nodes.
    pub(crate) fn receive_search(
        &mut self,
        source: Node,
        header: Header,
        id: Id,
    ) -> Option<Verdict> {
        let bound = u32::from(header.references >> 8);
        if self.answers_for(id) {
            return Some(Verdict::Try(self.node));
        }
        let free = (OWN..RELAYS).find(|&place| self.searches.0[place].is_none());
        let asker = Some((source, header.word()));
        let is_relayed = free.is_some_and(|place| self.open_relay(place, id, asker, bound));
        (!is_relayed).then_some(Verdict::Elsewhere)
    }

    pub(crate) fn settle_search(&mut self, header: Header, verdict: Verdict) {
        let place = usize::from(header.references as u8);
        let relay = self.searches.0[place]
            .as_mut()
            .expect("an answer has its relay");
        relay.awaited -= 1;
        if let Verdict::Try(node) = verdict {
            (relay.found, relay.unsent) = (Some(node), 0);
            if place < OWN {
                let id = relay.id;
                self.locator.remember(id, node);
                self.notices.redirect_lost(id, node);
                self.wake_letters();
            }
        }
        self.close_relay(place);
    }

    pub(crate) fn send_search(&mut self) -> bool {
        let [can_ask, can_answer] =
            [Class::Request, Class::Answer].map(|it| self.platform.can_send(it));
        for (place, relay) in self.searches.0.iter_mut().enumerate().rev() {
            let Some(relay) = relay else { continue };
            let is_decided = relay.found.is_some() || (relay.unsent, relay.awaited) == (0, 0);
            if let Some((asker, header)) = relay.asker.take_if(|_| is_decided && can_answer) {
                let verdict = relay.found.map_or(Verdict::Elsewhere, Verdict::Try);
                self.send(Class::Answer, asker, &Packet::new([header, verdict.word()]));
                self.close_relay(place);
                return true;
            } else if let Some(dimension) = relay.unsent.checked_ilog2().filter(|_| can_ask) {
                (relay.unsent, relay.awaited) = (relay.unsent ^ 1 << dimension, relay.awaited + 1);
                let header = Header {
                    references: (dimension << 8) as u16 | place as u16,
                    ..Header::new(Kind::Search, self.collector.epoch, 0)
                };
                let packet = Packet::new([header.word(), relay.id.0]);
                let node = across(self.node, dimension, self.nodes).expect("it was there before");
                self.send(Class::Request, node, &packet);
                return true;
            }
        }
        false
    }

    /// Tells whether there is anyone to ask.
    fn open_relay(&mut self, place: usize, id: Id, asker: Option<(Node, u32)>, bound: u32) -> bool {
        let unsent = dimensions_below(bound, self.node, self.nodes);
        self.searches.0[place] = (unsent != 0).then_some(Relay {
            id,
            asker,
            found: None,
            unsent,
            awaited: 0,
        });
        unsent != 0
    }

    fn close_relay(&mut self, place: usize) {
        self.searches.0[place].take_if(|it| (it.asker, it.unsent, it.awaited) == (None, 0, 0));
    }

    /// Both ends of a move do. The old one names itself, since the new one may refuse the object
    /// again and again, and a mark that is always sent there would never arrive.
    fn answers_for(&mut self, id: Id) -> bool {
        self.find(id).is_some() || self.find_stored(id).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec;

    #[test]
    fn a_search_reaches_every_node_once_and_in_a_whole_cube_by_its_links() {
        for (nodes, origin) in
            (1..=70).flat_map(|nodes| (0..nodes).map(move |it| (nodes, it as Node)))
        {
            let (mut visits, mut open) = (vec![0; nodes], vec![(origin, Node::BITS)]);
            while let Some((node, bound)) = open.pop() {
                visits[usize::from(node)] += 1;
                let dimensions = dimensions_below(bound, node, nodes);
                for dimension in (0..Node::BITS).filter(|it| dimensions >> it & 1 == 1) {
                    let next = across(node, dimension, nodes).unwrap();
                    assert!(!nodes.is_power_of_two() || (next ^ node).count_ones() == 1);
                    open.push((next, dimension));
                }
            }
            assert_eq!(visits, vec![1; nodes], "from {origin}");
        }
    }
}
