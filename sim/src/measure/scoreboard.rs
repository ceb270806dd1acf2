//! Knows every message in the network, and checks each word that comes out against it.

use crate::Message;
use crate::{Beat, Crossing, Delivery};
use ocube_hw::Machine;
use ocube_hw::packet::TAG_BITS;
use rustc_hash::FxHashMap;
use std::hint::black_box;
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

/// A machine that gives fewer words than this in a cycle fits the cache.
const WORTH_FETCHING: usize = 8;

/// What a beat has completed.
pub(crate) struct Arrival {
    pub created: u64,
    /// The cycle of its first word.
    pub began: u64,
    pub words: u32,
    /// Present with the message's final packet.
    pub whole: Option<(Delivery, Verdict)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Verdict {
    pub corrupt: bool,
    pub overtaken: bool,
    /// A packet came before an earlier one with the same number, so that no receiver could place
    /// it.
    pub misnumbered: bool,
    /// A packet was dropped or came to a dead node; and that was inside a dead router.
    pub discarded: bool,
    pub lost: bool,
}

struct InFlight {
    message: Message,
    tag: u16,
    offered: u64,
    /// The first packet that has not arrived, and the later ones that have.
    missing: u32,
    early: Vec<u32>,
    verdict: Verdict,
}

impl InFlight {
    /// Its packets that have not arrived, and that a header would give this number.
    #[inline]
    fn outstanding(
        &self,
        number: u32,
        number_mask: u32,
        packet_words: u32,
    ) -> impl Iterator<Item = u32> + Clone {
        let packets = self.missing..self.message.words.div_ceil(packet_words);
        packets.filter(move |packet| packet & number_mask == number && !self.early.contains(packet))
    }
}

#[derive(Default)]
struct Source {
    /// Oldest first. They are usually so few that a search beats a table.
    in_flight: Vec<InFlight>,
    next_tag: u16,
    /// Until the tags have gone all the way round, the next is sure to be free.
    has_wrapped: bool,
}

impl Source {
    fn is_in_use(&self, tag: u16) -> bool {
        self.in_flight.iter().any(|entry| entry.tag == tag)
    }

    /// A node that chooses its own tags may use one twice, and then the older message is meant.
    fn place_of(&self, tag: u16, destination: u32) -> Option<usize> {
        (self.in_flight.iter())
            .position(|it| it.tag == tag && it.message.destination == destination)
    }
}

/// A packet that a node is receiving. It fills one cache line, and is all that most words need.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Incoming {
    id: u64,
    source: u32,
    user: u32,
    began: u64,
    content: u64,
    packet: u32,
    /// Indices into the message: the next word, and the ends of the packet and the message.
    next_word: u32,
    end: u32,
    words: u32,
    intact: bool,
    misnumbered: bool,
}

impl Incoming {
    /// Tells whether `beat` ends the packet.
    #[inline]
    fn take(&mut self, beat: Beat, contents: &Contents) -> bool {
        let data = payload(contents, self.id, self.next_word);
        self.next_word += 1;
        let expected = (self.source, self.user, data, self.next_word == self.words);
        self.intact &= (beat.source, beat.user, beat.data, beat.last) == expected;
        self.content = xxh3_64_with_seed(&beat.data.to_le_bytes(), self.content);
        self.next_word == self.end
    }
}

/// The words of those messages that mean something, by id.
type Contents = FxHashMap<u64, Vec<u32>>;

#[inline]
fn payload(contents: &Contents, id: u64, index: u32) -> u32 {
    match contents.get(&id) {
        Some(words) => words.get(index as usize).copied().unwrap_or_default(),
        None => xxh3_64_with_seed(&index.to_le_bytes(), id) as u32,
    }
}

/// For one message class.
pub(crate) struct Scoreboard {
    is_reply: bool,
    packet_words: u32,
    number_mask: u32,
    sources: Vec<Source>,
    /// One for each node. A router that interleaves words can have more.
    incoming: Vec<Option<Incoming>>,
    interleaves: bool,
    /// The bits of `tuser` that tell two interleaved messages of one source apart.
    mixed_tags: u32,
    /// Those others, by node, source and such a tag.
    interleaved: FxHashMap<(u32, u32, u32), Incoming>,
    contents: Contents,
    /// The sources of packets that begin or end in this cycle.
    boundaries: Vec<u32>,
    digest: Xxh3,
}

impl Scoreboard {
    pub fn new(machine: &Machine, class: u32) -> Self {
        let (network, contract) = (machine.network(), machine.plan().contract());
        let is_whole = machine.longest_whole_message().is_some();
        Self {
            is_reply: class == 1,
            packet_words: (contract.packet_words.filter(|_| !is_whole)).unwrap_or(u32::MAX),
            number_mask: (1 << machine.number_bits()) - 1,
            sources: (0..network.nodes).map(|_| Source::default()).collect(),
            incoming: vec![None; network.nodes as usize],
            interleaved: FxHashMap::default(),
            interleaves: contract.interleaves && !is_whole,
            mixed_tags: if contract.mixes_messages { u32::MAX } else { 0 },
            contents: FxHashMap::default(),
            boundaries: Vec::new(),
            digest: Xxh3::new(),
        }
    }

    pub fn digest(&self) -> u64 {
        self.digest.digest()
    }

    /// The real words of a message, to be filled in before they can arrive.
    pub fn contents(&mut self, id: u64) -> &mut Vec<u32> {
        self.contents.entry(id).or_default()
    }

    /// Word `index` of a message. Made-up words all differ, so that a misplaced one shows.
    #[inline]
    pub fn payload(&self, id: u64, index: u32) -> u32 {
        payload(&self.contents, id, index)
    }

    /// Records a message that is about to be offered, and returns its tag, unless all its source's
    /// tags are in use.
    pub fn enter(&mut self, message: Message, cycle: u64) -> Option<u32> {
        let source = &mut self.sources[message.source as usize];
        if source.in_flight.len() == 1 << TAG_BITS {
            return None;
        }
        let mut tag = source.next_tag;
        while source.has_wrapped && source.is_in_use(tag) {
            tag = tag.wrapping_add(1);
        }
        source.next_tag = tag.wrapping_add(1);
        source.has_wrapped |= source.next_tag == 0;
        self.enter_tagged(message, tag, cycle);
        Some(tag.into())
    }

    /// Records a message that a node has begun to send under a tag of its own.
    pub fn enter_tagged(&mut self, message: Message, tag: u16, cycle: u64) {
        self.sources[message.source as usize]
            .in_flight
            .push(InFlight {
                message,
                tag,
                offered: cycle,
                missing: 0,
                early: Vec::new(),
                verdict: Verdict::default(),
            });
    }

    /// If the latest message from `source` is `id`: its tag, and the cycle in which it was offered.
    pub fn find(&self, source: u32, id: u64) -> Option<(u32, u64)> {
        let latest = self.sources[source as usize].in_flight.last();
        let entry = latest.filter(|entry| entry.message.id == id)?;
        Some((entry.tag.into(), entry.offered))
    }

    /// The engine has emptied the cache since the last cycle. This reads what `beats` will need in
    /// short loops, where the misses overlap.
    pub fn fetch(&mut self, beats: impl ExactSizeIterator<Item = Beat>) {
        if beats.len() < WORTH_FETCHING {
            return;
        }
        self.boundaries.resize(beats.len(), 0);
        let mut found = 0;
        for beat in beats {
            let incoming = self.incoming[beat.node as usize].as_ref();
            self.boundaries[found] = beat.source;
            found += usize::from(incoming.map_or(0, |it| it.end - it.next_word) <= 1);
        }
        let sources = self.boundaries[..found].iter();
        for source in sources.filter_map(|&source| self.sources.get(source as usize)) {
            let ends = [source.in_flight.first(), source.in_flight.last()];
            black_box(ends.map(|entry| entry.map(|it| (it.tag, it.early.len()))));
        }
    }

    /// Checks one beat. The error describes a word that belongs to no packet in flight.
    #[inline]
    pub fn receive(&mut self, beat: Beat, cycle: u64) -> Result<Option<Arrival>, String> {
        let own = &mut self.incoming[beat.node as usize];
        match own {
            Some(incoming)
                if !self.interleaves
                    || (incoming.source == beat.source
                        && (incoming.user ^ beat.user) & self.mixed_tags == 0) =>
            {
                let ended = own.take_if(|incoming| incoming.take(beat, &self.contents));
                Ok(ended.map(|incoming| self.complete(beat.node, &incoming, cycle)))
            }
            _ => self.receive_other(beat, cycle),
        }
    }

    /// The beat begins a packet, or goes on with one that is interleaved.
    fn receive_other(&mut self, beat: Beat, cycle: u64) -> Result<Option<Arrival>, String> {
        let Beat {
            node, source, user, ..
        } = beat;
        let key = (node, source, user & self.mixed_tags);
        if let Some(incoming) = self.interleaved.get_mut(&key) {
            let has_ended = incoming.take(beat, &self.contents);
            let ended = has_ended.then(|| self.interleaved.remove(&key));
            return Ok(ended
                .flatten()
                .map(|incoming| self.complete(beat.node, &incoming, cycle)));
        }
        let mut incoming = self.identify(beat, cycle).ok_or_else(|| {
            format!(
                "in cycle {cycle}, node {node} received a packet that was not on its way there \
                 (tid {source}, tuser {user:#x})"
            )
        })?;
        if incoming.take(beat, &self.contents) {
            return Ok(Some(self.complete(beat.node, &incoming, cycle)));
        }
        match &mut self.incoming[node as usize] {
            own @ None => *own = Some(incoming),
            Some(_) => _ = self.interleaved.insert(key, incoming),
        }
        Ok(None)
    }

    /// Finds the packet that a beat begins.
    fn identify(&self, beat: Beat, cycle: u64) -> Option<Incoming> {
        let source = self.sources.get(beat.source as usize)?;
        let entry = &source.in_flight[source.place_of(beat.user as u16, beat.node)?];
        let message = entry.message;
        let mut candidates =
            entry.outstanding(beat.user >> TAG_BITS, self.number_mask, self.packet_words);
        // A receiver must take it for the oldest. The payload tells whether that would be right.
        let oldest = candidates.clone().next()?;
        let packet = candidates
            .find(|packet| self.payload(message.id, packet * self.packet_words) == beat.data)
            .unwrap_or(oldest);
        let next_word = packet * self.packet_words;
        Some(Incoming {
            id: message.id,
            source: beat.source,
            user: beat.user,
            began: cycle,
            content: 0,
            packet,
            next_word,
            end: (message.words).min(next_word.saturating_add(self.packet_words)),
            words: message.words,
            intact: true,
            misnumbered: self.number_mask != 0 && packet != oldest,
        })
    }

    /// Accounts for a packet that a dead link has dropped, and gives its message if no other is left.
    pub fn discard(&mut self, packet: &Crossing, is_lost: bool) -> Option<(Delivery, Verdict)> {
        let sender = self.sources.get_mut(packet.source as usize)?;
        let place = sender.place_of(packet.tag? as u16, packet.destination)?;
        let entry = &mut sender.in_flight[place];
        let number = entry
            .outstanding(packet.number, self.number_mask, self.packet_words)
            .next()?;
        entry.verdict.discarded = true;
        entry.verdict.lost |= is_lost;
        self.settle(packet.source, place, number, packet.end)
    }

    /// Notes that a packet is accounted for, and gives its message if no other is left.
    #[inline]
    fn settle(
        &mut self,
        source: u32,
        place: usize,
        packet: u32,
        cycle: u64,
    ) -> Option<(Delivery, Verdict)> {
        let in_flight = &mut self.sources[source as usize].in_flight;
        let entry = &mut in_flight[place];
        if packet != entry.missing {
            entry.early.push(packet);
        } else {
            entry.missing += 1;
            while let Some(place) = entry.early.iter().position(|&early| early == entry.missing) {
                entry.early.swap_remove(place);
                entry.missing += 1;
            }
        }
        if entry.missing < entry.message.words.div_ceil(self.packet_words) {
            return None;
        }
        let InFlight {
            message,
            offered,
            verdict,
            ..
        } = in_flight.remove(place);
        self.contents.remove(&message.id);
        let delivery = Delivery {
            id: message.id,
            is_reply: self.is_reply,
            source,
            destination: message.destination,
            created: message.created,
            offered,
            arrived: cycle,
        };
        Some((delivery, verdict))
    }

    fn complete(&mut self, node: u32, incoming: &Incoming, cycle: u64) -> Arrival {
        let sender = &mut self.sources[incoming.source as usize];
        let place = (sender.place_of(incoming.user as u16, node)).expect("it was identified");
        let (earlier, [entry, ..]) = sender.in_flight.split_at_mut(place) else {
            unreachable!("it has a place");
        };
        let Message {
            source,
            destination,
            created,
            ..
        } = entry.message;
        let facts = [
            cycle,
            destination.into(),
            source.into(),
            incoming.user.into(),
            incoming.content,
        ];
        self.digest
            .update(facts.map(u64::to_le_bytes).as_flattened());

        for other in earlier {
            other.verdict.overtaken |= other.message.destination == destination;
        }
        entry.verdict.corrupt |= !incoming.intact || incoming.misnumbered;
        entry.verdict.misnumbered |= incoming.misnumbered;
        entry.verdict.overtaken |= entry.early.iter().any(|&early| early > incoming.packet);
        Arrival {
            created,
            began: incoming.began,
            words: incoming.next_word - incoming.packet * self.packet_words,
            whole: self.settle(source, place, incoming.packet, cycle),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_whose_tags_are_all_in_use_waits_for_an_arrival() {
        let mut scoreboard = Scoreboard::new(&ocube_hw::Network::default().build().unwrap(), 0);
        let message = |id| Message {
            id,
            source: 0,
            destination: 1,
            words: 1,
            created: 0,
        };
        assert!((0..1 << TAG_BITS).all(|id| scoreboard.enter(message(id), 0) == Some(id as u32)));
        assert_eq!(scoreboard.enter(message(70_000), 0), None);
        let beat = Beat {
            node: 1,
            source: 0,
            user: 5,
            data: scoreboard.payload(5, 0),
            last: true,
        };
        assert!(scoreboard.receive(beat, 1).unwrap().is_some());
        assert_eq!(scoreboard.enter(message(70_000), 2), Some(5));
    }
}
