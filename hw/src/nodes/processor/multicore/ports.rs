//! The ports of a [`Hart`](super::Hart) and of a node's [`SharedDevices`](super::SharedDevices).

use ocube_netlist::prelude::*;

/// A hart's way to its instructions.
#[derive(Default, LogicInterface, Documented)]
#[join = "FetchServer"]
pub struct FetchPort {
    /// Look up `address`. It replaces any earlier one.
    pub read: Signal<Out, Bit>,
    /// In bytes.
    pub address: Signal<Out, Bits<32>>,
    /// The hart has missed, and asks for nothing else until `is_ready`.
    pub waits: Signal<Out, Bit>,
    /// Forget every instruction. It comes with a `read`.
    pub flush: Signal<Out, Bit>,
    /// `word` is the instruction, at the earliest in the cycle after `read`.
    pub is_ready: Signal<In, Bit>,
    /// The instruction.
    pub word: Signal<In, Bits<32>>,
}

/// The other end of a [`FetchPort`].
#[derive(Default, LogicInterface, Documented)]
#[documented_as(FetchPort)]
#[join = "FetchPort"]
pub struct FetchServer {
    pub read: Signal<In, Bit>,
    pub address: Signal<In, Bits<32>>,
    pub waits: Signal<In, Bit>,
    pub flush: Signal<In, Bit>,
    pub is_ready: Signal<Out, Bit>,
    pub word: Signal<Out, Bits<32>>,
}

/// A hart's way to its data, a word at a time. From `begin` to `done` only `stored` may change.
#[derive(Default, LogicInterface, Documented)]
#[join = "DataServer"]
pub struct DataPort {
    /// High for one cycle as an access begins.
    pub begin: Signal<Out, Bit>,
    /// In bytes.
    pub address: Signal<Out, Bits<32>>,
    /// The access writes `stored`.
    pub stores: Signal<Out, Bit>,
    /// It is `lr.w`.
    pub reserves: Signal<Out, Bit>,
    /// It is `sc.w`, whose `word` is 0 if it has stored and otherwise 1.
    pub is_conditional: Signal<Out, Bit>,
    /// It is a store to one of the node's shared devices.
    pub is_device: Signal<Out, Bit>,
    /// A load's is 1 for read-invalidate, 2 for read-purge and 3 for exclusive read. A store's is 2 for direct write.
    pub cache_command: Signal<Out, Bits<2>>,
    /// The whole word to store. For a byte or an AMO it is computed from `word` within the cycle.
    pub stored: Signal<Out, Bits<32>>,
    /// The access takes effect at this edge, which is after that of `begin`.
    pub done: Signal<In, Bit>,
    /// What the word holds before the access, during `done`.
    pub word: Signal<In, Bits<32>>,
}

/// The other end of a [`DataPort`].
#[derive(Default, LogicInterface, Documented)]
#[documented_as(DataPort)]
#[join = "DataPort"]
pub struct DataServer {
    pub begin: Signal<In, Bit>,
    pub address: Signal<In, Bits<32>>,
    pub stores: Signal<In, Bit>,
    pub reserves: Signal<In, Bit>,
    pub is_conditional: Signal<In, Bit>,
    pub is_device: Signal<In, Bit>,
    pub cache_command: Signal<In, Bits<2>>,
    pub stored: Signal<In, Bits<32>>,
    pub done: Signal<Out, Bit>,
    pub word: Signal<Out, Bits<32>>,
}

/// The wires of a hart that ocube joins. The block around the hart only passes them on.
#[derive(Default, LogicInterface, Documented)]
pub struct HartPins {
    /// This node's number.
    pub(super) node: Signal<In, Bits<16>>,
    /// This core's number within the node.
    pub(super) hart_id: Signal<In, Bits<4>>,
    /// The events of the node's DMA engines and signal tree.
    pub(super) events: Signal<In, Bits<6>>,
    /// The head and the tail of each class's ring, a byte each.
    pub(super) rings: Signal<In, Bits<32>>,
    /// The cores that are being woken, for one cycle.
    pub(super) wakes: Signal<In, Bits<16>>,
    /// A byte of a console line, from the next core.
    pub(super) up_data: Signal<In, Bits<8>>,
    /// `up_data` holds a byte.
    pub(super) up_valid: Signal<In, Bit>,
    /// High for one cycle once that byte has been copied.
    pub(super) up_ready: Signal<Out, Bit>,
    /// Some later core is running or has bytes left.
    pub(super) up_running: Signal<In, Bit>,
    /// Some later core has failed.
    pub(super) up_failed: Signal<In, Bit>,
    /// A byte of a console line, toward node 0.
    pub(super) down_data: Signal<Out, Bits<8>>,
    /// `down_data` holds a byte.
    pub(super) down_valid: Signal<Out, Bit>,
    /// High for one cycle once that byte has been copied.
    pub(super) down_ready: Signal<In, Bit>,
    /// This core or a later one is running or has bytes left.
    pub(super) down_running: Signal<Out, Bit>,
    /// This core or a later one has failed.
    pub(super) down_failed: Signal<Out, Bit>,
    /// For a debugger: the core begins no instruction.
    pub(super) debug_0_hold: Signal<In, Bit>,
    /// For a debugger: where a core that is held will go on.
    pub(super) debug_0_resume_at: Signal<In, Bits<32>>,
    /// For a simulator: the core has stopped, by halting or by a trap.
    pub(super) stopped: Signal<Out, Bit>,
    /// For a simulator: the program has asked to halt.
    pub(super) halted: Signal<Out, Bit>,
    /// For a simulator: the status that it gave.
    pub(super) status: Signal<Out, Bits<32>>,
    /// For a simulator: the core waits for a device.
    pub(super) waiting: Signal<Out, Bit>,
    /// For a simulator: the core has stopped, or only the timer can wake it.
    pub(super) sleeping: Signal<Out, Bit>,
}

inputs!(HartPins: node, hart_id, events, rings, wakes, up_data, up_valid, up_running, up_failed, down_ready, debug_0_hold, debug_0_resume_at);

/// The wires of a node's shared devices that ocube joins, other than their streams.
#[derive(Default, LogicInterface, Documented)]
pub struct DevicePins {
    /// The events of the DMA engines and the signal tree.
    pub(super) events: Signal<Out, Bits<6>>,
    /// The head and the tail of each class's ring, a byte each.
    pub(super) rings: Signal<Out, Bits<32>>,
    /// The cores that are being woken, for one cycle.
    pub(super) wakes: Signal<Out, Bits<16>>,
    /// The signal tree asks whether the node has finished marking.
    pub(super) poll: Signal<In, Bit>,
    /// The signal tree tells the node to sweep.
    pub(super) sweep: Signal<In, Bit>,
    /// High for one cycle when the program has acted on either.
    pub(super) answer: Signal<Out, Bit>,
    /// Sampled with the answer to a poll: nothing is left to mark.
    pub(super) done: Signal<Out, Bit>,
}

inputs!(DevicePins: poll, sweep);

/// A DMA engine's way to memory. Addresses are in words, and a request stays until it is served.
#[derive(Default, LogicInterface, Documented)]
#[join = "DmaServer"]
pub struct DmaPort {
    /// A core stores to one of the engine's words, so memory that it has read may have changed.
    pub is_set: Signal<Out, Bit>,
    /// It asks for the word at `read_address`.
    pub would_read: Signal<Out, Bit>,
    /// The word to read.
    pub read_address: Signal<Out, Bits<32>>,
    /// The read is served at this edge.
    pub may_read: Signal<In, Bit>,
    /// The word, in the cycle after that.
    pub read_data: Signal<In, Bits<32>>,
    /// It asks to store `write_data`.
    pub would_write: Signal<Out, Bit>,
    /// The word to write.
    pub write_address: Signal<Out, Bits<32>>,
    /// What to write there.
    pub write_data: Signal<Out, Bits<32>>,
    /// The write is served at this edge.
    pub may_write: Signal<In, Bit>,
}

/// The other end of a [`DmaPort`].
#[derive(Default, LogicInterface, Documented)]
#[documented_as(DmaPort)]
#[join = "DmaPort"]
pub struct DmaServer {
    pub is_set: Signal<In, Bit>,
    pub would_read: Signal<In, Bit>,
    pub read_address: Signal<In, Bits<32>>,
    pub may_read: Signal<Out, Bit>,
    pub read_data: Signal<Out, Bits<32>>,
    pub would_write: Signal<In, Bit>,
    pub write_address: Signal<In, Bits<32>>,
    pub write_data: Signal<In, Bits<32>>,
    pub may_write: Signal<Out, Bit>,
}
