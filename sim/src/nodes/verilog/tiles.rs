//! Reads the tiles' registers, and says in words what they hold.

use crate::node_set::NodeSet;
use crate::{Error, NodeOutput};
use ocube_config::text::Grouped;
use ocube_engine::Engine;
use ocube_hw::{Machine, NodeKind, Pinout, Rule, VerilogNodes};
use ocube_netlist::SignalId;
use std::collections::BTreeMap;

pub(super) struct Tiles<'a> {
    machine: &'a Machine,
    pub nodes: &'a VerilogNodes,
    finished: SignalId,
    failed: SignalId,
    sampled: NodeSet,
}

impl<'a> Tiles<'a> {
    pub fn new(machine: &'a Machine, nodes: &'a VerilogNodes) -> Result<Self, Error> {
        Ok(Self {
            machine,
            nodes,
            finished: machine.probe(VerilogNodes::KIND, "is_finished")?,
            failed: machine.probe(VerilogNodes::KIND, "has_failed")?,
            sampled: NodeSet::empty(nodes.tiles.count()),
        })
    }

    pub fn count_finished(&mut self, engine: &dyn Engine) -> u64 {
        self.sampled.sample(engine, self.finished).len()
    }

    pub fn failed(&mut self, engine: &dyn Engine) -> Vec<u32> {
        let failed = self.sampled.sample(engine, self.failed).iter();
        failed.map(|tile| self.nodes.tiles.node(tile)).collect()
    }

    /// The nodes in which a one-bit output of the tile has this value.
    pub fn with(&self, engine: &dyn Engine, output: &str, value: bool) -> Vec<u32> {
        let (tiles, mut high) = (&self.nodes.tiles, self.sampled.clone());
        high.sample(engine, self.signal(output));
        let chosen = (0..tiles.count()).filter(|&tile| high.contains(tile) == value);
        chosen.map(|tile| tiles.node(tile)).collect()
    }

    fn signal(&self, output: &str) -> SignalId {
        (self.machine.probe(VerilogNodes::KIND, output)).unwrap_or_else(|error| panic!("{error}"))
    }

    fn read(&self, engine: &dyn Engine, node: u32, output: &str) -> u32 {
        let tile = self.nodes.tiles.instance(node).expect("the node is a tile");
        engine.read(self.signal(output), tile)
    }

    /// What a node did in the cycle before its tile showed a failure, as a predicate.
    pub fn failure(&self, engine: &dyn Engine, node: u32) -> String {
        let class = self.read(engine, node, "broken_class");
        let [valid, ready, last, destination, user, keep] =
            ["tvalid", "tready", "tlast", "tdest", "tuser", "tkeep"]
                .map(|wire| Pinout::role("m", class, wire));
        let unheeded = match self.nodes.pinout.has(&ready) {
            true => String::new(),
            false => format!(" (the module has no `{ready}` to tell it to wait)"),
        };
        match Rule::ALL[self.read(engine, node, "broken_rule") as usize] {
            Rule::Kept | Rule::Failed => "raised `failed`".into(),
            Rule::Withdrawn => format!("lowered `{valid}` before its word was taken{unheeded}"),
            Rule::ChangedInStall => {
                format!("changed what it offered with `{valid}` before that was taken{unheeded}")
            }
            Rule::ChangedInMessage => format!(
                "changed `{destination}` or `{user}` in the middle of a message, before `{last}`"
            ),
            Rule::NoSuchNode => format!(
                "gave {} as `{destination}`, but the nodes are 0 to {}",
                self.read(engine, node, &format!("destination_{class}")),
                self.machine.network().nodes - 1
            ),
            Rule::BadKeep => {
                format!("had sent a `{keep}` with a gap, or with unused bytes before `{last}`")
            }
            Rule::TooLong => "had sent a message of more than `ports.longest_message`".into(),
        }
    }

    /// What a node that has not finished is doing, as a predicate.
    pub fn state(&self, engine: &dyn Engine, node: u32) -> String {
        let is = |output| self.read(engine, node, output) == 1;
        let doings = [
            ("is_refusing", "does not take the word that it is offered"),
            ("is_stalled", "waits for the network to take a word"),
            (
                "is_in_message",
                "has begun a message and not ended it with `tlast`",
            ),
        ];
        let doing =
            Vec::from_iter(doings.into_iter().filter(|it| is(it.0)).map(|it| it.1)).join(", and ");
        let doing = Some(&*doing).filter(|it| !it.is_empty());
        match (is("is_done"), is("was_done"), doing) {
            _ if !self.nodes.pinout.has("done") => doing.unwrap_or("holds a message").into(),
            (true, _, doing) => format!("is done but {}", doing.unwrap_or("holds a message")),
            (false, _, Some(doing)) => format!("is not done and {doing}"),
            (false, true, None) => "is not done, as it has lowered `done` again".into(),
            (false, false, None) => "is not done".into(),
        }
    }

    /// Each further output, on every node.
    pub fn outputs(&self, engine: &dyn Engine) -> BTreeMap<String, Vec<NodeOutput>> {
        let outputs = self.nodes.pinout.further_outputs.iter().map(|output| {
            let words = Vec::from_iter(
                output
                    .words
                    .clone()
                    .map(|it| self.signal(&format!("result_{it}"))),
            );
            let value = |node| match self.nodes.tiles.instance(node) {
                Some(tile) => {
                    NodeOutput::of(words.iter().map(|&word| engine.read(word, tile)).collect())
                }
                None => NodeOutput::Absent,
            };
            (
                output.name.clone(),
                (0..self.machine.network().nodes).map(value).collect(),
            )
        });
        outputs.collect()
    }
}

/// What waves show of any tiles, unless the user chooses: the registers of the module's top level,
/// and how the module has ended.
pub fn usual_signals(machine: &Machine) -> Vec<SignalId> {
    let (NodeKind::Verilog(_), Ok(done)) = (
        &machine.network().node,
        machine.probe(VerilogNodes::KIND, "is_done"),
    ) else {
        return Vec::new();
    };
    let is_usual = |&signal: &SignalId| {
        let path = machine.design().path(signal);
        match path.split_once('.') {
            Some((block, name)) => block == VerilogNodes::BLOCK && !name.contains(['.', '$']),
            None => ["is_done", "has_failed", "broken_rule"].contains(&path.as_str()),
        }
    };
    machine
        .design()
        .signals(done.kind)
        .filter(is_usual)
        .collect()
}

/// Names the first few of `nodes`, and says only once what `describe` says of several.
pub(super) fn roll_call(nodes: &[u32], describe: impl Fn(u32) -> String) -> String {
    const NAMED: usize = 4;
    let mut groups: Vec<(String, Vec<String>)> = Vec::new();
    for &node in nodes.iter().take(NAMED) {
        let (predicate, name) = (describe(node), format!("node {node}"));
        match groups.iter_mut().find(|it| it.0 == predicate) {
            Some((_, names)) => names.push(name),
            None => groups.push((predicate, vec![name])),
        }
    }
    let clauses = groups.iter().map(|(predicate, names)| match &names[1..] {
        [] => format!("{} {predicate}", names[0]),
        others => format!("{} {predicate} (likewise {})", names[0], others.join(", ")),
    });
    let more = (nodes.len() > NAMED)
        .then(|| format!("and {} more", Grouped((nodes.len() - NAMED) as u64)));
    Vec::from_iter(clauses.chain(more)).join("; ")
}
