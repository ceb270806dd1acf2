//! What follows for the bridges from their parameters and their network.

use super::format::{PLACE_BITS, STROBE_GROUP};
use super::parameters::Axi;
use crate::Site;
use crate::packet::WORD_BITS;
use ocube_netlist::ir::{mask, width_of};

/// Where messages are not cut into packets, other responses wait behind so many transfers at most.
const LONGEST_MESSAGE: u32 = 64;

/// Lets several short bursts be under way, however short the longest is.
const SMALLEST_BUFFER_BEATS: u32 = 64;

pub struct Layout {
    pub axi: Axi,
    pub nodes: u32,
    /// The words of a transfer.
    pub lanes: usize,
    /// The transfers of a beat: a power of two.
    pub parts: u32,
    pub keeps_order: bool,
    /// The transfers of a packet, if the network cuts messages into packets.
    packet: Option<u32>,
}

impl Layout {
    pub fn new(axi: &Axi, site: &Site, keeps_order: bool) -> Self {
        let lanes = site.contract.beat_words;
        Self {
            axi: axi.clone(),
            nodes: site.fabric.nodes(),
            lanes: lanes as usize,
            parts: axi.data_bits / WORD_BITS / lanes,
            keeps_order,
            packet: site.contract.packet_words.map(|words| words / lanes),
        }
    }

    pub fn beat_words(&self) -> usize {
        self.lanes * self.parts as usize
    }

    pub fn node_bits(&self) -> u32 {
        width_of(self.nodes - 1)
    }

    pub fn slot_bits(&self) -> u32 {
        self.axi.in_flight.ilog2()
    }

    /// The bits in use of an address's lower and upper word.
    pub fn address_masks(&self) -> [u32; 2] {
        let bits = self.axi.address_bits;
        [bits.min(WORD_BITS), bits.saturating_sub(WORD_BITS)].map(mask)
    }

    pub fn header_words(&self) -> u32 {
        1 + self.axi.address_bits.div_ceil(WORD_BITS)
    }

    pub fn header_parts(&self) -> u32 {
        self.header_words().div_ceil(self.lanes as u32)
    }

    /// The transfers of a write's data and strobes.
    pub fn write_transfers(&self, beats: u32) -> u32 {
        let data = beats * self.parts;
        data + data.div_ceil(STROBE_GROUP)
    }

    /// The most beats that can follow their header. A longer write is pulled.
    pub fn longest_direct_write(&self) -> u32 {
        let fits = |&beats: &u32| {
            let transfers = self.header_parts() + self.write_transfers(beats);
            self.packet.is_none_or(|packet| transfers <= packet)
        };
        (1..=self.axi.longest_burst).take_while(fits).count() as u32
    }

    pub fn pulls_writes(&self) -> bool {
        self.longest_direct_write() < self.axi.longest_burst
    }

    /// Messages of data start at multiples of 2 to this power, so their offsets need fewer bits.
    pub fn granule_shift(&self) -> u32 {
        self.packet.unwrap_or(u32::MAX).min(self.parts).ilog2()
    }

    /// The most transfers in a message of class 1.
    pub fn message_transfers(&self) -> u32 {
        self.packet.unwrap_or(LONGEST_MESSAGE) >> self.granule_shift() << self.granule_shift()
    }

    /// The most transfers that one burst has in a buffer.
    pub fn burst_transfers(&self) -> u32 {
        self.write_transfers(self.axi.longest_burst)
    }

    /// The most transactions in flight that a tag can tell apart, beside an offset.
    pub fn most_in_flight(&self) -> u32 {
        let offset_bits = width_of((self.burst_transfers() - 1) >> self.granule_shift());
        1 << PLACE_BITS.saturating_sub(offset_bits)
    }

    /// A buffer has room for two of the longest reads.
    pub fn buffer_address_bits(&self) -> u32 {
        let beats = (2 * self.axi.longest_burst).max(SMALLEST_BUFFER_BEATS);
        width_of(beats * self.parts - 1)
    }
}
