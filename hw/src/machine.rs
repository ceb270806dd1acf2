//! Routers, nodes and the signal tree in one design, and the signals through which a host meets them.

use crate::adapter::Layout;
use crate::nodes::CLASS_NAMES;
use crate::nodes::shared_memory::MulticoreKinds;
use crate::packet::NUMBER_BITS;
use crate::signal_tree::SignalTree;
use crate::soc::SocPort;
use crate::{
    CollectorWires, Error, Graph, Network, NodePort, Plan, Probes, Socket, StreamPort, TappedPort,
    WatchdogWires, WidePort, Wiring,
};
use ocube_netlist::{Design, KindId, RamId, SignalId};
use std::sync::Arc;

/// An elaborated network. Its clones share the design.
#[derive(Clone)]
pub struct Machine(Arc<Built>);

struct Built {
    plan: Plan,
    /// The routers are its first kinds.
    design: Design,
    network_kinds: usize,
    probes: Probes,
    /// These three are by class.
    stream_ports: Vec<StreamPort>,
    wide_ports: Vec<Option<WidePort>>,
    node_ports: Vec<Option<NodePort>>,
    soc_ports: Vec<SocPort>,
    multicore: Option<MulticoreKinds>,
    tapped_ports: Vec<TappedPort>,
    signal_tree: Option<SignalTree>,
}

impl Network {
    /// Elaborates the routers and wires them together.
    pub fn build(&self) -> Result<Machine, Error> {
        self.plan()?.build()
    }
}

impl Plan {
    /// Elaborates the routers and wires them together.
    pub fn build(&self) -> Result<Machine, Error> {
        let (mut design, network) = (Design::with_edits(self.edits.clone()), self.network());
        let mut wiring = Wiring::new(&mut design, self.fabric(), self.contract().beat_words);
        let probes = self.router().build(&mut wiring)?;
        wiring.require_routers()?;
        if probes.links.is_empty() && self.fabric().core().routers() > 1 {
            let (owner, lacks) = ("router".into(), "probes of its links".into());
            return Err(Error::Part { owner, lacks });
        }
        let network_kinds = design.kinds().count();
        // Links that lead nowhere are not for the host to drive.
        design.keep_only_ports(|port| port.starts_with("s_") || port.starts_with("m_"));
        let stream_ports = (CLASS_NAMES[..network.classes as usize].iter())
            .map(|name| StreamPort::find(&design, KindId(0), name))
            .collect::<Result<_, _>>()?;

        let wide_ports = (0..network.classes)
            .map(|class| WidePort::find(&design, class, self.contract().beat_words))
            .collect::<Result<_, _>>()?;
        let signal_tree = (network.collector)
            .map(|collector| SignalTree::add(&mut design, network.nodes, collector))
            .transpose()?;
        let agent = signal_tree.map(|tree| tree.agent);
        let mut socket = Socket::new(&mut design, self.site(), probes.keeps_order, agent);
        self.node().build(&mut socket)?;
        let soc_ports = std::mem::take(&mut socket.exposed);
        let multicore = socket.multicore.take();
        let (node_ports, tapped_ports) = socket.into_ports();
        let mut built = Built {
            multicore,
            soc_ports,
            node_ports,
            tapped_ports,
            plan: self.clone(),
            design,
            network_kinds,
            probes,
            stream_ports,
            wide_ports,
            signal_tree,
        };
        built.move_host_to_adapters()?;
        Ok(Machine(Arc::new(built)))
    }
}

impl Built {
    /// Where bare nodes have adapters, the host meets those in place of the routers.
    fn move_host_to_adapters(&mut self) -> Result<(), Error> {
        let Some(shape) = self.plan.network().adapted_shape() else {
            return Ok(());
        };
        for (class, &SocPort { kind, .. }) in self.soc_ports.iter().enumerate() {
            self.node_ports[class] = None;
            self.stream_ports[class] = StreamPort::find(&self.design, kind, CLASS_NAMES[0])?;
            self.wide_ports[class] = (shape.keep)
                .then(|| WidePort::of_adapter(&self.design, kind, shape.words()))
                .transpose()?;
        }
        Ok(())
    }
}

impl Machine {
    pub fn plan(&self) -> &Plan {
        &self.0.plan
    }

    pub fn network(&self) -> &Network {
        self.plan().network()
    }

    pub fn design(&self) -> &Design {
        &self.0.design
    }

    /// Whether what one node sends to another, in one class, always arrives in order.
    pub fn keeps_order(&self) -> bool {
        self.probes().keeps_order || self.longest_whole_message().is_some()
    }

    /// In bytes, if adapters give the host whole messages.
    #[doc(hidden)]
    pub fn longest_whole_message(&self) -> Option<u32> {
        let shape = self.network().adapted_shape()?;
        (shape.is_whole(self.plan().contract())).then(|| shape.longest_bytes())
    }

    /// Whether those adapters send a request and a grant for each message.
    #[doc(hidden)]
    pub fn has_handshakes(&self) -> bool {
        let (site, keeps_order) = (self.plan().site(), self.probes().keeps_order);
        (self.network().adapted_shape())
            .is_some_and(|shape| Layout::new(shape, &site, keeps_order).has_handshakes())
    }

    pub fn graph(&self) -> &dyn Graph {
        &**self.plan().graph()
    }

    /// How many of the design's kinds, from the first, are routers, interfaces and links.
    #[doc(hidden)]
    pub fn network_kinds(&self) -> usize {
        self.0.network_kinds
    }

    /// Present if its processors' cores share memory.
    pub fn multicore(&self) -> Option<&MulticoreKinds> {
        self.0.multicore.as_ref()
    }

    /// What the router shows of itself.
    pub fn probes(&self) -> &Probes {
        &self.0.probes
    }

    /// A port or register of the blocks that were added as `kind`, by its path in waves. It is an
    /// error if there is none. A register that feeds no output is optimised away, so give a counter
    /// an output of its own.
    pub fn probe(&self, kind: &str, path: &str) -> Result<SignalId, Error> {
        crate::error::probe(self.design(), self.kind(kind)?, path)
    }

    /// Likewise a RAM.
    pub fn ram(&self, kind: &str, path: &str) -> Result<RamId, Error> {
        (self.design().ram(self.kind(kind)?, path)).ok_or_else(|| Error::Part {
            owner: format!("`{kind}` block"),
            lacks: format!("the RAM `{path}`"),
        })
    }

    fn kind(&self, name: &str) -> Result<KindId, Error> {
        let found = self.design().kinds().find(|(_, it)| it.name == name);
        found.map(|(kind, _)| kind).ok_or_else(|| Error::Part {
            owner: "machine".into(),
            lacks: format!("a block `{name}`"),
        })
    }

    /// The cycles for which a link is busy with what [`Probes::links`] shows in one.
    #[doc(hidden)]
    pub fn link_slowness(&self, router: u32, link: u32) -> u32 {
        self.plan().fabric().slowness(router, link) * self.probes().phits_at_once
    }

    /// The bits of `tuser`, above the tag, that number a packet.
    #[doc(hidden)]
    pub fn number_bits(&self) -> u32 {
        if self.keeps_order() { 0 } else { NUMBER_BITS }
    }

    /// Class 0 is requests, and class 1 replies.
    #[doc(hidden)]
    pub fn stream_port(&self, class: u32) -> StreamPort {
        self.0.stream_ports[class as usize]
    }

    /// `None` if a stream port takes one word at a time.
    #[doc(hidden)]
    pub fn wide_port(&self, class: u32) -> Option<&WidePort> {
        self.0.wide_ports[class as usize].as_ref()
    }

    /// `None` if no node's hardware is joined to this class, so that a host drives it.
    #[doc(hidden)]
    pub fn node_port(&self, class: u32) -> Option<NodePort> {
        self.0.node_ports[class as usize]
    }

    /// Empty unless the machine is to have a top module for an SoC.
    #[doc(hidden)]
    pub fn soc_ports(&self) -> &[SocPort] {
        &self.0.soc_ports
    }

    /// One for each kind of node, if the kinds were given lists of nodes.
    #[doc(hidden)]
    pub fn tapped_ports(&self, class: u32) -> impl Iterator<Item = &TappedPort> {
        (self.0.tapped_ports.iter()).filter(move |port| port.class == class)
    }

    /// `None` without a collector.
    #[doc(hidden)]
    pub fn collector_wires(&self) -> Option<CollectorWires> {
        let agent = self.0.signal_tree?.agent;
        Some(CollectorWires {
            poll: self.tree_signal(agent, "poll"),
            sweep: self.tree_signal(agent, "sweep"),
            answer: self.tree_signal(agent, "answer"),
            done: self.tree_signal(agent, "done"),
        })
    }

    /// `None` unless processors may die.
    #[doc(hidden)]
    pub fn watchdog_wires(&self) -> Option<WatchdogWires> {
        let agent = self
            .network()
            .collector?
            .heartbeat
            .and(self.0.signal_tree)?
            .agent;
        Some(WatchdogWires {
            kill: self.tree_signal(agent, "kill"),
            heartbeat: self.tree_signal(agent, "heartbeat"),
            excuse: self.tree_signal(agent, "excuse"),
            halted: self.tree_signal(agent, "halted"),
            silent: self.tree_signal(agent, "silent"),
        })
    }

    /// The register that says where the collector's controller is in its cycle.
    #[doc(hidden)]
    pub fn collector_phase(&self) -> Option<SignalId> {
        Some(self.tree_signal(self.0.signal_tree?.controller, "phase"))
    }

    fn tree_signal(&self, kind: KindId, path: &str) -> SignalId {
        (self.design().signal(kind, path)).unwrap_or_else(|| panic!("the signal tree has `{path}`"))
    }
}

#[cfg(test)]
mod tests {
    use crate::{Collector, Network, NodeKind, Processor};
    use ocube_netlist::Driver;

    #[test]
    fn the_console_is_all_that_a_machine_of_processors_shows() {
        for (nodes, classes, collector) in [(1, 1, None), (3, 2, Some(Collector::new(5)))] {
            let network = Network {
                nodes,
                classes,
                collector,
                node: NodeKind::Processor(Processor::new(4096)),
                ..Network::default()
            };
            let machine = network.build().unwrap_or_else(|error| panic!("{error}"));
            let mut ports = Vec::new();
            for (_, kind) in machine.design().kinds() {
                let inputs = (kind.flat.inputs.iter().zip(&kind.drivers))
                    .filter(|(_, driver)| matches!(driver, Driver::External))
                    .map(|(input, _)| &input.name);
                let outputs = (kind.flat.outputs.iter().zip(&kind.internal_outputs))
                    .filter(|(_, is_internal)| !**is_internal)
                    .map(|(output, _)| &output.name);
                ports.extend(
                    inputs
                        .chain(outputs)
                        .map(|port| format!("{}_{port}", kind.name)),
                );
            }
            let expected = ["ready", "data", "valid", "finished", "failed"];
            assert_eq!(ports, expected.map(|port| format!("console_{port}")));
        }
    }
}
