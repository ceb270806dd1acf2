//! The stages and sizes of an adapter, for one shape on one network.

use super::shape::{Shape, WORD_BYTES};
use crate::Site;
use crate::packet::{NUMBER_BITS, TAG_BITS};
use ocube_netlist::ir::width_of;

/// What makes messages whole.
#[derive(Clone, Copy, Debug)]
pub(super) struct Store {
    pub longest_bytes: u32,
    /// The network would interleave or reorder them, so a sender must ask for the receiver's room.
    pub has_handshakes: bool,
    /// The words of a packet, if those of one message can overtake each other.
    pub numbered_packet_words: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub(super) nodes: u32,
    pub(super) keep: bool,
    /// The bytes of a beat on the user's side, and on the router's.
    pub(super) user_lanes: usize,
    pub(super) network_lanes: usize,
    pub(super) store: Option<Store>,
    /// Of `tuser` as the router gives it.
    pub(super) received_user_bits: u32,
}

impl Layout {
    /// `shape` must have been [validated](Shape::validate) for `site`.
    pub fn new(shape: Shape, site: &Site, keeps_order: bool) -> Self {
        let contract = &site.contract;
        let numbered_packet_words = contract.packet_words.filter(|_| !keeps_order);
        let longest = shape.longest_bytes();
        let user_bytes = match shape.keep {
            true => shape.data_bits / u8::BITS,
            false => shape.words() * WORD_BYTES,
        };
        Self {
            nodes: site.fabric.nodes(),
            keep: shape.keep,
            user_lanes: user_bytes as usize,
            network_lanes: (contract.beat_words * WORD_BYTES) as usize,
            store: shape.is_whole(contract).then(|| Store {
                longest_bytes: shape.stored_bytes(longest),
                has_handshakes: !(keeps_order && shape.stays_together(Some(longest), contract)),
                numbered_packet_words,
            }),
            received_user_bits: TAG_BITS + numbered_packet_words.map_or(0, |_| NUMBER_BITS),
        }
    }

    /// Whether each message is three on the router's ports: a request, a grant and the data.
    pub fn has_handshakes(&self) -> bool {
        self.handshakes().is_some()
    }

    /// The bits of `m_axis_tuser` that mean something.
    pub fn user_bits(&self) -> u32 {
        self.store.map_or(self.received_user_bits, |_| TAG_BITS)
    }

    pub(super) fn handshakes(&self) -> Option<Store> {
        self.store.filter(|it| it.has_handshakes)
    }

    /// A message's last word tells its length, since no request does.
    pub(super) fn marks_lengths(&self) -> bool {
        self.keep && !self.has_handshakes()
    }

    pub(super) fn node_bits(&self) -> u32 {
        width_of(self.nodes - 1)
    }

    pub(super) fn user_words(&self) -> usize {
        self.user_lanes.div_ceil(WORD_BYTES as usize)
    }

    pub(super) fn network_words(&self) -> usize {
        self.network_lanes / WORD_BYTES as usize
    }
}
