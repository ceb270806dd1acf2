//! Puts a generator behind each node's ports, and joins their tallies to the console.

use super::console::GeneratorConsole;
use super::node::GeneratorNode;
use super::parameters::Generator;
use super::word::Schedule;
use crate::error::{require, within};
use crate::{Error, Node, Site, Socket, Streams};

/// Packet numbers wrap beyond this, in a message of the shortest packets.
const MAX_WORDS: u32 = 256;

/// The console counts in 32 bits, through a pause of the collector and its own timeout.
const MAX_WAIT: u32 = (1 << 31) - 1;

const TALLY: [&str; 4] = ["messages", "words", "faults", "busy"];

impl Node for Generator {
    fn validate(&self, site: &Site) -> Result<(), Error> {
        within(1..=u16::MAX.into(), "generator.messages", self.messages)?;
        within(1..=MAX_WORDS, "generator.words", self.words)?;
        require(
            (self.words_sent() + 1)
                .checked_mul(site.fabric.nodes() * site.fabric.classes())
                .is_some(),
            "generator.messages",
            self.messages,
            "so few that the words of all nodes can be counted in 32 bits",
        )?;
        let pause = site.collector.map_or(0, |collector| collector.pause);
        let expected = format!("at most {MAX_WAIT} cycles with generators");
        require(pause <= MAX_WAIT, "collector.pause", pause, expected)
    }

    fn build(&self, socket: &mut Socket) -> Result<(), Error> {
        let (site, keeps_order) = (socket.site(), socket.keeps_order());
        let schedule = Schedule::new(site.fabric, *self);
        let has_tree = site.collector.is_some();
        let node = socket.add_nodes("generator", move || {
            GeneratorNode::new(&schedule, keeps_order, has_tree)
        })?;
        let (epilogue, timeout) = waits(&site);

        let console = socket.design().add_kind("console", 1, move || {
            GeneratorConsole::new(&schedule, epilogue, timeout)
        })?;
        for class in 0..site.fabric.classes() {
            let [sender, receiver] = &["sending", "receiving"].map(|it| format!("{it}_{class}_"));
            socket.join_streams(
                node,
                class,
                Streams {
                    sender,
                    receiver,
                    words_left: None,
                },
            )?;
        }
        socket.join_signal_tree(node, "gc_")?;
        socket.join([(node, "tally_"), (console, "tally_")], &TALLY, &[])?;
        socket.join([(node, ""), (console, "")], &["sweeps"], &[])?;

        for place in 0..GeneratorNode::CHILDREN {
            let child = |parent: u32| {
                Some(GeneratorNode::CHILDREN * parent + place + 1)
                    .filter(|&child| child < site.fabric.nodes())
            };
            for wire in TALLY {
                let (output, input) = (format!("tally_{wire}"), format!("child_{place}_{wire}"));
                socket
                    .design()
                    .connect((node, &output), (node, &input), child)?;
            }
        }
        Ok(())
    }
}

/// The cycles in which a stray word could cross the network, and those after which a network that
/// has delivered nothing is stuck.
fn waits(site: &Site) -> (u32, u32) {
    let fabric = site.fabric;
    let hops = u64::from(fabric.graph().diameter()) + 2;
    let crossing =
        hops * u64::from(site.contract.unit_cycles() + 32 + 2 * fabric.longest_link_delay());
    let shares = u64::from(fabric.classes() * fabric.virtual_channels());
    let cycles = |cycles: u64| cycles.min(MAX_WAIT.into()) as u32;
    let pause = site.collector.map_or(0, |collector| collector.pause);
    let timeout = cycles(4096 + 16 * hops * shares * crossing);
    (cycles(crossing), timeout + pause)
}
