//! A table as a routing relation: of the rows that match a packet, the most specific decide.

use super::entry::Entry;
use super::routers::Routers;
use crate::routing::ones;
use crate::{Channel, Channels, RoutingRelation};
use ocube_config::text::Grouped;
use ocube_config::{Diagnostic, Result};
use std::fmt;

/// Pairs of a router and a destination: those of the network, and those of all rows together.
const MAX_PAIRS: u64 = 1 << 26;
const MAX_ROWS_OF_A_PAIR: u32 = 1024;

pub struct Routes {
    pub routers: Routers,
    pub entries: Vec<Entry>,
    /// The entries of each pair of a router and a destination, and where each pair's start.
    by_pair: Vec<u32>,
    starts: Vec<u32>,
    pub needed_channels: u32,
    pub escape_channels: u32,
    pub offers_a_choice: bool,
}

/// The packets to which a row applies, with its inputs as they are at one router.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub entry: &'a Entry,
    links: u128,
    channels: u16,
    is_local: bool,
}

impl<'a> Scope<'a> {
    fn new(entry: &'a Entry, router: u32, routers: &Routers) -> Self {
        let input = &entry.input;
        let links = input.links(&routers.behind[router as usize]);
        // A packet has no channel at its source, so `local` holds whichever one the row names.
        let is_local = match input.given_ways().next() {
            None => input.channels.is_none(),
            Some(_) => (input.given_ways()).all(|it| it.is_local || it.neighbours.contains(router)),
        };
        let channels = match links {
            0 => 0,
            _ => input.channels.unwrap_or(u16::MAX),
        };
        Self {
            entry,
            links,
            channels,
            is_local,
        }
    }

    fn admits(&self, input: Option<Channel>) -> bool {
        input.map_or(self.is_local, |it| {
            self.links >> it.link & 1 == 1 && self.channels >> it.virtual_channel & 1 == 1
        })
    }

    /// Less than that of any other scope that includes this one.
    pub fn size(&self) -> [u32; 5] {
        [
            self.entry.routers.count,
            self.entry.destinations.count,
            self.links.count_ones(),
            self.channels.count_ones(),
            self.is_local.into(),
        ]
    }

    pub fn includes(&self, other: &Self) -> bool {
        other.links & !self.links == 0
            && other.channels & !self.channels == 0
            && (self.is_local || !other.is_local)
            && self.entry.routers.includes(&other.entry.routers)
            && self.entry.destinations.includes(&other.entry.destinations)
    }

    pub fn equals(&self, other: &Self) -> bool {
        self.size() == other.size() && self.includes(other)
    }
}

impl Routes {
    pub fn new(routers: Routers, entries: Vec<Entry>) -> Result<Self> {
        let nodes = routers.graph.nodes();
        let pairs = u64::from(routers.count()) * u64::from(nodes);
        let covered = |it: &Entry| u64::from(it.routers.count) * u64::from(it.destinations.count);
        if pairs.max(entries.iter().map(covered).sum()) > MAX_PAIRS {
            return Err(Diagnostic::bad_input(format!(
                "{} is too large: its rows stand for over {} pairs of a router and a destination",
                entries[0].place.file_name(),
                Grouped(MAX_PAIRS)
            )));
        }
        let mut starts = vec![0; pairs as usize + 1];
        for entry in &entries {
            for pair in pairs_of(entry, nodes) {
                starts[pair] += 1;
                if starts[pair] > MAX_ROWS_OF_A_PAIR {
                    let title = format!(
                        "at most {MAX_ROWS_OF_A_PAIR} rows may apply to one router and destination"
                    );
                    return Err(Diagnostic::bad_input(title).at(&entry.place, "this is one more"));
                }
            }
        }
        // Each is now a count. It becomes its pair's end, and falls to the start as that is filled.
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut by_pair = vec![0; total as usize];
        for (index, entry) in entries.iter().enumerate().rev() {
            for pair in pairs_of(entry, nodes) {
                starts[pair] -= 1;
                by_pair[starts[pair] as usize] = index as u32;
            }
        }
        Ok(Self {
            needed_channels: entries.iter().map(Entry::channels_named).fold(1, u32::max),
            escape_channels: 0,
            offers_a_choice: true,
            routers,
            entries,
            by_pair,
            starts,
        })
    }

    /// The rows for this router and destination, whichever way they ask a packet to have come.
    pub fn entries_of(&self, router: u32, destination: u32) -> impl Iterator<Item = &Entry> {
        let pair = (router * self.routers.graph.nodes() + destination) as usize;
        let indices = &self.by_pair[self.starts[pair] as usize..self.starts[pair + 1] as usize];
        indices.iter().map(|&index| &self.entries[index as usize])
    }

    /// A packet starts at the switch that its node is attached to, as it does at any other router.
    pub fn matching(
        &self,
        router: u32,
        destination: u32,
        input: Option<Channel>,
    ) -> impl Iterator<Item = Scope<'_>> {
        let input = input.filter(|it| !self.routers.comes_from_leaf(router, it.link));
        self.entries_of(router, destination)
            .map(move |entry| Scope::new(entry, router, &self.routers))
            .filter(move |scope| scope.admits(input))
    }
}

fn pairs_of(entry: &Entry, nodes: u32) -> impl Iterator<Item = usize> {
    entry.routers.iter().flat_map(move |router| {
        let destinations = entry.destinations.iter().take_while(move |&it| it < nodes);
        destinations.map(move |destination| (router * nodes + destination) as usize)
    })
}

impl RoutingRelation for Routes {
    fn route(&self, router: u32, destination: u32, input: Option<Channel>, allowed: &mut Channels) {
        if self.routers.is_leaf(router) {
            return allowed.allow_link(0);
        }
        let matching = || self.matching(router, destination, input);
        let Some(narrowest) = matching().min_by_key(Scope::size) else {
            return;
        };
        for scope in matching().filter(|it| it.equals(&narrowest)) {
            let output = &scope.entry.output;
            let links = output.links(&self.routers.ahead[router as usize]);
            match output.channels {
                None => ones(links).for_each(|link| allowed.allow_link(link)),
                Some(_) => (output.channels_of(links, self.needed_channels))
                    .for_each(|channel| allowed.allow(channel)),
            }
        }
    }

    fn virtual_channels(&self) -> u32 {
        self.needed_channels
    }

    fn escape_channels(&self) -> u32 {
        self.escape_channels
    }

    fn shares_spare_channels(&self) -> bool {
        true
    }

    fn offers_a_choice(&self) -> bool {
        self.offers_a_choice
    }
}

impl fmt::Debug for Routes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a table of {} rows", self.entries.len())
    }
}
