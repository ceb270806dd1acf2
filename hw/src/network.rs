//! The choices that make a machine, and the list of the parts that they name.

use crate::adapter::Shape;
use crate::nodes::Bare;
use crate::packet::WORD_BITS;
use crate::routers::circuit::Circuit;
use crate::routers::output_queued::OutputQueued;
use crate::soc::StreamPorts;
use crate::{
    Collector, Contract, Faults, Generator, Node, OwnLink, Priority, Processor, Router, Routing,
    Shared, Switching, Terminals, Topology, VerilogNodes,
};
use std::sync::Arc;

/// What sits behind each node's stream ports.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum NodeKind {
    /// Nothing: the stream ports are the machine's.
    #[default]
    Port,
    Generator(Generator),
    Processor(Processor),
    #[doc(hidden)]
    Verilog(Shared<VerilogNodes>),
    /// A node of your own.
    Custom(Shared<dyn Node>),
}

impl NodeKind {
    pub fn custom(node: impl Node + 'static) -> Self {
        Self::Custom(Shared(Arc::new(node)))
    }
}

/// The default is the thesis's 64-node ECUBE.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Network {
    pub topology: Topology,
    pub nodes: u32,
    /// Only the input-queued router takes other than one on each router.
    pub terminals: Terminals,
    pub routing: Routing,
    /// An [`InputQueued`](crate::InputQueued) or a router of your own, in place of the one that `switching` names.
    pub router: Option<Arc<dyn Router>>,
    pub switching: Switching,
    /// For circuits only.
    pub priority: Priority,
    /// Data wires in each direction of a link.
    pub link_width: u32,
    /// The cycles of a link between routers. Only the input-queued router takes other than 1.
    pub link_latency: u32,
    /// The links that differ from those two, likewise.
    pub own_links: Vec<OwnLink>,
    /// Payload bits in a packet.
    pub packet_bits: u32,
    /// Packets in the FIFO of each output channel.
    pub queue: u32,
    /// Packets in the buffer at the end of each channel.
    pub input_buffer: u32,
    /// Words in each of those two, under wormhole switching.
    pub queue_words: u32,
    /// Bits in a word of those two's RAMs: 32, or 16, with which a link rests after each word.
    pub ram_width: u32,
    /// Packets that the processor can hand over before any has a place in an output FIFO. With
    /// circuits it counts messages, which wait in the processor's memory.
    pub source_queue: u32,
    /// For each class. `None` gives the fewest that the routing needs.
    pub virtual_channels: Option<u32>,
    /// 2 adds a port and channels for replies, which requests cannot block.
    pub classes: u32,
    /// Links between routers survive bit errors: packets by a CRC and replay, and circuits by a code.
    pub reliable: bool,
    /// The flits in a cell of a reliable link, under wormhole switching.
    pub cell_flits: u32,
    /// Further virtual channels, on which packets go round dead links. Each outage takes one.
    pub spares: u32,
    pub faults: Faults,
    /// `None` builds no signal tree.
    pub collector: Option<Collector>,
    pub node: NodeKind,
    /// Adapters at the stream ports, if the nodes are bare.
    #[doc(hidden)]
    pub ports: Option<StreamPorts>,
}

impl Default for Network {
    fn default() -> Self {
        Self {
            topology: Topology::Cube,
            nodes: 64,
            terminals: Terminals::Each(1),
            routing: Routing::Ordered,
            router: None,
            switching: Switching::StoreForward,
            priority: Priority::Length,
            link_width: 1,
            link_latency: 1,
            own_links: Vec::new(),
            packet_bits: 256,
            queue: 4,
            input_buffer: 2,
            queue_words: 16,
            ram_width: WORD_BITS,
            source_queue: 0,
            virtual_channels: None,
            classes: 1,
            reliable: false,
            cell_flits: 4,
            spares: 0,
            faults: Faults::default(),
            collector: None,
            node: NodeKind::Port,
            ports: None,
        }
    }
}

impl Network {
    /// Clock cycles that one frame spends on a link: a packet with its header, or a circuit's word.
    pub fn frame_cycles(&self) -> u32 {
        self.contract().unit_cycles()
    }

    /// The payload of one frame.
    pub fn frame_bits(&self) -> u32 {
        match self.contract() {
            contract if contract.carries_flits => self.link_width,
            contract => contract.unit_payload_words() * WORD_BITS,
        }
    }

    /// How its router carries messages.
    pub fn contract(&self) -> Contract {
        let mut contract = self.chosen_router().contract(self.link_width);
        if contract.beat_words > 1 {
            contract.beat_words = self.chosen_node().beat_words(contract.beat_words);
        }
        contract
    }

    pub(crate) fn has_bare_ports(&self) -> bool {
        self.node == NodeKind::Port
    }

    pub(crate) fn adapted_shape(&self) -> Option<Shape> {
        Some(self.ports.filter(|_| self.has_bare_ports())?.shape)
    }

    pub(crate) fn chosen_router(&self) -> Arc<dyn Router> {
        match (&self.router, self.switching) {
            (Some(router), _) => router.clone(),
            (None, Switching::Circuit) => Arc::new(Circuit {
                priority: self.priority,
                source_queue: self.source_queue,
                has_link_ends: self.reliable || self.faults.bit_error_rate > 0.0,
            }),
            (None, _) => Arc::new(self.output_queued()),
        }
    }

    pub(crate) fn output_queued(&self) -> OutputQueued {
        OutputQueued {
            switching: self.switching,
            packet_bits: self.packet_bits,
            queue: self.queue,
            input_buffer: self.input_buffer,
            queue_words: self.queue_words,
            ram_width: self.ram_width,
            source_queue: self.source_queue,
        }
    }

    pub(crate) fn chosen_node(&self) -> Arc<dyn Node> {
        match &self.node {
            NodeKind::Port => match self.ports {
                Some(ports) => Arc::new(ports),
                None => Arc::new(Bare),
            },
            NodeKind::Generator(generator) => Arc::new(*generator),
            NodeKind::Processor(processor) => Arc::new(processor.clone()),
            NodeKind::Verilog(nodes) => nodes.0.clone(),
            NodeKind::Custom(node) => node.0.clone(),
        }
    }
}
