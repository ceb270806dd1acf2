//! What is known of a stored message beside its data.

use ocube_netlist::prelude::*;

/// A message's envelope.
#[derive(Default, LogicInterface, Documented)]
#[join = "EnvelopeIn"]
pub struct EnvelopeOut {
    /// An envelope is on offer.
    pub valid: Signal<Out, Bit>,
    /// It is taken at this edge.
    pub ready: Signal<In, Bit>,
    /// The node at the other end.
    pub node: Signal<Out, Bits<16>>,
    /// The message's tag.
    pub tag: Signal<Out, Bits<16>>,
    /// The number of its beats less one, above the number of bytes in the last.
    pub length: Signal<Out, Bits<16>>,
}

/// A message's envelope.
#[derive(Default, LogicInterface, Documented)]
#[documented_as(EnvelopeOut)]
pub struct EnvelopeIn {
    pub valid: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub node: Signal<In, Bits<16>>,
    pub tag: Signal<In, Bits<16>>,
    pub length: Signal<In, Bits<16>>,
}
