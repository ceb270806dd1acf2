//! What a user asks of a stream port, and what a network must add to give it.

use crate::error::require;
use crate::packet::{NUMBER_BITS, WORD_BITS};
use crate::{Contract, Error, Site};

pub(super) const WORD_BYTES: u32 = WORD_BITS / u8::BITS;
const MAX_DATA_BITS: u32 = 512;
const USUAL_LONGEST_BYTES: u32 = 256;
/// A request gives its message's length in 16 bits.
const MAX_STORED_BYTES: u32 = 32 * 1024;

/// How messages arrive. The default is as the network gives them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Delivery {
    /// Whole, and in order between each pair of nodes. `None` means if a length is stated, or if the
    /// shape cannot work otherwise.
    pub whole: Option<bool>,
    pub longest_bytes: Option<u32>,
}

/// The user's side of a stream port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub data_bits: u32,
    /// It has `tkeep`, so lengths are exact to the byte.
    pub keep: bool,
    /// It has `tlast`. Otherwise every beat is a message.
    pub last: bool,
    pub delivery: Delivery,
}

impl Shape {
    pub fn validate(&self, site: &Site) -> Result<(), Error> {
        let (bits, contract) = (self.data_bits, &site.contract);
        let is_in_range = (1..=MAX_DATA_BITS).contains(&bits);
        require(is_in_range, "ports.data_bits", bits, "from 1 to 512")?;
        require(
            !self.keep || matches!(bits, 8 | 16) || bits.is_multiple_of(WORD_BITS),
            "ports.data_bits",
            bits,
            "8, 16 or a multiple of 32, for a port with `tkeep`",
        )?;
        if !self.is_whole(contract) {
            return match (self.need_of_whole(contract), self.delivery.longest_bytes) {
                (Some(need), _) => {
                    let expected = format!("`true`, since {need}");
                    require(false, "ports.whole_messages", false, expected)
                }
                (None, longest) => require(
                    longest.is_none(),
                    "ports.whole_messages",
                    false,
                    "`true` while `ports.longest_message` is set",
                ),
            };
        }
        require(
            !(contract.interleaves && contract.packet_words.is_some()),
            "ports.whole_messages",
            true,
            "`false` with a router that interleaves the words of its packets; choose another router",
        )?;

        let numbered = (contract.packet_words).map(|words| (words * WORD_BYTES) << NUMBER_BITS);
        let (room, reason) = match numbered.filter(|&bytes| bytes < MAX_STORED_BYTES) {
            Some(bytes) => (bytes, ", which is 256 packets of `network.packet_bits`"),
            None => (MAX_STORED_BYTES, ""),
        };
        let (least, most) = match self.keep {
            true => (1, room),
            false => {
                let beats = room / (self.words() * WORD_BYTES);
                (self.beat_bytes(), beats * self.beat_bytes())
            }
        };
        let longest = self.longest_bytes();
        require(
            (least..=most).contains(&longest),
            "ports.longest_message",
            longest,
            format_args!("from {least} to {most} bytes{reason}"),
        )
    }

    /// The words that cross the router's port at once, where a flit has room for `flit_words`. A beat
    /// is cut into equal parts.
    pub fn beat_words(&self, flit_words: u32) -> u32 {
        let words = self.words();
        let fitting = (1..=flit_words.min(words)).rfind(|&part| words.is_multiple_of(part));
        fitting.unwrap_or(1)
    }

    /// Whether the network carries just the user's words, so that any node can be at the other end.
    pub fn is_transparent(&self, contract: &Contract) -> bool {
        !self.keep && !self.is_whole(contract)
    }

    /// Says so if messages are made whole although nobody asked for it.
    pub fn note(&self, contract: &Contract) -> Option<String> {
        let need = self.need_of_whole(contract)?;
        (self.delivery == Delivery::default()).then(|| {
            format!(
                "`ports.whole_messages` is on, for messages of up to {} bytes, since {need}",
                self.longest_bytes()
            )
        })
    }

    pub fn is_whole(&self, contract: &Contract) -> bool {
        let Delivery {
            whole,
            longest_bytes,
        } = self.delivery;
        whole.unwrap_or_else(|| longest_bytes.is_some() || self.need_of_whole(contract).is_some())
    }

    /// The limit on a whole message.
    pub fn longest_bytes(&self) -> u32 {
        let usual = match self.last {
            true => USUAL_LONGEST_BYTES,
            false => self.beat_bytes(),
        };
        self.delivery.longest_bytes.unwrap_or(usual)
    }

    /// The 32-bit words of a beat.
    pub fn words(&self) -> u32 {
        self.data_bits.div_ceil(WORD_BITS).max(1)
    }

    /// That limit as the adapter counts it. Without `tkeep`, every beat is padded to whole words.
    pub(super) fn stored_bytes(&self, bytes: u32) -> u32 {
        match self.keep {
            true => bytes,
            false => bytes / self.beat_bytes() * self.words() * WORD_BYTES,
        }
    }

    /// Whether nothing can come between the words of a message of up to `bytes`.
    pub(super) fn stays_together(&self, bytes: Option<u32>, contract: &Contract) -> bool {
        // The mark of a length can take one more word.
        let words = bytes.map(|it| self.stored_bytes(it) / WORD_BYTES + u32::from(self.keep));
        let fits = |packet| words.is_some_and(|words| words <= packet);
        fits(1) || (!contract.interleaves && contract.packet_words.is_none_or(fits))
    }

    fn beat_bytes(&self) -> u32 {
        self.data_bits.div_ceil(u8::BITS).max(1)
    }

    /// Why it cannot work unless messages are made whole, if it cannot.
    fn need_of_whole(&self, contract: &Contract) -> Option<String> {
        if self.stays_together((!self.last).then(|| self.beat_bytes()), contract) {
            return None;
        }
        let (words, bits) = (self.words(), self.data_bits);
        let fills_packets = (contract.packet_words).is_some_and(|it| it.is_multiple_of(words));
        let beats_stay_together =
            words == contract.beat_words || (fills_packets && !contract.interleaves);
        let victim = match (self.keep, beats_stay_together) {
            (true, _) => "the end of a message with `tkeep`".into(),
            (false, false) => format!("a beat of {bits} bits"),
            (false, true) => return None,
        };
        Some(format!(
            "this network interleaves messages, and could split {victim}"
        ))
    }
}
