//! Reads what a packet FIFO holds from its registers and RAM, so that watching costs no logic.

use crate::Machine;
use crate::packet::ADDRESS_BITS;
use ocube_netlist::ir::mask;
use ocube_netlist::{KindId, RamId, SignalId};

/// One packet FIFO of every node.
#[derive(Clone)]
pub struct Queue {
    /// The block that holds it, such as `sender_2`.
    pub block: String,
    /// The dimension of its link; `None` for the processor's queue.
    pub dimension: Option<u32>,
    /// Registers that only an output FIFO has.
    pub occupancy: Option<SignalId>,
    pub credits: Option<SignalId>,
    tail: SignalId,
    fetched: SignalId,
    head_valid: SignalId,
    position: SignalId,
    ram: RamId,
    address_mask: u32,
    frame_words: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QueueState {
    /// Packets that the reader can see, the one that is leaving included.
    pub packets: u32,
    /// The source and destination of the oldest.
    pub head: Option<(u32, u32)>,
}

impl Queue {
    pub(crate) fn new(
        machine: &Machine,
        node: KindId,
        block: String,
        dimension: Option<u32>,
    ) -> Self {
        let design = machine.design();
        let of_fifo = |register| machine.signal(&format!("{block}.fifo.{register}"));
        Self {
            dimension,
            occupancy: design.signal(node, &format!("{block}.occupancy")),
            credits: design.signal(node, &format!("{block}.credits")),
            tail: of_fifo("tail"),
            fetched: of_fifo("fetched"),
            head_valid: of_fifo("loaded"),
            position: of_fifo("position"),
            ram: design
                .ram(node, &format!("{block}.fifo.words"))
                .expect("every FIFO has its RAM"),
            address_mask: mask(design.width(of_fifo("tail"))),
            frame_words: machine.network().frame_words(),
            block,
        }
    }

    /// [`Self::state`] changes only when one of these does.
    pub fn registers(&self) -> [SignalId; 4] {
        [self.tail, self.fetched, self.head_valid, self.position]
    }

    /// No state has more packets than this.
    pub fn packets_bound(&self) -> u32 {
        (self.address_mask + 1).div_ceil(self.frame_words)
    }

    /// `read` and `read_ram` give the values in one node.
    pub fn state(
        &self,
        read: impl Fn(SignalId) -> u32,
        read_ram: impl Fn(RamId, u32) -> u32,
    ) -> QueueState {
        let behind = read(self.head_valid) + read(self.position);
        let ahead = read(self.tail).wrapping_sub(read(self.fetched)) & self.address_mask;
        let packets = (behind + ahead).div_ceil(self.frame_words);
        let head = (packets > 0).then(|| {
            let route = read_ram(
                self.ram,
                read(self.fetched).wrapping_sub(behind) & self.address_mask,
            );
            (route >> ADDRESS_BITS, route & mask(ADDRESS_BITS))
        });
        QueueState { packets, head }
    }
}
