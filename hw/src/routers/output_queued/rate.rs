//! How much of a link's rate one channel can use, from the loops that the blocks' latencies make.

use super::sizes::Sizes;
use crate::packet::WORD_BITS;
use crate::routing::Protection;
use crate::{Ceiling, Switching};

/// Cycles from a word's last phit leaving the sender until it is at the head of the far buffer.
const LINK_CYCLES: u32 = 4;

/// From a word leaving that buffer until the sender can spend the credit for it.
const CREDIT_CYCLES: u32 = 2;

/// From a word entering an output FIFO until its first phit leaves.
const QUEUE_CYCLES: u32 = 2;

impl Sizes {
    /// A link brings a word in every cycle, as fast as the switch takes them.
    pub fn has_word_links(&self) -> bool {
        self.link_width == WORD_BITS && !self.has_cells
    }

    /// How many words before a packet's last its credit goes back. This lets two places cover the
    /// credit loop where a packet leaves the buffer no faster than it came.
    pub fn credit_lead(&self) -> u32 {
        match self.has_word_links() && self.switching != Switching::Wormhole {
            true => (LINK_CYCLES + CREDIT_CYCLES - 2).min(self.packet_words() - 1),
            false => 0,
        }
    }

    /// The limit that the credits of a reliable link set, if they keep its cells from being full.
    pub fn ceiling_with_cells(&self, protection: Protection) -> Option<Ceiling> {
        let ((_, places), words) = (self.depths(), self.credit_words());
        let (key, per_cell) = match self.switching {
            Switching::Wormhole => ("queue_words", protection.cell_payload),
            _ => ("input_buffer", 1),
        };
        // A packet's words enter the end, leave the far one, and cross the switch there.
        let passes = 2 + u32::from(self.switching == Switching::StoreForward);
        let moving = passes * words * (WORD_BITS / self.ram_width);
        let cells = protection.credit_loop_cells(moving + LINK_CYCLES + CREDIT_CYCLES);
        // A worm's flits do not come in step with the cells, so some wait for one more.
        let enough = per_cell * (cells + u32::from(self.switching == Switching::Wormhole));
        (places < enough).then(|| Ceiling {
            share: protection.payload_share()
                * (f64::from(places) / f64::from(per_cell * cells)).min(1.0),
            cause: format!(
                "`network.{key}` is too small to fill a reliable link's cells; {enough} is enough"
            ),
            cure: Some((key, enough)),
        })
    }

    /// `None` if a flow between two neighbours can fill their link.
    pub fn ceiling(&self) -> Option<Ceiling> {
        let phits = self.phits_per_word();
        // A narrow RAM adds a cycle to each write and to each read.
        let slow = u32::from(self.ram_width < WORD_BITS);
        let (words, word_cycles) = (self.credit_words(), phits + slow);
        let on_link = phits + (words - 1) * word_cycles;
        let grant = u32::from(!self.has_word_links());
        let credit_loop = on_link - 1 + LINK_CYCLES + 2 * slow + CREDIT_CYCLES - self.credit_lead();
        // Each place of a buffer carries `words` once in every turn of its loop.
        let looped = |places: u32, cycles: f64, key: &'static str| {
            let depth = (cycles / f64::from(words * word_cycles)).ceil() as u32;
            Ceiling {
                share: f64::from(places * words * phits) / cycles,
                cause: format!("`network.{key}` is too small to keep it busy; {depth} is enough"),
                cure: Some((key, depth)),
            }
        };
        let mut ceilings = vec![Ceiling {
            share: f64::from(phits) / f64::from(word_cycles),
            cause: "it rests after each word while `network.ram_width` is 16".into(),
            cure: None,
        }];
        if self.switching == Switching::Wormhole {
            // Only a turn that has a packet's first word in it waits for a grant.
            let headers = (f64::from(self.queue_words) / f64::from(self.packet_words())).min(1.0);
            let cycles = f64::from(credit_loop) + f64::from(grant) * headers;
            ceilings.push(looped(self.queue_words, cycles, "queue_words"));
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
                    "input_buffer",
                ),
                looped(self.queue, queue_loop.into(), "queue"),
            ]);
        }
        (ceilings.into_iter())
            .filter(|ceiling| ceiling.share < 1.0)
            .min_by(|a, b| a.share.total_cmp(&b.share))
    }
}
