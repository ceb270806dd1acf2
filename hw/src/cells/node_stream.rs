//! A node's ports toward its router.

use ocube_netlist::prelude::*;

/// AXI4-Stream out of a node, to a router's [`StreamIn`](super::StreamIn).
#[derive(Default, LogicInterface)]
pub struct StreamSender {
    pub tdata: Signal<Out, Bits<32>>,
    pub tvalid: Signal<Out, Bit>,
    pub tready: Signal<In, Bit>,
    /// High with a message's last word.
    pub tlast: Signal<Out, Bit>,
    /// The destination node.
    pub tdest: Signal<Out, Bits<16>>,
    /// A tag, which arrives with the message.
    pub tuser: Signal<Out, Bits<16>>,
}
inputs!(StreamSender: tready);

/// AXI4-Stream into a node, from a router's [`StreamOut`](super::StreamOut).
#[derive(Default, LogicInterface)]
pub struct StreamReceiver {
    pub tdata: Signal<In, Bits<32>>,
    pub tvalid: Signal<In, Bit>,
    pub tready: Signal<Out, Bit>,
    /// High with a message's last word.
    pub tlast: Signal<In, Bit>,
    /// The source node.
    pub tid: Signal<In, Bits<16>>,
    /// The packet's number above the sender's tag.
    pub tuser: Signal<In, Bits<24>>,
}
inputs!(StreamReceiver: tdata, tvalid, tlast, tid, tuser);
