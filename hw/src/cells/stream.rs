//! A router's ports toward its node.

use ocube_netlist::prelude::*;

/// AXI4-Stream into the network. A message ends with `tlast`.
#[derive(Default, LogicInterface)]
pub struct StreamIn {
    pub tdata: Signal<In, Bits<32>>,
    pub tvalid: Signal<In, Bit>,
    pub tready: Signal<Out, Bit>,
    pub tlast: Signal<In, Bit>,
    /// Sampled with the message's first word, as is the sender's tag in `tuser`.
    pub tdest: Signal<In, Bits<16>>,
    pub tuser: Signal<In, Bits<16>>,
    /// High for one cycle after a message whose `tdest` is not a node.
    pub dropped: Signal<Out, Bit>,
}
inputs!(StreamIn: tdata, tvalid, tlast, tdest, tuser);

/// AXI4-Stream out of the network. Packets from different sources may interleave.
#[derive(Default, LogicInterface)]
pub struct StreamOut {
    pub tdata: Signal<Out, Bits<32>>,
    pub tvalid: Signal<Out, Bit>,
    pub tready: Signal<In, Bit>,
    pub tlast: Signal<Out, Bit>,
    /// The source node.
    pub tid: Signal<Out, Bits<16>>,
    /// The packet's number above the sender's tag.
    pub tuser: Signal<Out, Bits<24>>,
}
inputs!(StreamOut: tready);
