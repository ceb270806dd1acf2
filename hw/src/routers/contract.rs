//! What the rest of the machine may assume of a router, and the times that follow from that.

use crate::Blocking;
use crate::packet::WORD_BITS;

/// How a router carries messages. Loads, throughput and bounds are reckoned from this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contract {
    pub blocking: Blocking,
    /// The payload words of a packet, to which a shorter one is padded. `None` if a message crosses
    /// the network whole.
    pub packet_words: Option<u32>,
    /// The words that go ahead of each packet on a link's data wires, or of each whole message.
    pub header_words: u32,
    /// The cycles that a source spends on a whole message beyond its time on the link.
    pub set_up_cycles: u32,
    /// Words of other packets can come out of the network in the middle of a packet.
    pub interleaves: bool,
    /// The messages that a node may leave waiting in its own memory, and go on computing.
    pub host_queue: u32,
    /// A message is one packet of flits, whose header travels beside the data.
    #[doc(hidden)]
    pub carries_flits: bool,
    /// Even two messages from one source can come out interleaved.
    #[doc(hidden)]
    pub mixes_messages: bool,
    /// The most words that cross a stream port in a cycle.
    #[doc(hidden)]
    pub beat_words: u32,
    link_width: u32,
}

/// The most that one flow can get of a link's rate, where that is not all.
#[derive(Clone, Debug, PartialEq)]
pub struct Ceiling {
    pub share: f64,
    /// Completes the sentence "one flow can reach at most … because".
    pub cause: String,
    /// A parameter of the network, and the least value of it that lifts this limit.
    pub cure: Option<(&'static str, u32)>,
}

impl Contract {
    /// For packets of one size, which wait in buffers and come out of the network whole.
    pub fn packets(link_width: u32, header_words: u32, payload_words: u32) -> Self {
        Self {
            packet_words: Some(payload_words),
            ..Self::whole_messages(link_width, header_words)
        }
    }

    /// For messages that are not cut into packets.
    pub fn whole_messages(link_width: u32, header_words: u32) -> Self {
        Self {
            blocking: Blocking::Packets,
            packet_words: None,
            header_words,
            set_up_cycles: 0,
            interleaves: false,
            host_queue: 0,
            carries_flits: false,
            mixes_messages: false,
            beat_words: 1,
            link_width,
        }
    }

    /// The payload of the unit by which a link's time is counted: a packet, or else a flit or word.
    #[doc(hidden)]
    pub fn unit_payload_words(&self) -> u32 {
        self.packet_words.unwrap_or(self.beat_words)
    }

    /// The words that a message of `words` adds to a load, which counts whole flits.
    #[doc(hidden)]
    #[inline]
    pub fn loaded_words(&self, words: u32) -> u32 {
        match self.beat_words {
            1 => words,
            beat => words.next_multiple_of(beat),
        }
    }

    /// The cycles that this unit spends on a link.
    #[doc(hidden)]
    pub fn unit_cycles(&self) -> u32 {
        self.unit_words() * self.phits_per_word()
    }

    /// The cycles that a link takes for each word of payload, with its share of a packet's header.
    /// A load of 1 is a word in this time.
    pub fn payload_word_cycles(&self) -> f64 {
        f64::from(self.unit_cycles()) / f64::from(self.unit_payload_words())
    }

    /// The cycles for which a message of `words` keeps each link of its path busy.
    #[doc(hidden)]
    pub fn link_cycles(&self, words: u32) -> u32 {
        let message_header = self.packet_words.map_or(self.header_words, |_| 0);
        self.phits_per_word() * (self.port_cycles(words) + message_header)
    }

    /// Likewise for a stream port, with the path through the switch that serves it.
    #[doc(hidden)]
    pub fn port_cycles(&self, words: u32) -> u32 {
        words.div_ceil(self.unit_payload_words()) * self.unit_words()
    }

    /// Likewise for the port that sends it, which sends one whole message at a time.
    #[doc(hidden)]
    pub fn source_cycles(&self, words: u32) -> u32 {
        match self.packet_words {
            Some(_) => self.port_cycles(words),
            None => self.link_cycles(words) + self.set_up_cycles,
        }
    }

    pub(crate) fn unit_words(&self) -> u32 {
        (self.packet_words).map_or(1, |payload| self.header_words + payload)
    }

    /// A phit is what a link carries in one cycle.
    pub(crate) fn phits_per_word(&self) -> u32 {
        WORD_BITS.div_ceil(self.link_width)
    }
}
