//! Which node's subordinate has which addresses.

use ocube_netlist::ir::width_of;

/// No AXI burst crosses a multiple of this, so none can span two regions.
pub const PAGE_BYTES: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub base: u64,
    /// Its highest address.
    pub last: u64,
    pub node: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AddressMap {
    /// The highest bits of an address are its node.
    EqualShares,
    /// Whole pages, ascending and without overlap.
    Listed(Vec<Region>),
}

impl AddressMap {
    /// Ascending.
    pub fn regions(&self, address_bits: u32, nodes: u32) -> Vec<Region> {
        let share = 1u128 << share_bits(address_bits, nodes);
        let of_node = |node| Region {
            base: (u128::from(node) * share) as u64,
            last: (u128::from(node + 1) * share - 1) as u64,
            node,
        };
        match self {
            Self::EqualShares => (0..nodes).map(of_node).collect(),
            Self::Listed(regions) => regions.clone(),
        }
    }
}

/// The bits of an address within one of the equal shares.
pub(super) fn share_bits(address_bits: u32, nodes: u32) -> u32 {
    address_bits.saturating_sub(width_of(nodes - 1))
}

impl Region {
    /// Cuts it into aligned powers of two, each as the bits that its addresses share and their value.
    pub(super) fn blocks(&self) -> Vec<(u64, u64)> {
        let (mut base, end) = (u128::from(self.base), u128::from(self.last) + 1);
        let mut blocks = Vec::new();
        while base < end {
            let size = 1u128 << base.trailing_zeros().min((end - base).ilog2());
            blocks.push((!(size - 1) as u64, base as u64));
            base += size;
        }
        blocks
    }
}
