//! A coprocessor's ports toward its processor.

use ocube_netlist::prelude::*;

/// The core's stores to the coprocessor's 32 device words.
#[derive(Default, LogicInterface, Documented)]
pub struct DevicePort {
    /// High for one cycle after a store.
    pub stored: Signal<In, Bit>,
    /// Which word the core has stored to.
    pub word: Signal<In, Bits<5>>,
    /// What it has stored.
    pub value: Signal<In, Bits<32>>,
    /// Further stores must wait. It is in time if it rises in the cycle after `stored`.
    pub busy: Signal<Out, Bit>,
    /// The lowest four bits of the core's word of events.
    pub events: Signal<Out, Bits<4>>,
}

inputs!(DevicePort: stored, word, value);

/// Reads or writes one word of memory. A request stays as it is until `done`.
#[derive(Default, LogicInterface, Documented)]
pub struct MemoryPort {
    /// Asks for the word at `address`.
    pub read: Signal<Out, Bit>,
    /// Asks to store `write_data` there.
    pub write: Signal<Out, Bit>,
    /// In words.
    pub address: Signal<Out, Bits<32>>,
    /// The word to store.
    pub write_data: Signal<Out, Bits<32>>,
    /// High for one cycle when the request has been served.
    pub done: Signal<In, Bit>,
    /// The word that was read, during `done`.
    pub read_data: Signal<In, Bits<32>>,
}

inputs!(MemoryPort: done, read_data);
