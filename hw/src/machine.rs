//! Routers wired into a network, and the signals through which a host meets them.

use crate::layout::Layout;
use crate::signal_tree::SignalTree;
use crate::{
    Channel, CollectorWires, Error, Graph, Network, NodeKind, Plan, Queue, Role, Switching,
    processors, wiring,
};
use ocube_netlist::{Design, KindId, SignalId};
use std::sync::Arc;

/// An elaborated network.
#[derive(Clone)]
pub struct Machine {
    design: Design,
    /// One for each kind of router. Those are the design's first kinds.
    pub(crate) layouts: Vec<Arc<Layout>>,
    signal_tree: Option<SignalTree>,
}

/// One class's AXI4-Stream port of every node: `s_` into the network and `m_` out of it.
#[derive(Clone, Copy)]
pub struct StreamPort {
    pub s_data: SignalId,
    pub s_valid: SignalId,
    pub s_ready: SignalId,
    pub s_last: SignalId,
    pub s_destination: SignalId,
    pub s_user: SignalId,
    pub s_dropped: SignalId,
    pub m_data: SignalId,
    pub m_valid: SignalId,
    pub m_ready: SignalId,
    pub m_last: SignalId,
    pub m_source: SignalId,
    pub m_user: SignalId,
}

/// One output channel of every router of a kind.
#[derive(Clone, Copy)]
pub struct LinkWire {
    pub class: u32,
    pub channel: Channel,
    /// High while the link's data wires hold a phit of this channel.
    pub valid: SignalId,
    pub data: SignalId,
    /// With circuits: high while the link is reserved or completed.
    pub hold: Option<SignalId>,
}

impl Machine {
    pub(crate) fn new(plan: &Plan) -> Result<Self, Error> {
        let layouts: Vec<_> = Layout::of(plan)?.into_iter().map(Arc::new).collect();
        let (mut design, network) = (wiring::design(&layouts)?, plan.network());
        let signal_tree = (network.collector)
            .map(|collector| SignalTree::add(&mut design, network.nodes, collector))
            .transpose()?;
        let agent = signal_tree.map(|tree| tree.agent);
        match &network.node {
            NodeKind::Port => {}
            NodeKind::Generator(generator) => {
                generator.add(&mut design, plan, layouts[0].keeps_order, agent)?;
            }
            NodeKind::Processor(it) => processors::add(&mut design, network, it, agent)?,
        }
        Ok(Self {
            design,
            layouts,
            signal_tree,
        })
    }

    pub fn plan(&self) -> &Plan {
        &self.layouts[0].plan
    }

    pub fn network(&self) -> &Network {
        self.plan().network()
    }

    pub fn design(&self) -> &Design {
        &self.design
    }

    /// Whether what one node sends to another, in one class, always arrives in order.
    pub fn keeps_order(&self) -> bool {
        self.layouts[0].keeps_order
    }

    #[doc(hidden)]
    pub fn graph(&self) -> &dyn Graph {
        &**self.plan().graph()
    }

    /// The payload words that arrive together, under one number. A circuit's are a whole message.
    #[doc(hidden)]
    pub fn packet_words(&self) -> u32 {
        match self.network().switching {
            Switching::Circuit => u32::MAX,
            _ => self.network().payload_words(),
        }
    }

    /// The bits of `tuser`, above the tag, that number a packet.
    #[doc(hidden)]
    pub fn number_bits(&self) -> u32 {
        self.layouts[0].number_bits()
    }

    /// The kind and instance that a router is.
    #[doc(hidden)]
    pub fn instance(&self, router: u32) -> (KindId, u32) {
        let kind = usize::from(router >= self.network().nodes);
        (KindId(kind), router - self.layouts[kind].routers.start)
    }

    /// The inverse of [`Self::instance`].
    #[doc(hidden)]
    pub fn router(&self, kind: KindId, instance: u32) -> u32 {
        self.layouts[kind.0].routers.start + instance
    }

    /// Class 0 is requests, and class 1 replies.
    #[doc(hidden)]
    pub fn stream_port(&self, class: u32) -> StreamPort {
        let name = ["axis", "reply"][class as usize];
        let into = |wire| self.signal(KindId(0), &format!("s_{name}_{wire}"));
        let out_of = |wire| self.signal(KindId(0), &format!("m_{name}_{wire}"));
        StreamPort {
            s_data: into("tdata"),
            s_valid: into("tvalid"),
            s_ready: into("tready"),
            s_last: into("tlast"),
            s_destination: into("tdest"),
            s_user: into("tuser"),
            s_dropped: into("dropped"),
            m_data: out_of("tdata"),
            m_valid: out_of("tvalid"),
            m_ready: out_of("tready"),
            m_last: out_of("tlast"),
            m_source: out_of("tid"),
            m_user: out_of("tuser"),
        }
    }

    /// `None` without a collector.
    #[doc(hidden)]
    pub fn collector_wires(&self) -> Option<CollectorWires> {
        let agent = self.signal_tree?.agent;
        Some(CollectorWires {
            poll: self.signal(agent, "poll"),
            sweep: self.signal(agent, "sweep"),
            answer: self.signal(agent, "answer"),
            done: self.signal(agent, "done"),
        })
    }

    /// The register that says where the collector's controller is in its cycle.
    #[doc(hidden)]
    pub fn collector_phase(&self) -> Option<SignalId> {
        Some(self.signal(self.signal_tree?.controller, "phase"))
    }

    /// The kind that the nodes' processors are, if they have any.
    #[doc(hidden)]
    pub fn processors(&self) -> Option<KindId> {
        (self.design.kinds()).find_map(|(id, kind)| (kind.name == processors::KIND).then_some(id))
    }

    /// Every output channel that can carry anything.
    #[doc(hidden)]
    pub fn link_wires(&self) -> Vec<LinkWire> {
        let mut wires = Vec::new();
        for (kind, layout, class) in self.planes() {
            for port in crate::routing::ones(layout.used()) {
                let (channel, index) = (
                    layout.channels().channel(port),
                    class * layout.channels().count() + port,
                );
                wires.push(LinkWire {
                    class,
                    channel,
                    valid: self.signal(kind, &format!("tx_{index}_valid")),
                    data: self.signal(kind, &format!("tx_data_{}", channel.link)),
                    hold: self.design.signal(kind, &format!("tx_{index}_hold")),
                });
            }
        }
        wires
    }

    /// Every FIFO that has been built. Circuits have none.
    #[doc(hidden)]
    pub fn queues(&self) -> Vec<Queue> {
        let mut queues = Vec::new();
        for (kind, layout, class) in self.planes() {
            let channels =
                || (0..layout.channels().count()).map(|port| layout.channels().channel(port));
            let roles = [Role::Source]
                .into_iter()
                .chain(channels().map(Role::Output))
                .chain(channels().map(Role::Input));
            queues.extend(roles.filter_map(|role| Queue::find(self, kind, class, role)));
        }
        queues
    }

    /// The state and owner of each output of an S-cube's crossbar, and the circuit at each input.
    #[doc(hidden)]
    pub fn circuit_signals(&self) -> Vec<SignalId> {
        let shows_circuit =
            |&signal: &SignalId| match *self.design.path(signal).split('.').collect::<Vec<_>>() {
                [_, block, "state" | "owner"] => block.starts_with("outlet_"),
                [_, block, "stage" | "source" | "destination"] => block.starts_with("path_"),
                _ => false,
            };
        self.design
            .signals(KindId(0))
            .filter(shows_circuit)
            .collect()
    }

    fn planes(&self) -> impl Iterator<Item = (KindId, &Layout, u32)> {
        let kinds = self.layouts.iter().enumerate();
        kinds.flat_map(|(kind, layout)| {
            (0..layout.network().classes).map(move |class| (KindId(kind), &**layout, class))
        })
    }

    pub(crate) fn signal(&self, kind: KindId, path: &str) -> SignalId {
        self.design
            .signal(kind, path)
            .unwrap_or_else(|| panic!("every instance has `{path}`"))
    }
}
