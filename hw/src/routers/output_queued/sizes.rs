//! The router's parameters, and the sizes that follow from them.

use crate::error::{require, within};
use crate::packet::{HEADER_WORDS, LENGTH_BITS, WORD_BITS};
use crate::{Error, Fabric, Switching};

const MAX_PACKETS: u32 = 16;
const MAX_QUEUE_WORDS: u32 = 2048;

/// The fields are those of [`Network`](crate::Network).
#[derive(Clone, Copy, Debug)]
pub struct OutputQueued {
    pub switching: Switching,
    pub packet_bits: u32,
    pub queue: u32,
    pub input_buffer: u32,
    pub queue_words: u32,
    pub ram_width: u32,
    pub source_queue: u32,
}

impl OutputQueued {
    pub fn validate_sizes(&self, link_width: u32) -> Result<(), Error> {
        let (bits, most_bits) = (self.packet_bits, WORD_BITS << LENGTH_BITS);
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
            ram_width >= link_width,
            "ram_width",
            ram_width,
            "32 with links of 32 wires",
        )?;
        within(0..=MAX_PACKETS, "source_queue", self.source_queue)?;
        Ok(())
    }

    pub(super) fn on(self, fabric: &Fabric) -> Sizes {
        match fabric.protection().has_cells() {
            true => Sizes {
                has_cells: true,
                ..self.on_plain(WORD_BITS)
            },
            false => self.on_plain(fabric.link_width()),
        }
    }

    pub(super) fn on_plain(self, link_width: u32) -> Sizes {
        Sizes {
            router: self,
            link_width,
            has_cells: false,
        }
    }
}

/// The router on links of one width.
#[derive(Clone, Copy)]
pub struct Sizes {
    router: OutputQueued,
    /// Toward the end of a reliable link, which has the serialiser, it is a word.
    pub link_width: u32,
    pub has_cells: bool,
}

impl std::ops::Deref for Sizes {
    type Target = OutputQueued;

    fn deref(&self) -> &OutputQueued {
        &self.router
    }
}

impl Sizes {
    pub fn payload_words(&self) -> u32 {
        self.packet_bits / WORD_BITS
    }

    /// With the header.
    pub fn packet_words(&self) -> u32 {
        HEADER_WORDS + self.payload_words()
    }

    /// A phit is what a link carries in one cycle.
    pub fn phits_per_word(&self) -> u32 {
        WORD_BITS / self.link_width
    }

    /// The words that one credit stands for.
    pub fn credit_words(&self) -> u32 {
        match self.switching {
            Switching::Wormhole => 1,
            _ => self.packet_words(),
        }
    }

    /// The depths of an output FIFO and an input buffer, in credits.
    pub fn depths(&self) -> (u32, u32) {
        match self.switching {
            Switching::Wormhole => (self.queue_words, self.queue_words),
            _ => (self.queue, self.input_buffer),
        }
    }
}
