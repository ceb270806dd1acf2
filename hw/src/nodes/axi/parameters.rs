//! The sizes of the bridges, and where the managers and subordinates are.

use super::map::AddressMap;
use ocube_netlist::ir::width_of;

/// The most beats in an AXI4 burst.
pub const MAX_BURST: u32 = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axi {
    /// A power of two from 32 to 512.
    pub data_bits: u32,
    pub address_bits: u32,
    /// Of a manager's IDs.
    pub id_bits: u32,
    /// The reads that one port can have under way, and likewise the writes. A power of two.
    pub in_flight: u32,
    /// In beats. It sizes the buffers, and a longer burst is answered with SLVERR.
    pub longest_burst: u32,
    /// Ascending. `None` is every node.
    pub managers: Option<Vec<u32>>,
    pub map: AddressMap,
    pub crosses_clocks: bool,
}

impl Axi {
    /// An exclusive access reaches its subordinate under a set bit, its node and its own ID.
    pub fn subordinate_id_bits(&self, nodes: u32) -> u32 {
        1 + width_of(nodes - 1) + self.id_bits
    }

    pub fn managers(&self, nodes: u32) -> Vec<u32> {
        (self.managers.clone()).unwrap_or_else(|| (0..nodes).collect())
    }
}
