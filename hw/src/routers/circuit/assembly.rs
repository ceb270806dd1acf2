//! Makes the S-cube's routers, and says how they behave.

use super::events;
use super::router::CircuitRouter;
use super::sizes::{Priority, Sizes};
use crate::error::require;
use crate::faults::{CODED_STAGES, LinkEnds, LinkWires};
use crate::packet::WORD_BITS;
use crate::{
    Blocking, Ceiling, Channel, Contract, Error, Fabric, Header, Probes, Router, Routing, Topology,
    Wiring,
};
use ocube_netlist::{Design, KindId, SignalId};

/// A circuit's rank, its ends and its tag.
const HEADER_WORDS: u32 = 3;

/// The handshakes that set up and release a circuit of one link.
const SET_UP_CYCLES: u32 = 13;

/// The fields are those of [`Network`](crate::Network).
#[derive(Debug)]
pub(crate) struct Circuit {
    pub priority: Priority,
    pub source_queue: u32,
    /// The links are reliable or noisy.
    pub has_link_ends: bool,
}

impl Circuit {
    fn link_stages(&self) -> u32 {
        u32::from(self.has_link_ends) * CODED_STAGES
    }

    /// Those handshakes cross the link four times.
    fn set_up_cycles(&self) -> u32 {
        SET_UP_CYCLES + 4 * self.link_stages()
    }
}

impl Router for Circuit {
    fn describe(&self) -> String {
        let priority = match self.priority {
            Priority::Length => "length",
            Priority::Age => "age",
        };
        format!("circuit switching, priority by {priority}")
    }

    fn contract(&self, link_width: u32) -> Contract {
        let mut contract = Contract::whole_messages(link_width, HEADER_WORDS);
        contract.blocking = Blocking::Never;
        contract.set_up_cycles = self.set_up_cycles();
        contract.interleaves = true;
        contract.host_queue = self.source_queue;
        contract
    }

    fn validate(&self, fabric: &Fabric) -> Result<(), Error> {
        let on_cube = matches!(fabric.topology(), Topology::Cube);
        let packets = "`store-forward`, `cut-through` or `wormhole` unless the topology is `cube`";
        require(on_cube, "switching", "circuit", packets)?;
        let is_simple = matches!(fabric.routing(), Routing::Ordered | Routing::Adaptive);
        let simple = "`ordered` or `adaptive` with circuits";
        require(is_simple, "routing", "one for packets", simple)?;
        let (count, one) = (fabric.virtual_channels(), "`auto` or 1 with circuits");
        require(count == 1, "virtual_channels", count, one)
    }

    fn build(&self, wiring: &mut Wiring) -> Result<Probes, Error> {
        let fabric = wiring.fabric();
        let sizes = Sizes {
            nodes: fabric.nodes(),
            classes: fabric.classes(),
            link_width: fabric.link_width(),
            priority: self.priority,
            adapts: matches!(fabric.routing(), Routing::Adaptive),
            link_stages: self.link_stages(),
        };
        let kind = wiring.add_routers(move || CircuitRouter::new(&sizes))?;
        let links = |node| fabric.graph().existing_links(node) as u32;
        wiring.design().tie(kind, "links", links)?;
        let mut probes = Probes::new(Vec::new());
        let (forward, news) = (
            ["hold", "valid"],
            ["credit", "busy", "grown", "completed", "broken"],
        );
        if self.has_link_ends {
            let wires = LinkWires::of_phits(fabric.link_width(), &forward, &news);
            probes.link_ends = LinkEnds::add(wiring.design(), fabric, &wires, None)?;
        } else {
            wiring.join_links(&forward, &news)?;
        }
        for class in 0..sizes.classes {
            for link in 0..fabric.graph().node_links() {
                let channel = Channel {
                    link,
                    virtual_channel: 0,
                };
                probes.links.push(wiring.link_wire(kind, class, channel)?);
            }
        }
        probes.header = Some(Header {
            route_word: 1,
            is_stored_whole: false,
        });
        probes.usual_signals = circuit_signals(wiring.design(), kind);
        probes.events = Some(events::find(wiring.design(), fabric, kind)?);
        Ok(probes)
    }

    /// Every circuit has this cost, so it is news only to someone who has asked for a load.
    fn ceiling(&self, link_width: u32, message_words: Option<f64>) -> Option<Ceiling> {
        let phits = WORD_BITS / link_width;
        let payload = message_words? * f64::from(phits);
        let set_up = f64::from(HEADER_WORDS * phits + self.set_up_cycles());
        Some(Ceiling {
            share: payload / (payload + set_up),
            cause: "each message must first set up its circuit; \
                    longer `traffic.message_bits` lose less"
                .into(),
            cure: None,
        })
    }

    fn has_link_ends(&self) -> bool {
        true
    }

    fn caveats(&self) -> Vec<String> {
        let caveats = [
            "Progress rests on the priority rule, by an argument and by tests, not by this check.",
            "That a COMPLETED link is never taken from its circuit is proved formally.",
            match self.priority {
                Priority::Length => {
                    "Priority `length` can starve a sender; `network.priority: age` cannot."
                }
                Priority::Age => "Priority `age` cannot starve a sender; `length` can.",
            },
            "A sender or receiver that stalls in mid-message keeps its circuit.",
        ];
        caveats.map(String::from).into()
    }

    fn starvation_cure(&self) -> Option<String> {
        (self.priority == Priority::Length).then(|| "network.priority=age".into())
    }
}

/// The state and owner of each output of the crossbar, and the circuit at each input.
fn circuit_signals(design: &Design, kind: KindId) -> Vec<SignalId> {
    let shows_circuit =
        |&signal: &SignalId| match *design.path(signal).split('.').collect::<Vec<_>>() {
            [_, block, "state" | "owner"] => block.starts_with("outlet_"),
            [_, block, "stage" | "source" | "destination"] => block.starts_with("path_"),
            _ => false,
        };
    design.signals(kind).filter(shows_circuit).collect()
}
