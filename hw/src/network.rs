//! The parameters of a network, and the sizes that follow from them.

use crate::packet::{ADDRESS_BITS, HEADER_WORDS, LENGTH_BITS, NUMBER_BITS, WORD_BITS};
use crate::{Cube, Machine};
use std::ops::RangeInclusive;

/// How a packet chooses among the links that bring it nearer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Routing {
    /// The highest dimension: one path for each pair of nodes, and no deadlock.
    Ordered,
    /// The least full queue. Packets can overtake each other, and the network can deadlock.
    Adaptive,
}

/// The default is the thesis's 64-node ECUBE.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Network {
    pub nodes: u32,
    pub routing: Routing,
    /// Data wires in each direction of a link.
    pub link_width: u32,
    /// Payload bits in a packet.
    pub packet_bits: u32,
    /// Packets in the FIFO of each output link.
    pub queue: u32,
    /// Packets in the buffer at the end of each link.
    pub input_buffer: u32,
    /// Packets that the processor can hand over before any has a place in an output FIFO.
    pub source_queue: u32,
}

impl Default for Network {
    fn default() -> Self {
        Self {
            nodes: 64,
            routing: Routing::Ordered,
            link_width: 1,
            packet_bits: 256,
            queue: 4,
            input_buffer: 2,
            source_queue: 0,
        }
    }
}

/// Why a network cannot be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// `name` is the field of [`Network`].
    #[error("`{name}` is {value}, but must be {expected}")]
    Parameter {
        name: &'static str,
        value: u32,
        expected: String,
    },
    #[error(transparent)]
    Netlist(#[from] ocube_netlist::Error),
}

const MAX_PACKETS: u32 = 16;

impl Network {
    /// Checks the parameters without building anything.
    pub fn check(&self) -> Result<(), Error> {
        let require = |holds: bool, name, value, expected: String| match holds {
            true => Ok(()),
            false => Err(Error::Parameter {
                name,
                value,
                expected,
            }),
        };
        let within = |range: RangeInclusive<u32>, name, value| {
            require(
                range.contains(&value),
                name,
                value,
                format!("from {} to {}", range.start(), range.end()),
            )
        };
        let (width, bits, most_bits) =
            (self.link_width, self.packet_bits, WORD_BITS << LENGTH_BITS);
        within(1..=1 << ADDRESS_BITS, "nodes", self.nodes)?;
        require(
            width.is_power_of_two() && width <= WORD_BITS,
            "link_width",
            width,
            "1, 2, 4, 8, 16 or 32".into(),
        )?;
        require(
            bits.is_multiple_of(WORD_BITS) && (WORD_BITS..=most_bits).contains(&bits),
            "packet_bits",
            bits,
            format!("a multiple of {WORD_BITS} from {WORD_BITS} to {most_bits}"),
        )?;
        within(1..=MAX_PACKETS, "queue", self.queue)?;
        within(1..=MAX_PACKETS, "input_buffer", self.input_buffer)?;
        within(0..=MAX_PACKETS, "source_queue", self.source_queue)
    }

    /// Elaborates the routers and wires them together.
    pub fn build(&self) -> Result<Machine, Error> {
        self.check()?;
        Ok(Machine::new(self)?)
    }

    /// Clock cycles that one packet, header included, spends on a link.
    pub fn frame_cycles(&self) -> u32 {
        self.frame_words() * self.phits_per_word()
    }

    #[doc(hidden)]
    pub fn payload_words(&self) -> u32 {
        self.packet_bits / WORD_BITS
    }

    /// Packets are numbered only where they can arrive out of order.
    #[doc(hidden)]
    pub fn number_bits(&self) -> u32 {
        match self.routing {
            Routing::Ordered => 0,
            Routing::Adaptive => NUMBER_BITS,
        }
    }

    pub(crate) fn frame_words(&self) -> u32 {
        HEADER_WORDS + self.payload_words()
    }

    /// A phit is what a link carries in one cycle.
    pub(crate) fn phits_per_word(&self) -> u32 {
        WORD_BITS / self.link_width
    }

    pub(crate) fn cube(&self) -> Cube {
        Cube::new(self.nodes)
    }
}
