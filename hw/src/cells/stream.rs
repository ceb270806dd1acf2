//! A router's ports toward its node.

use ocube_netlist::prelude::*;

/// AXI4-Stream into the network. A message ends with `tlast`.
#[derive(Default, LogicInterface, Documented)]
pub struct StreamIn {
    /// A word of the message.
    pub tdata: Signal<In, Bits<32>>,
    /// The sender offers a word.
    pub tvalid: Signal<In, Bit>,
    /// The network takes it at this edge.
    pub tready: Signal<Out, Bit>,
    /// The word ends its message.
    pub tlast: Signal<In, Bit>,
    /// The destination node, sampled with the message's first word.
    pub tdest: Signal<In, Bits<16>>,
    /// The sender's tag, sampled with the message's first word.
    pub tuser: Signal<In, Bits<16>>,
    /// High for one cycle after a message whose `tdest` is not a node.
    pub dropped: Signal<Out, Bit>,
}
inputs!(StreamIn: tdata, tvalid, tlast, tdest, tuser);

/// AXI4-Stream out of the network. Packets from different sources may interleave.
#[derive(Default, LogicInterface, Documented)]
pub struct StreamOut {
    /// A word of a message.
    pub tdata: Signal<Out, Bits<32>>,
    /// The network offers a word.
    pub tvalid: Signal<Out, Bit>,
    /// The receiver takes it at this edge.
    pub tready: Signal<In, Bit>,
    /// The word ends its message.
    pub tlast: Signal<Out, Bit>,
    /// The source node.
    pub tid: Signal<Out, Bits<16>>,
    /// The sender's tag in bits 15 to 0, and above it the packet's number if packets can overtake.
    pub tuser: Signal<Out, Bits<24>>,
}
inputs!(StreamOut: tready);
