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
    /// Messages that were due from a port after its death. They do not count as sent.
    pub unsent: u64,
    /// A fault itself ended the run, so the traffic is not to blame.
    #[doc(hidden)]
    #[serde(skip)]
    pub is_fatal: bool,
}

impl FaultFigures {
    /// The messages that never arrived, in words.
    pub(crate) fn casualties(&self) -> Option<String> {
        let kinds = [
            (self.unreachable, "for dead or unreachable nodes"),
            (self.lost, "inside dead routers"),
            (self.unsent, "due from dead nodes"),
        ];
        let kinds = kinds.iter().filter(|it| it.0 > 0);
        let kinds = Vec::from_iter(kinds.map(|(count, kind)| format!("{count} {kind}")));
        (!kinds.is_empty()).then(|| format!("some messages never arrived: {}", kinds.join(", ")))
    }
}
