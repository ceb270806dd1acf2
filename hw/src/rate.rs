//! How much of a link's rate one channel can use, from the loops that the blocks' latencies make.

use crate::packet::WORD_BITS;
use crate::{Network, Switching};

/// Cycles from a word's last phit leaving the sender until it is at the head of the far buffer.
const LINK_CYCLES: u32 = 4;

/// From a word leaving that buffer until the sender can spend the credit for it.
const CREDIT_CYCLES: u32 = 2;

/// From a word entering an output FIFO until its first phit leaves.
const QUEUE_CYCLES: u32 = 2;

/// A circuit's probe and tag.
const CIRCUIT_HEADER_WORDS: u32 = 3;

/// The handshakes that set up and release a circuit of one link.
const CIRCUIT_CYCLES: u32 = 13;

/// The most that one flow can get of a link's rate, where that is not all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ceiling {
    pub share: f64,
    pub limit: Limit,
}

/// What sets a [`Ceiling`]. A buffer comes with the least depth that would lift its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    RamWidth,
    InputBuffer(u32),
    Queue(u32),
    QueueWords(u32),
    CircuitSetUp,
}

impl Network {
    /// A link brings a word in every cycle, as fast as the switch takes them.
    pub(crate) fn has_word_links(&self) -> bool {
        self.link_width == WORD_BITS
    }

    /// How many words before a packet's last its credit goes back. This lets two places cover the
    /// credit loop where a packet leaves the buffer no faster than it came.
    pub(crate) fn credit_lead(&self) -> u32 {
        match self.has_word_links() && self.switching != Switching::Wormhole {
            true => (LINK_CYCLES + CREDIT_CYCLES - 2).min(self.frame_words() - 1),
            false => 0,
        }
    }

    /// The cycles that a link takes for each word of payload, with its share of the header. A load
    /// of 1 is a word in this time.
    #[doc(hidden)]
    pub fn payload_word_cycles(&self) -> f64 {
        f64::from(self.frame_cycles()) / f64::from(self.payload_words())
    }

    /// The cycles for which a message of `words` keeps each link of its path busy.
    #[doc(hidden)]
    pub fn link_cycles(&self, words: u32) -> u32 {
        self.phits_per_word() * self.port_cycles(words)
            + match self.switching {
                Switching::Circuit => self.phits_per_word() * CIRCUIT_HEADER_WORDS,
                _ => 0,
            }
    }

    /// Likewise for a stream port, with the path through the switch that serves it.
    #[doc(hidden)]
    pub fn port_cycles(&self, words: u32) -> u32 {
        words.div_ceil(self.payload_words()) * self.frame_words()
    }

    /// Likewise for the port that sends it. A source has one circuit at a time.
    #[doc(hidden)]
    pub fn source_cycles(&self, words: u32) -> u32 {
        match self.switching {
            Switching::Circuit => self.link_cycles(words) + CIRCUIT_CYCLES,
            _ => self.port_cycles(words),
        }
    }

    /// `None` if a flow between two neighbours can fill their link. Only circuits depend on
    /// `message_words`, the mean length.
    #[doc(hidden)]
    pub fn ceiling(&self, message_words: f64) -> Option<Ceiling> {
        let phits = self.phits_per_word();
        if self.switching == Switching::Circuit {
            let payload = message_words * f64::from(phits);
            let set_up = f64::from(CIRCUIT_HEADER_WORDS * phits + CIRCUIT_CYCLES);
            return Some(Ceiling {
                share: payload / (payload + set_up),
                limit: Limit::CircuitSetUp,
            });
        }
        // A narrow RAM adds a cycle to each write and to each read.
        let slow = u32::from(self.ram_width < WORD_BITS);
        let (words, word_cycles) = (self.credit_words(), phits + slow);
        let on_link = phits + (words - 1) * word_cycles;
        let grant = u32::from(!self.has_word_links());
        let credit_loop = on_link - 1 + LINK_CYCLES + 2 * slow + CREDIT_CYCLES - self.credit_lead();
        // Each place of a buffer carries `words` once in every turn of its loop.
        let looped = |places: u32, cycles: f64, limit: fn(u32) -> Limit| Ceiling {
            share: f64::from(places * words * phits) / cycles,
            limit: limit((cycles / f64::from(words * word_cycles)).ceil() as u32),
        };
        let mut ceilings = vec![Ceiling {
            share: f64::from(phits) / f64::from(word_cycles),
            limit: Limit::RamWidth,
        }];
        if self.switching == Switching::Wormhole {
            // Only a turn that has a packet's first word in it waits for a grant.
            let headers = (f64::from(self.queue_words) / f64::from(self.frame_words())).min(1.0);
            let cycles = f64::from(credit_loop) + f64::from(grant) * headers;
            ceilings.push(looped(self.queue_words, cycles, Limit::QueueWords));
        } else {
            let stored = match self.switching {
                Switching::StoreForward => grant + (words - 1) * (1 + slow),
                _ => 0,
            };
            let queue_loop = 1 + QUEUE_CYCLES + 2 * slow + on_link;
            ceilings.extend([
                looped(
                    self.input_buffer,
                    (credit_loop + stored).into(),
                    Limit::InputBuffer,
                ),
                looped(self.queue, queue_loop.into(), Limit::Queue),
            ]);
        }
        (ceilings.into_iter())
            .filter(|ceiling| ceiling.share < 1.0)
            .min_by(|a, b| a.share.total_cmp(&b.share))
    }
}
