//! A scoreboard for messages whose length is unknown until `tlast`, and whose tags may repeat.
//!
//! A packet has been sent whole before it has arrived whole. So each that arrives is matched, by a
//! hash of its words, to the oldest on its way that is like it.

use super::scoreboard::{Arrival, Verdict};
use crate::{Beat, Delivery, Message};
use ocube_hw::Machine;
use ocube_hw::packet::TAG_BITS;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

/// What both ends can see of a packet.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Packet {
    destination: u32,
    /// Its number above its tag.
    user: u32,
    content: u64,
    words: u32,
    is_last: bool,
}

impl Packet {
    /// Tells whether the word ends it.
    #[inline]
    fn add(&mut self, word: u32, is_last: bool, packet_words: u32) -> bool {
        self.content = xxh3_64_with_seed(&word.to_le_bytes(), self.content);
        self.words += 1;
        self.is_last = is_last;
        is_last || self.words == packet_words
    }
}

struct InFlight {
    /// Its words are those that have been sent so far.
    message: Message,
    tag: u32,
    /// Those that have been sent and have not arrived, and one more until it has ended.
    packets: u32,
    verdict: Verdict,
}

/// Both lists are oldest first, and so short that a search beats a table.
#[derive(Default)]
struct Source {
    messages: VecDeque<InFlight>,
    /// Each with the id of its message.
    packets: VecDeque<(Packet, u64)>,
    outgoing: Packet,
}

#[derive(Clone, Copy)]
struct Incoming {
    source: u32,
    began: u64,
    packet: Packet,
    is_intact: bool,
}

/// What the network has done that a receiver must allow for. Each is the first node that met it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Disorder {
    /// Words from another source came in the middle of a message.
    pub interleaved: Option<u32>,
    /// A packet came before an earlier one of its message.
    pub packets: Option<u32>,
    /// A packet came before one of an earlier message between the same nodes.
    pub messages: Option<u32>,
}

/// For one message class.
pub(crate) struct Matcher {
    is_reply: bool,
    packet_words: u32,
    number_mask: u32,
    sources: Vec<Source>,
    /// For each node, the packet that gave it its latest word. Others wait in `interrupted`.
    incoming: Vec<Option<Incoming>>,
    interrupted: FxHashMap<(u32, u32), Incoming>,
    /// For each node, the source of its latest word, unless that ended a message.
    hearing: Vec<Option<u32>>,
    pub disorder: Disorder,
    /// The messages that have begun and have not arrived.
    pub in_flight: u64,
    digest: Xxh3,
}

impl Matcher {
    pub fn new(machine: &Machine, class: u32) -> Self {
        let nodes = machine.network().nodes as usize;
        Self {
            is_reply: class == 1,
            packet_words: machine.plan().contract().packet_words.unwrap_or(u32::MAX),
            number_mask: (1 << machine.number_bits()) - 1,
            sources: (0..nodes).map(|_| Source::default()).collect(),
            incoming: vec![None; nodes],
            interrupted: FxHashMap::default(),
            hearing: vec![None; nodes],
            disorder: Disorder::default(),
            in_flight: 0,
            digest: Xxh3::new(),
        }
    }

    pub fn digest(&self) -> u64 {
        self.digest.digest()
    }

    /// Records a message, of no words yet, that is offered in the cycle of its creation.
    pub fn begin(&mut self, message: Message, tag: u32) {
        self.in_flight += 1;
        self.sources[message.source as usize]
            .messages
            .push_back(InFlight {
                message,
                tag,
                packets: 1,
                verdict: Verdict::default(),
            });
    }

    /// Adds a word to the latest message from `source`, and gives that message if the word ends it.
    #[inline]
    pub fn send(&mut self, source: u32, word: u32, is_last: bool) -> Option<Message> {
        let source = &mut self.sources[source as usize];
        if !source.outgoing.add(word, is_last, self.packet_words) {
            return None;
        }
        let entry = source.messages.back_mut().expect("it has begun");
        let number = (entry.message.words / self.packet_words) & self.number_mask;
        let packet = Packet {
            destination: entry.message.destination,
            user: number << TAG_BITS | entry.tag,
            ..std::mem::take(&mut source.outgoing)
        };
        source.packets.push_back((packet, entry.message.id));
        entry.message.words = entry.message.words.saturating_add(packet.words);
        entry.packets += u32::from(!is_last);
        is_last.then_some(entry.message)
    }

    /// If the latest message from `source` is `id`: its tag, and the cycle in which it was offered.
    pub fn find(&self, source: u32, id: u64) -> Option<(u32, u64)> {
        let latest = self.sources[source as usize].messages.back();
        let entry = latest.filter(|entry| entry.message.id == id)?;
        Some((entry.tag, entry.message.created))
    }

    /// Checks one word. The error describes a packet that is like none on its way.
    #[inline]
    pub fn receive(&mut self, beat: Beat, cycle: u64) -> Result<Option<Arrival>, String> {
        let Beat { node, source, .. } = beat;
        let heard = std::mem::replace(
            &mut self.hearing[node as usize],
            (!beat.last).then_some(source),
        );
        if heard.is_some_and(|other| other != source) {
            self.disorder.interleaved.get_or_insert(node);
        }
        let own = &mut self.incoming[node as usize];
        if let Some(other) = own.take_if(|it| it.source != source) {
            self.interrupted.insert((node, other.source), other);
        }
        if own.is_none() && !self.interrupted.is_empty() {
            *own = self.interrupted.remove(&(node, source));
        }
        let incoming = own.get_or_insert(Incoming {
            source,
            began: cycle,
            packet: Packet {
                destination: node,
                user: beat.user,
                ..Packet::default()
            },
            is_intact: true,
        });
        incoming.is_intact &= incoming.packet.user == beat.user;
        let ended = own.take_if(|it| it.packet.add(beat.data, beat.last, self.packet_words));
        let stray = || {
            format!(
                "in cycle {cycle}, node {node} received a packet that was not on its way there \
                 (tid {source}, tuser {:#x})",
                beat.user
            )
        };
        ended
            .map(|it| self.complete(it, cycle).ok_or_else(stray))
            .transpose()
    }

    fn complete(&mut self, incoming: Incoming, cycle: u64) -> Option<Arrival> {
        let (packet, node) = (incoming.packet, incoming.packet.destination);
        let Source {
            messages, packets, ..
        } = self.sources.get_mut(incoming.source as usize)?;
        let exact = packets.iter().position(|it| it.0 == packet);
        let is_alike = |(it, _): &(Packet, u64)| (it.destination, it.user) == (node, packet.user);
        let place = exact.or_else(|| packets.iter().position(is_alike))?;
        let (_, id) = packets.remove(place)?;
        let place_of = |messages: &VecDeque<InFlight>, id| {
            messages.binary_search_by_key(&id, |it| it.message.id).ok()
        };

        for &(passed, owner) in packets.range(..place).filter(|it| it.0.destination == node) {
            let place = place_of(messages, owner)?;
            let verdict = &mut messages[place].verdict;
            verdict.overtaken = true;
            verdict.misnumbered |= owner == id && passed.user == packet.user;
            match owner == id {
                true => self.disorder.packets.get_or_insert(node),
                false => self.disorder.messages.get_or_insert(node),
            };
        }
        let facts = [
            cycle,
            node.into(),
            incoming.source.into(),
            packet.user.into(),
            packet.content,
        ];
        self.digest
            .update(facts.map(u64::to_le_bytes).as_flattened());

        let place = place_of(messages, id)?;
        let entry = &mut messages[place];
        entry.verdict.corrupt |=
            exact.is_none() || !incoming.is_intact || entry.verdict.misnumbered;
        entry.packets -= 1;
        let delivery = Delivery {
            id,
            is_reply: self.is_reply,
            source: incoming.source,
            destination: node,
            created: entry.message.created,
            offered: entry.message.created,
            arrived: cycle,
        };
        let whole = (entry.packets == 0).then_some((delivery, entry.verdict));
        if whole.is_some() {
            messages.remove(place);
            self.in_flight -= 1;
        }
        Some(Arrival {
            created: delivery.created,
            began: incoming.began,
            words: packet.words,
            whole,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ocube_hw::{Network, Routing};

    /// Node 0 has sent each of `messages` to node 1, in packets of two words and with no tag.
    fn after(messages: &[&[u32]]) -> Matcher {
        let mut network = Network::default();
        (network.nodes, network.packet_bits, network.routing) = (4, 64, Routing::Adaptive);
        let mut matcher = Matcher::new(&network.build().unwrap(), 0);
        for (id, words) in (0..).zip(messages) {
            let message = Message {
                id,
                source: 0,
                destination: 1,
                words: 0,
                created: id,
            };
            matcher.begin(message, 0);
            for (count, &word) in (1..).zip(*words) {
                matcher.send(0, word, count == words.len());
            }
        }
        matcher
    }

    /// The id and verdict of the message that this packet completes, if it does.
    fn arrive(
        matcher: &mut Matcher,
        number: u32,
        words: &[u32],
        ends: bool,
    ) -> Result<Option<(u64, Verdict)>, String> {
        let mut arrival = None;
        for (count, &data) in (1..).zip(words) {
            let (user, last) = (number << TAG_BITS, ends && count == words.len());
            arrival = matcher.receive(
                Beat {
                    node: 1,
                    source: 0,
                    user,
                    data,
                    last,
                },
                9,
            )?;
        }
        Ok(arrival
            .unwrap()
            .whole
            .map(|(delivery, verdict)| (delivery.id, verdict)))
    }

    #[test]
    fn packets_that_begin_alike_and_overtake_find_their_own_messages() {
        let mut matcher = after(&[&[7, 1, 5], &[7, 2]]);
        let (sound, mut overtaken) = (Verdict::default(), Verdict::default());
        overtaken.overtaken = true;
        assert_eq!(arrive(&mut matcher, 0, &[7, 2], true), Ok(Some((1, sound))));
        assert_eq!(matcher.disorder.packets, None);
        assert_eq!(arrive(&mut matcher, 1, &[5], true), Ok(None));
        assert_eq!(
            arrive(&mut matcher, 0, &[7, 1], false),
            Ok(Some((0, overtaken)))
        );
        let Disorder {
            packets, messages, ..
        } = matcher.disorder;
        assert_eq!(
            (packets, messages, matcher.in_flight),
            (Some(1), Some(1), 0)
        );
    }

    #[test]
    fn a_changed_word_is_corrupt_and_a_duplicate_is_a_stray() {
        let mut matcher = after(&[&[3, 4]]);
        let (_, verdict) = arrive(&mut matcher, 0, &[3, 5], true).unwrap().unwrap();
        assert!(verdict.corrupt);
        let stray = arrive(&mut matcher, 0, &[3, 4], true).unwrap_err();
        assert!(stray.contains("was not on its way"), "{stray}");
    }
}
