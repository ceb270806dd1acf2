//! Puts a generator behind each node's ports, and joins their tallies to the console.

use crate::blocks::{GeneratorConsole, GeneratorNode, Schedule};
use crate::error::{require, within};
use crate::wiring::{join, join_agent, join_port};
use crate::{Error, Network, Plan};
use ocube_netlist::{Design, KindId};

/// Packet numbers wrap beyond this, in a message of the shortest packets.
const MAX_WORDS: u32 = 256;

/// The console counts in 32 bits, through a pause of the collector and its own patience.
const MAX_WAIT: u32 = (1 << 31) - 1;

const TALLY: [&str; 4] = ["messages", "words", "faults", "busy"];

/// Traffic that is made and checked in hardware.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Generator {
    /// From each node, in each class.
    pub messages: u32,
    /// In the longest message. Lengths run from 1 to this, over and over.
    pub words: u32,
}

impl Generator {
    pub fn new(messages: u32, words: u32) -> Self {
        Self { messages, words }
    }

    pub(crate) fn words_sent(&self) -> u32 {
        let up_to = |length: u32| length * (length + 1) / 2;
        self.messages / self.words * up_to(self.words) + up_to(self.messages % self.words)
    }

    pub(crate) fn validate(&self, network: &Network) -> Result<(), Error> {
        within(1..=u16::MAX.into(), "generator.messages", self.messages)?;
        within(1..=MAX_WORDS, "generator.words", self.words)?;
        require(
            (self.words_sent() + 1)
                .checked_mul(network.nodes * network.classes)
                .is_some(),
            "generator.messages",
            self.messages,
            "so few that the words of all nodes can be counted in 32 bits",
        )?;
        let pause = network.collector.map_or(0, |collector| collector.pause);
        let expected = format!("at most {MAX_WAIT} cycles with generators");
        require(pause <= MAX_WAIT, "collector.pause", pause, expected)
    }

    /// `agent` is the signal tree's kind of that name, if there is a tree.
    pub(crate) fn add(
        self,
        design: &mut Design,
        plan: &Plan,
        keeps_order: bool,
        agent: Option<KindId>,
    ) -> Result<(), Error> {
        let network = plan.network();
        let schedule = Schedule::new(network, self);
        let node = design.add_kind("generator", network.nodes, move || {
            GeneratorNode::new(&schedule, keeps_order, agent.is_some())
        })?;
        let (epilogue, patience) = waits(plan);
        let console = design.add_kind("console", 1, move || {
            GeneratorConsole::new(&schedule, epilogue, patience)
        })?;
        design.tie(node, "address", |address| address)?;

        for class in 0..network.classes {
            let [out, back] = ["sending", "receiving"].map(|way| format!("{way}_{class}_"));
            join_port(design, class, (node, &out), (node, &back))?;
        }
        if let Some(agent) = agent {
            join_agent(design, agent, (node, "gc_"))?;
        }
        join(design, [(node, "tally_"), (console, "tally_")], &TALLY, &[])?;
        join(design, [(node, ""), (console, "")], &["sweeps"], &[])?;

        for place in 0..GeneratorNode::CHILDREN {
            let child = |parent: u32| {
                Some(GeneratorNode::CHILDREN * parent + place + 1)
                    .filter(|&child| child < network.nodes)
            };
            for wire in TALLY {
                let (output, input) = (format!("tally_{wire}"), format!("child_{place}_{wire}"));
                design.connect((node, &output), (node, &input), child)?;
            }
        }
        Ok(())
    }
}

/// The cycles in which a stray word could cross the network, and those after which a network that
/// has delivered nothing is stuck.
fn waits(plan: &Plan) -> (u32, u32) {
    let network = plan.network();
    let hops = u64::from(plan.graph().diameter()) + 2;
    let crossing = hops * u64::from(network.frame_cycles() + 32);
    let shares = u64::from(network.classes * plan.virtual_channels());
    let cycles = |cycles: u64| cycles.min(MAX_WAIT.into()) as u32;
    let pause = network.collector.map_or(0, |collector| collector.pause);
    let patience = cycles(4096 + 16 * hops * shares * crossing);
    (cycles(crossing), patience + pause)
}
