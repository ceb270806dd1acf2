//! What the links of a machine have against faults.

/// After so many in a row, a link is down.
pub const BAD_CELLS_TO_GO_DOWN: u32 = 32;

#[derive(Clone, Copy, Debug, Default)]
pub struct Protection {
    pub is_reliable: bool,
    /// The last virtual channels of each class, on which packets go round dead links.
    pub spares: u32,
    /// The links have inputs by which faults are injected.
    pub has_injection: bool,
    /// The words or flits that a cell has room for.
    pub cell_payload: u32,
    /// The cycles that a cell takes, or 0 if links carry none.
    pub cell_cycles: u32,
}

impl Protection {
    /// Each link between routers has a block at both ends.
    pub fn has_ends(&self) -> bool {
        self.is_reliable || self.has_injection
    }

    pub fn has_cells(&self) -> bool {
        self.cell_cycles > 0
    }

    /// Something outside the machine must inject its faults, or be its manager.
    pub fn needs_host(&self) -> bool {
        self.has_injection || self.spares > 0
    }

    /// The share of a link's rate that cells leave for packets.
    pub fn payload_share(&self) -> f64 {
        match self.has_cells() {
            true => {
                f64::from(self.cell_payload) / f64::from(self.cell_payload + Self::FRAMING_BEATS)
            }
            false => 1.0,
        }
    }

    /// The cells from spending a credit to spending it again, if the routers take `router_cycles`.
    /// The data takes one cell, and the credit waits for the end of another.
    pub fn credit_loop_cells(&self, router_cycles: u32) -> u32 {
        2 + (router_cycles + Self::END_CYCLES).div_ceil(self.cell_cycles)
    }

    /// The registers of the two ends that a credit's loop passes.
    const END_CYCLES: u32 = 8;

    /// A cell's control word and CRC.
    pub const FRAMING_BEATS: u32 = 2;
}
