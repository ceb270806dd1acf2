//! The parameters of a network, and the sizes that follow from them.

use crate::error::{require, within};
use crate::packet::{ADDRESS_BITS, HEADER_WORDS, LENGTH_BITS, WORD_BITS};
use crate::{Error, Machine, NodeKind, Plan, RoutingRelation, Topology};
use std::sync::Arc;

/// Which channels a packet may take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Routing {
    /// One path for each pair of nodes. It cannot deadlock, given the virtual channels it needs.
    Ordered,
    /// The thesis's rules. Packets can overtake each other, and the network can deadlock.
    Adaptive,
    /// Any link that leads nearer, with the ordered path kept free as a way out.
    Escape,
    /// A relation of your own, built as a table in each router.
    Custom(Arc<dyn RoutingRelation>),
}

/// When data may advance to the next link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Switching {
    /// Once the whole packet has arrived and the next queue has a place for it.
    StoreForward,
    /// Once the header has arrived and the next queue has a place for the whole packet.
    CutThrough,
    /// Word by word.
    Wormhole,
    /// Once every link to the destination is reserved: the S-cube.
    Circuit,
}

/// Which of two unfinished circuits gets a link that both want. The higher origin wins a tie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Priority {
    /// The one with more links, as in the thesis. It can starve a sender.
    Length,
    /// The one that has been trying for longer.
    Age,
}

/// The garbage collector's signal tree, which gives each node a port for polls and sweeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Collector {
    /// Cycles from a reset or the end of a sweep to the next poll. It may be 0.
    pub pause: u32,
}

impl Collector {
    pub fn new(pause: u32) -> Self {
        Self { pause }
    }
}

/// The default is the thesis's 64-node ECUBE.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Network {
    pub topology: Topology,
    pub nodes: u32,
    pub routing: Routing,
    pub switching: Switching,
    /// For circuits only.
    pub priority: Priority,
    /// Data wires in each direction of a link.
    pub link_width: u32,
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
    /// `None` builds no signal tree.
    pub collector: Option<Collector>,
    pub node: NodeKind,
}

impl Default for Network {
    fn default() -> Self {
        Self {
            topology: Topology::Cube,
            nodes: 64,
            routing: Routing::Ordered,
            switching: Switching::StoreForward,
            priority: Priority::Length,
            link_width: 1,
            packet_bits: 256,
            queue: 4,
            input_buffer: 2,
            queue_words: 16,
            ram_width: WORD_BITS,
            source_queue: 0,
            virtual_channels: None,
            classes: 1,
            collector: None,
            node: NodeKind::Port,
        }
    }
}

const MAX_PACKETS: u32 = 16;
const MAX_QUEUE_WORDS: u32 = 2048;

impl Network {
    /// Checks the parameters and settles what follows from them, without building hardware.
    pub fn plan(&self) -> Result<Plan, Error> {
        let (width, bits, most_bits) =
            (self.link_width, self.packet_bits, WORD_BITS << LENGTH_BITS);
        within(1..=1 << ADDRESS_BITS, "nodes", self.nodes)?;
        require(
            width.is_power_of_two() && width <= WORD_BITS,
            "link_width",
            width,
            "1, 2, 4, 8, 16 or 32",
        )?;
        require(
            bits.is_multiple_of(WORD_BITS) && (WORD_BITS..=most_bits).contains(&bits),
            "packet_bits",
            bits,
            format!("a multiple of {WORD_BITS} from {WORD_BITS} to {most_bits}"),
        )?;
        within(1..=MAX_PACKETS, "queue", self.queue)?;
        within(1..=MAX_PACKETS, "input_buffer", self.input_buffer)?;
        within(1..=MAX_QUEUE_WORDS, "queue_words", self.queue_words)?;
        let (ram_width, widths) = (self.ram_width, [WORD_BITS / 2, WORD_BITS]);
        require(
            widths.contains(&ram_width),
            "ram_width",
            ram_width,
            "16 or 32",
        )?;
        require(
            ram_width >= width,
            "ram_width",
            ram_width,
            "32 with links of 32 wires",
        )?;
        within(0..=MAX_PACKETS, "source_queue", self.source_queue)?;
        within(1..=2, "classes", self.classes)?;
        match &self.node {
            NodeKind::Port => {}
            NodeKind::Generator(generator) => generator.validate(self)?,
            NodeKind::Processor(processor) => processor.validate()?,
        }
        Plan::new(self)
    }

    /// Elaborates the routers and wires them together.
    pub fn build(&self) -> Result<Machine, Error> {
        self.plan()?.build()
    }

    /// Clock cycles that one frame spends on a link: a packet with its header, or a circuit's word.
    pub fn frame_cycles(&self) -> u32 {
        self.frame_words() * self.phits_per_word()
    }

    /// The payload of one frame.
    pub fn frame_bits(&self) -> u32 {
        match self.switching {
            Switching::Circuit => WORD_BITS,
            _ => self.packet_bits,
        }
    }

    pub(crate) fn payload_words(&self) -> u32 {
        self.frame_bits() / WORD_BITS
    }

    pub(crate) fn frame_words(&self) -> u32 {
        match self.switching {
            Switching::Circuit => 1,
            _ => HEADER_WORDS + self.payload_words(),
        }
    }

    /// A phit is what a link carries in one cycle.
    pub(crate) fn phits_per_word(&self) -> u32 {
        WORD_BITS / self.link_width
    }

    /// The words that one credit stands for.
    pub(crate) fn credit_words(&self) -> u32 {
        match self.switching {
            Switching::Wormhole => 1,
            _ => self.frame_words(),
        }
    }

    /// The depths of an output FIFO and an input buffer, in credits.
    pub(crate) fn depths(&self) -> (u32, u32) {
        match self.switching {
            Switching::Wormhole => (self.queue_words, self.queue_words),
            _ => (self.queue, self.input_buffer),
        }
    }
}
