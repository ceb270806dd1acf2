//! The reading side of a packet FIFO.

use ocube_netlist::prelude::*;

/// The oldest word of a packet FIFO. The reader raises `pop` only while `valid` is high.
#[derive(Default, LogicInterface, Documented)]
#[join = "HeadReader"]
pub struct Head {
    /// The oldest word in the FIFO.
    pub word: Signal<Out, Bits<32>>,
    /// There is such a word.
    pub valid: Signal<Out, Bit>,
    /// It is the first of its packet.
    pub first: Signal<Out, Bit>,
    /// It is the last of its packet.
    pub last: Signal<Out, Bit>,
    /// It leaves at this edge. Only while `valid`.
    pub pop: Signal<In, Bit>,
}

#[derive(Default, LogicInterface, Documented)]
#[documented_as(Head)]
pub struct HeadReader {
    pub word: Signal<In, Bits<32>>,
    pub valid: Signal<In, Bit>,
    pub first: Signal<In, Bit>,
    pub last: Signal<In, Bit>,
    pub pop: Signal<Out, Bit>,
}
