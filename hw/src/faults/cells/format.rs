//! What a cell holds, and the sizes that follow from that.
//!
//! | Bits of the control word, from 0 | Meaning |
//! | --- | --- |
//! | 4 | The sequence number |
//! | 4 | The acknowledgement: the sequence number that this end expects next |
//! | 1 | Changes to ask for a replay |
//! | Enough for the payload | The beats in use |
//! | Enough for the channels, unless each beat has its own | The channel |
//! | An equal share for each channel | The credits that go back |

use crate::Error;
use crate::error::require;
use crate::packet::WORD_BITS;
use crate::routing::Protection;
use ocube_netlist::ir::{mask, width_of};

/// The cells that may await their acknowledgement.
pub const WINDOW: u32 = 8;
/// Where the control word's beats in use begin.
pub const COUNT_OFFSET: u32 = 9;
/// The beats that a router may still give after it is told to stop.
const STOPPING_BEATS: u32 = 8;

/// The cells of one machine's links.
#[derive(Clone, Debug)]
pub struct CellFormat {
    /// The bits of each word of a beat. The first has 32.
    pub(crate) words: Vec<u32>,
    /// The wires that carry the first word.
    pub(crate) phit_bits: u32,
    pub(crate) channels: u32,
    /// Each beat is a flit, whose channel and tail bit go on wires of their own.
    pub(crate) has_sidebands: bool,
    /// A payload is one whole packet, for which one credit stands.
    pub(crate) is_packet: bool,
    /// The places in each channel's input buffer.
    pub(crate) buffer: u32,
    /// The router takes a beat only in every other cycle.
    pub(crate) rests: bool,
    /// The most cycles by which a line is slower than plain wires.
    pub(crate) longest_delay: u32,
    pub(crate) protection: Protection,
    pub(crate) cable: Option<Cable>,
}

/// What a link needs in order to join two boards, whose clocks are unrelated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cable {
    /// The cycles for which each phit is held: an even number, and at least 4.
    pub hold_cycles: u32,
    /// Words of slow wires, of which each cell carries a sample.
    pub level_words: u32,
}

impl CellFormat {
    /// The phits of a cell on a cable.
    pub fn cable_phits(&self, cable: Cable) -> u32 {
        (self.payload() + cable.level_words + Protection::FRAMING_BEATS) * self.phits()
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let most = WORD_BITS - self.credit_offset();
        let expected = format!(
            "fewer, since a cell has room for the credits of {most} channels, and with classes and spares a link has {}",
            self.channels
        );
        require(
            self.credit_bits() > 0,
            "virtual_channels",
            self.channels,
            expected,
        )
    }

    pub(crate) fn payload(&self) -> u32 {
        self.protection.cell_payload
    }

    /// The most credits of one channel that a cell returns.
    pub(crate) fn most_credits(&self) -> u32 {
        mask(self.credit_bits()).min(self.payload())
    }

    /// The bits of each word that is on the line in one cycle.
    pub fn line(&self) -> Vec<u32> {
        let mut line = self.received();
        line[0] = self.phit_bits;
        line
    }

    /// A beat's words, and then its tag: the tail bit, and above that the channel.
    pub(super) fn stored(&self) -> Vec<u32> {
        [&self.words[..], &[1 + width_of(self.channels - 1)]].concat()
    }

    /// Those of them that cross the line.
    pub(super) fn received(&self) -> Vec<u32> {
        self.stored()[..self.words.len() + usize::from(self.has_sidebands)].into()
    }

    pub(super) fn phits(&self) -> u32 {
        WORD_BITS / self.phit_bits
    }

    pub(super) fn level_words(&self) -> u32 {
        self.cable.map_or(0, |cable| cable.level_words)
    }

    /// The beat that is the control word. The CRC follows it.
    pub(super) fn control_beat(&self) -> u32 {
        self.payload() + self.level_words()
    }

    pub(super) fn count_bits(&self) -> u32 {
        width_of(self.payload())
    }

    pub(super) fn channel_offset(&self) -> u32 {
        COUNT_OFFSET + self.count_bits()
    }

    pub(super) fn channel_bits(&self) -> u32 {
        if self.has_sidebands {
            0
        } else {
            width_of(self.channels - 1)
        }
    }

    pub(super) fn credit_offset(&self) -> u32 {
        self.channel_offset() + self.channel_bits()
    }

    pub(super) fn credit_bits(&self) -> u32 {
        let needed = if self.is_packet { 1 } else { self.count_bits() };
        needed.min((WORD_BITS - self.credit_offset()) / self.channels)
    }

    /// Where each channel's credits are in the control word.
    pub(super) fn credit_offsets(&self) -> impl Iterator<Item = u32> {
        (0..self.channels).map(|channel| self.credit_offset() + channel * self.credit_bits())
    }

    /// The router is stopped while more beats than this await their first cell.
    pub(super) fn backlog(&self) -> u32 {
        2 * self.payload()
    }

    /// The replay buffer has room for the window, the backlog, and a packet that has begun.
    pub(super) fn address_bits(&self) -> u32 {
        width_of((WINDOW + 1) * self.payload() + self.backlog() + STOPPING_BEATS)
    }

    /// The cells after which an acknowledgement is overdue. A cable's far end may be the slower.
    pub(super) fn timeout(&self) -> u32 {
        match self.cable {
            Some(_) => WINDOW,
            None => 3 + (2 * self.longest_delay + 8).div_ceil(self.protection.cell_cycles),
        }
    }
}
