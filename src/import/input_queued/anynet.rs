//! The file of an `anynet`. A line names a router or a node, and then what that is linked to:
//! `router 0 node 0 router 1 10`. A further number is the latency from the first to that one.

use crate::import::Assignments;
use crate::import::parameters::Parameters;
use ocube_config::{Diagnostic, Place, Result, quoted, text_file};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const MAX_FILE: u64 = 4 << 20;
const MAX_LATENCY: u32 = 1024;

#[derive(Clone, Copy)]
enum End {
    Router(u32),
    Node(u32),
}

#[derive(Default)]
pub struct Listing {
    /// The router of each node.
    pub homes: BTreeMap<u32, u32>,
    /// From one router to another. Every link is here in both directions.
    latencies: BTreeMap<[u32; 2], u32>,
    has_slow_terminal: bool,
}

impl Listing {
    pub fn read(booksim: &mut Parameters, configuration: &Path) -> Result<Self> {
        let text = text_file::read(&find(booksim, configuration)?, "BookSim", MAX_FILE)?;
        let mut listing = Self::default();
        for line in pieces(&text, |letter| letter == '\n') {
            let end = line.text().find("//").unwrap_or(usize::MAX);
            let words: Vec<_> = pieces(&line.part(0..end), char::is_whitespace).collect();
            if !words.is_empty() {
                listing.add_line(&words)?;
            }
        }
        let missing = (0..).find(|node| !listing.homes.contains_key(node));
        if let Some(node) = missing.filter(|&it| it == 0 || (it as usize) < listing.homes.len()) {
            let title = format!("{} has no node {node}", text.file_name());
            return Err(
                Diagnostic::bad_input(title).help("nodes are numbered from 0, without gaps")
            );
        }
        if let Some([one, other]) = listing.unconnected() {
            let file = text.file_name();
            let title = format!("{file} has no path from router {one} to router {other}");
            return Err(Diagnostic::bad_input(title));
        }
        if listing.has_slow_terminal {
            booksim.differs("network_file", "a link to a node takes one cycle");
        }
        Ok(listing)
    }

    fn add_line(&mut self, words: &[Place]) -> Result<()> {
        let (head, mut rest) = (end(words)?, &words[2..]);
        while !rest.is_empty() {
            let (other, place) = (end(rest)?, &rest[1]);
            let given = (rest.get(2)).filter(|it| !it.text().starts_with(char::is_alphabetic));
            let latency = given.map_or(Ok(1), latency)?;
            match (head, other) {
                (End::Node(_), End::Node(_)) => {
                    return Err(refusal(place, "a node can be linked only to a router"));
                }
                (End::Router(from), End::Router(to)) if from == to => {
                    return Err(refusal(place, "a router cannot be linked to itself"));
                }
                (End::Router(from), End::Router(to)) => self.link(from, to, latency),
                (End::Router(router), End::Node(node)) | (End::Node(node), End::Router(router)) => {
                    self.has_slow_terminal |= latency > 1;
                    if let Some(home) = self.homes.insert(node, router).filter(|&it| it != router) {
                        return Err(refusal(
                            place,
                            format!("node {node} is already on router {home}"),
                        ));
                    }
                }
            }
            rest = &rest[2 + usize::from(given.is_some())..];
        }
        Ok(())
    }

    /// The way back takes one cycle, unless it is given too.
    pub fn link(&mut self, from: u32, to: u32, latency: u32) {
        self.latencies.insert([from, to], latency);
        self.latencies.entry([to, from]).or_insert(1);
    }

    fn routers(&self) -> BTreeSet<u32> {
        let linked = self.latencies.keys().map(|[from, _]| from);
        linked.chain(self.homes.values()).copied().collect()
    }

    /// Two routers without a path between them.
    fn unconnected(&self) -> Option<[u32; 2]> {
        let mut unreached = self.routers();
        let first = unreached.pop_first()?;
        let mut pending = vec![first];
        while let Some(from) = pending.pop() {
            let onward = self.latencies.range([from, 0]..=[from, u32::MAX]);
            pending.extend(onward.filter_map(|([_, to], _)| unreached.take(to)));
        }
        Some([first, *unreached.first()?])
    }

    /// Gives the one side of the network. The routers keep their order, and close any gaps.
    pub fn translate(&self, machine: &mut Assignments) -> Vec<u32> {
        let nodes = self.homes.len() as u32;
        if self.latencies.is_empty() {
            // A graph needs an edge.
            machine.set("network.topology", "mesh");
            machine.set_list("network.shape", [1, 1]);
            machine.set("network.concentration", nodes);
            return vec![nodes];
        }
        let numbers: BTreeMap<_, u32> = self.routers().into_iter().zip(0..).collect();
        let edge = |(&[from, to], &latency): (&[u32; 2], &u32)| {
            let (ends, back) = ([numbers[&from], numbers[&to]], self.latencies[&[to, from]]);
            let own = (latency.max(back) > 1).then_some(latency);
            (from < to || latency != back).then(|| Vec::from_iter(ends.into_iter().chain(own)))
        };
        let edges: Vec<_> = self.latencies.iter().filter_map(edge).collect();
        machine.set("network.topology", "graph");
        machine.set("network.edges", format!("{edges:?}"));
        machine.set_list(
            "network.terminals",
            self.homes.values().map(|it| numbers[it]),
        );
        vec![nodes]
    }
}

/// BookSim looks only in the working directory.
fn find(booksim: &mut Parameters, configuration: &Path) -> Result<PathBuf> {
    let name = booksim.text("network_file");
    let places = [PathBuf::from(&name), configuration.with_file_name(&name)];
    let found = places.into_iter().find(|it| it.is_file());
    let expected = "a file, in the working directory or beside the configuration";
    found.ok_or_else(|| booksim.refuse("network_file", expected))
}

/// The parts of `place` between separators, but for empty ones.
fn pieces(place: &Place, separates: fn(char) -> bool) -> impl Iterator<Item = Place> {
    let mut start = 0;
    place
        .text()
        .split_inclusive(separates)
        .filter_map(move |piece| {
            let span = start..start + piece.trim_end_matches(separates).len();
            start += piece.len();
            (!span.is_empty()).then(|| place.part(span))
        })
}

/// What the first two of `words` name.
fn end(words: &[Place]) -> Result<End> {
    let kind = match words[0].text().to_lowercase().as_str() {
        "router" => End::Router,
        "node" => End::Node,
        _ => return Err(refusal(&words[0], "expected `router` or `node`")),
    };
    let number =
        (words.get(1)).ok_or_else(|| refusal(&words[0], "expected a number after this"))?;
    let parsed = number.text().parse().map(kind);
    parsed.map_err(|_| refusal(number, "expected a whole number"))
}

fn latency(word: &Place) -> Result<u32> {
    let cycles = (word.text().parse().ok()).filter(|it| (1..=MAX_LATENCY).contains(it));
    cycles.ok_or_else(|| {
        refusal(
            word,
            format!("expected a latency of 1 to {MAX_LATENCY} cycles"),
        )
    })
}

fn refusal(word: &Place, label: impl std::fmt::Display) -> Diagnostic {
    let title = format!(
        "cannot import {} in {}",
        quoted(word.text()),
        word.file_name()
    );
    Diagnostic::bad_input(title).at(word, label.to_string())
}
