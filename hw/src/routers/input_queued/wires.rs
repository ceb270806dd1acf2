//! The header's wires of a link.

use ocube_netlist::prelude::*;

/// What goes beside a flit's data.
#[derive(Default, LogicInterface, Documented)]
pub struct HeaderOut {
    /// The flit is the last of its packet.
    pub tail: Signal<Out, Bit>,
    /// The data words in use less one, and above that where the destination is.
    pub route: Signal<Out, Bits<32>>,
    /// What was drawn for the packet, and its phase.
    pub waypoint: Signal<Out, Bits<32>>,
    /// The source in bits 31 to 16, and the sender's tag below.
    pub label: Signal<Out, Bits<32>>,
}

#[derive(Default, LogicInterface, Documented)]
#[documented_as(HeaderOut)]
pub struct HeaderIn {
    pub tail: Signal<In, Bit>,
    pub route: Signal<In, Bits<32>>,
    pub waypoint: Signal<In, Bits<32>>,
    pub label: Signal<In, Bits<32>>,
}

inputs!(HeaderIn: tail, route, waypoint, label);
