//! What went wrong in a run, and what that cost.

use serde::Serialize;

/// Every figure covers the whole run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FaultFigures {
    /// Wires that were flipped.
    pub bit_errors: u64,
    /// Cells that failed their CRC, and cells that were sent again.
    pub bad_cells: u64,
    pub replays: u64,
    /// Errors that the S-cube's code corrected.
    pub corrected: u64,
    /// The links that the hardware has found to be down, and the routers of each.
    pub dead_links: u64,
    pub down_links: Vec<[u32; 2]>,
    /// Nodes that died with their routers, and those that died alone.
    pub dead_nodes: u64,
    pub dead_processors: u64,
    /// Messages that were dropped because their destination is dead or cut off.
    pub unreachable: u64,
    /// Messages of which a packet ended inside a dead router.
    pub lost: u64,
}
