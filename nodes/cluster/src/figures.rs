//! What a cluster adds to the report, as sums over all nodes.

use ocube_sim::{Figure, Report};

pub const ACCESSES: Figure = Figure::new("accesses", "Accesses to data", "");
pub const HITS: Figure = Figure::new("hits", "Hits", "");
pub const STALLS: Figure = Figure::new("stall_cycles", "Stalled for the bus", "cycles");
pub const CLAIMS: Figure = Figure::new("claims", "Blocks claimed", "");
pub const INSTRUCTION_MISSES: Figure = Figure::new("instruction_misses", "Instruction misses", "");
pub const DMA_TRANSACTIONS: Figure = Figure::new("dma_transactions", "DMA transactions", "");
pub const BUS_UTILISATION: Figure = Figure::new("bus_utilisation", "Bus utilisation", "");

/// The transactions of the data caches, and their cycles.
pub struct TrafficFigures {
    pub swap_ins: Figure,
    pub swap_outs: Figure,
    pub transfers: Figure,
    pub invalidations: Figure,
    pub cycles: Figure,
    pub swap_out_cycles: Figure,
    pub transfer_cycles: Figure,
}

pub const OF_MEMORY: TrafficFigures = TrafficFigures {
    swap_ins: Figure::new("swap_ins", "Swap-ins", ""),
    swap_outs: Figure::new("swap_outs", "Swap-outs", ""),
    transfers: Figure::new("transfers", "Transfers", ""),
    invalidations: Figure::new("invalidations", "Invalidations", ""),
    cycles: Figure::new("bus_cycles", "Bus, for data", "cycles"),
    swap_out_cycles: Figure::new("swap_out_cycles", "Bus, for swap-outs", "cycles"),
    transfer_cycles: Figure::new("transfer_cycles", "Bus, for transfers", "cycles"),
};

/// Those in `node.bus_range`.
pub const OF_RANGE: TrafficFigures = TrafficFigures {
    swap_ins: Figure::new("range_swap_ins", "Range: swap-ins", ""),
    swap_outs: Figure::new("range_swap_outs", "Range: swap-outs", ""),
    transfers: Figure::new("range_transfers", "Range: transfers", ""),
    invalidations: Figure::new("range_invalidations", "Range: invalidations", ""),
    cycles: Figure::new("range_bus_cycles", "Range: bus, all", "cycles"),
    swap_out_cycles: Figure::new("range_swap_out_cycles", "Range: bus, swap-outs", "cycles"),
    transfer_cycles: Figure::new("range_transfer_cycles", "Range: bus, transfers", "cycles"),
};

pub const ALL: &[Figure] = &[
    ACCESSES,
    HITS,
    OF_MEMORY.swap_ins,
    OF_MEMORY.swap_outs,
    OF_MEMORY.transfers,
    OF_MEMORY.invalidations,
    CLAIMS,
    OF_MEMORY.cycles,
    OF_MEMORY.swap_out_cycles,
    OF_MEMORY.transfer_cycles,
    INSTRUCTION_MISSES,
    DMA_TRANSACTIONS,
    BUS_UTILISATION,
    STALLS,
    OF_RANGE.swap_ins,
    OF_RANGE.swap_outs,
    OF_RANGE.transfers,
    OF_RANGE.invalidations,
    OF_RANGE.cycles,
    OF_RANGE.swap_out_cycles,
    OF_RANGE.transfer_cycles,
];

pub fn add(report: &mut Report, counts: impl IntoIterator<Item = (Figure, u64)>) {
    let entry = |(figure, count): (Figure, u64)| (figure.key.into(), count as f64);
    report.figures.extend(counts.into_iter().map(entry));
}
