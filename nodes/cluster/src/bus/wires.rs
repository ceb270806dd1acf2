//! The bus's commands, and its wires.

use ocube_netlist::prelude::*;

codes! {
    /// What a transaction does to one block. The code 0 is none.
    Command, decoded by CommandDecoder from 4 bits;
    /// Gets a copy to load from.
    Read = 1 => is_read,
    /// Gets the only copy.
    ReadExclusive = 2 => is_read_exclusive,
    /// Makes the master's copy the only one.
    Invalidate = 3 => is_invalidate,
    /// Gets the only copy, as zeros.
    Claim = 4 => is_claim,
    /// Returns a dirty block to memory.
    WriteBack = 5 => is_write_back,
    /// Gets the words and changes no state, for an instruction cache or a DMA engine.
    Peek = 6 => is_peek,
    /// A DMA engine stores a word, and the block leaves every cache for memory.
    Inject = 7 => is_inject,
    /// A store to one of the node's shared devices.
    Device = 8 => is_device,
    ;
    is_snooped = is_read | is_read_exclusive | is_invalidate | is_claim | is_peek | is_inject,
    wants_copy = is_read | is_read_exclusive | is_peek | is_inject,
    fills_cache = is_read | is_read_exclusive | is_claim,
    writes_memory = is_write_back | is_inject,
}

impl Command {
    pub const ALL: [Self; 8] = [
        Self::Read,
        Self::ReadExclusive,
        Self::Invalidate,
        Self::Claim,
        Self::WriteBack,
        Self::Peek,
        Self::Inject,
        Self::Device,
    ];

    pub fn constant(self) -> Constant<Bits<4>> {
        ocube_hw::cells::constant(self as u32)
    }
}

/// What the hub tells every cache.
#[derive(Default, LogicInterface, Documented)]
#[join = "Snoop"]
pub struct Broadcast {
    /// High for one cycle when `command` and `address` are new. They stay until `is_done`.
    pub is_announced: Signal<Out, Bit>,
    /// The transaction's code.
    pub command: Signal<Out, Bits<4>>,
    /// In words: that of the block, or of the word in `data`.
    pub address: Signal<Out, Bits<32>>,
    /// `data` holds a word of the block.
    pub has_data: Signal<Out, Bit>,
    /// That word.
    pub data: Signal<Out, Bits<32>>,
    /// The transaction's last cycle. Every tag changes at this edge.
    pub is_done: Signal<Out, Bit>,
    /// During `is_done`: another cache held the block.
    pub is_shared: Signal<Out, Bit>,
    /// During `is_done`: the device was busy, so the store must be made again.
    pub is_refused: Signal<Out, Bit>,
}

#[derive(Default, LogicInterface, Documented)]
#[documented_as(Broadcast)]
#[join = "Broadcast"]
pub struct Snoop {
    pub is_announced: Signal<In, Bit>,
    pub command: Signal<In, Bits<4>>,
    pub address: Signal<In, Bits<32>>,
    pub has_data: Signal<In, Bit>,
    pub data: Signal<In, Bits<32>>,
    pub is_done: Signal<In, Bit>,
    pub is_shared: Signal<In, Bit>,
    pub is_refused: Signal<In, Bit>,
}

inputs!(Snoop: is_announced, command, address, has_data, data, is_done, is_shared, is_refused);

pub const BROADCAST_WIRES: [&str; 8] = [
    "is_announced",
    "command",
    "address",
    "has_data",
    "data",
    "is_done",
    "is_shared",
    "is_refused",
];

/// What one core's caches tell the hub. The hub takes the OR over all cores, so each is 0 unless it is in use.
#[derive(Default, LogicInterface, Documented)]
#[join = "Slot"]
pub struct Master {
    /// Asks for the bus, until `command`.
    pub request: Signal<Out, Bit>,
    /// The bus is this core's, to the end of the transaction.
    pub is_granted: Signal<In, Bit>,
    /// For one cycle after the grant, the transaction's code.
    pub command: Signal<Out, Bits<4>>,
    /// The address in words, with `command`. Later, the data.
    pub word: Signal<Out, Bits<32>>,
    /// `word` is data.
    pub has_word: Signal<Out, Bit>,
    /// The cache puts off its snoop, for the sake of an `sc.w`.
    pub defers: Signal<Out, Bit>,
    /// The cache holds the block, from two cycles after its snoop.
    pub holds: Signal<Out, Bit>,
}

inputs!(Master: is_granted);

#[derive(Default, LogicInterface, Documented)]
#[documented_as(Master)]
#[join = "Master"]
pub struct Slot {
    pub request: Signal<In, Bit>,
    pub is_granted: Signal<Out, Bit>,
    pub command: Signal<In, Bits<4>>,
    pub word: Signal<In, Bits<32>>,
    pub has_word: Signal<In, Bit>,
    pub defers: Signal<In, Bit>,
    pub holds: Signal<In, Bit>,
}

inputs!(Slot: request, command, word, has_word, defers, holds);

pub const MASTER_WIRES: [&str; 6] = ["request", "command", "word", "has_word", "defers", "holds"];
