//! The host's view of the memory units: which cells are full, why one has failed, and which reads wait.

use super::Operation;
use super::unit::Step;
use crate::figures::Gauge;
use crate::keys::DEFERRED;
use crate::listing::listing;
use ocube_engine::Engine;
use ocube_hw::{Error, Machine};
use ocube_netlist::RamId;
use ocube_sim::{Ending, Outcome};

/// The presence bits of a cell. Those for takers are one more than those for readers.
const FULL: u32 = 1;
const READERS: u32 = 2;

/// A request that a memory unit holds.
#[derive(Clone, Copy)]
pub struct Request {
    pub operation: Operation,
    pub node: u32,
    /// In words.
    pub cell: u32,
    pub continuation: u32,
}

pub struct Inspection {
    nodes: u32,
    step: Gauge,
    waiting: Gauge,
    /// The most reads that have waited at once.
    pub fresh: Gauge,
    mark: Gauge,
    /// The operation, cell and continuation of the request in hand.
    held: [Gauge; 3],
    presence: RamId,
    continuations: RamId,
    links: RamId,
}

impl Inspection {
    pub fn new(machine: &Machine, kind: &str) -> Result<Self, Error> {
        let gauge = |path: &str| Gauge::new(machine, kind, &format!("endpoint.{path}"));
        let held = |name| gauge(&format!("receiver_0.{name}"));
        let ram = |path| machine.ram(kind, &format!("endpoint.unit.{path}"));
        Ok(Self {
            nodes: machine.network().nodes,
            step: gauge("unit.step")?,
            waiting: gauge("unit.waiting")?,
            fresh: gauge("unit.fresh")?,
            mark: gauge("unit.presence.mark")?,
            held: [held("code")?, held("address")?, held("continuation")?],
            presence: ram("presence.bits")?,
            continuations: ram("continuations")?,
            links: ram("links")?,
        })
    }

    pub fn is_full(&self, engine: &dyn Engine, node: u32, cell: u32) -> bool {
        engine.read_ram(self.presence, node, cell) == FULL
    }

    pub fn mark_full(&self, engine: &mut dyn Engine, node: u32, cell: u32) {
        engine.write_ram(self.presence, node, cell, FULL);
    }

    /// The request that a node has received last.
    pub fn in_hand(&self, engine: &dyn Engine, node: u32) -> Request {
        let [code, cell, continuation] = self.held.map(|it| it.of(engine, node));
        Request {
            operation: Operation::of_tag(code),
            node,
            cell,
            continuation,
        }
    }

    /// `describe` gives a noun phrase, such as "a `write` of the cell 5".
    pub fn failure(
        &self,
        engine: &dyn Engine,
        node: u32,
        describe: impl Fn(Request) -> String,
    ) -> Option<Ending> {
        let step = Step::FAULTS
            .into_iter()
            .find(|&it| it as u32 == self.step.of(engine, node))?;
        let (outcome, predicate) = match step {
            Step::Refilled => (Outcome::Fault, "found it full".into()),
            Step::Mixed => (
                Outcome::Fault,
                "would make reads and takes wait for one cell".into(),
            ),
            Step::Overwritten => (
                Outcome::Fault,
                "would lose the reads that wait for it".into(),
            ),
            Step::Damaged => (
                Outcome::Fault,
                "found that a plain store had overwritten its list of waiting reads".into(),
            ),
            _ => {
                let places = self.waiting.of(engine, node);
                let cure = format!("raise `{}`", DEFERRED.path);
                (
                    Outcome::Exhausted,
                    format!(
                        "cannot wait, since {places} reads already wait on node {node}; {cure}"
                    ),
                )
            }
        };
        Some(Ending::new(
            outcome,
            format!("{} {predicate}", describe(self.in_hand(engine, node))),
        ))
    }

    /// The reads that wait on a node, by cell and then by age. `word` gives what a cell holds.
    fn waiting_on(
        &self,
        engine: &dyn Engine,
        node: u32,
        word: impl Fn(u32) -> u32,
    ) -> Vec<Request> {
        let (count, mut found) = (self.waiting.of(engine, node) as usize, Vec::new());
        let (mut cells, used) = (0..=self.mark.of(engine, node), self.fresh.of(engine, node));
        while let Some(cell) = cells.next().filter(|_| found.len() < count) {
            let operation = match engine.read_ram(self.presence, node, cell) {
                ..READERS => continue,
                READERS => Operation::Read,
                _ => Operation::Take,
            };
            // A plain store may have overwritten the list.
            let (newest, mut place) = (word(cell), word(cell));
            while place < used && found.len() < count {
                place = engine.read_ram(self.links, node, place);
                let continuation = engine.read_ram(self.continuations, node, place);
                found.push(Request {
                    operation,
                    node,
                    cell,
                    continuation,
                });
                if place == newest {
                    break;
                }
            }
        }
        found
    }

    /// The [`listing`] of the reads that wait. `word` reads a node's cell.
    pub fn waiting_reads<G: PartialEq>(
        &self,
        engine: &dyn Engine,
        word: impl Fn(u32, u32) -> u32,
        group: impl Fn(Request) -> G,
        describe: impl Fn(Request) -> String,
    ) -> Option<String> {
        let reads =
            (0..self.nodes).flat_map(|node| self.waiting_on(engine, node, |it| word(node, it)));
        listing(
            ["read still waits", "reads still wait"],
            reads,
            group,
            describe,
        )
    }
}
