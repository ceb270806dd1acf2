//! The reading side of a packet FIFO.

use ocube_netlist::prelude::*;

/// The oldest word of a packet FIFO. The reader raises `pop` only while `valid` is high.
#[derive(Default, LogicInterface)]
#[join = "HeadReader"]
pub struct Head {
    pub word: Signal<Out, Bits<32>>,
    pub valid: Signal<Out, Bit>,
    /// `word` is the first of its packet.
    pub first: Signal<Out, Bit>,
    pub last: Signal<Out, Bit>,
    pub pop: Signal<In, Bit>,
}

#[derive(Default, LogicInterface)]
pub struct HeadReader {
    pub word: Signal<In, Bits<32>>,
    pub valid: Signal<In, Bit>,
    pub first: Signal<In, Bit>,
    pub last: Signal<In, Bit>,
    pub pop: Signal<Out, Bit>,
}
