//! A node's ports toward its router.

use super::stream::{StreamIn, StreamOut};
use ocube_netlist::prelude::*;

/// AXI4-Stream out of a node, to a router's [`StreamIn`].
#[derive(Default, LogicInterface, Documented)]
#[documented_as(StreamIn)]
pub struct StreamSender {
    pub tdata: Signal<Out, Bits<32>>,
    pub tvalid: Signal<Out, Bit>,
    pub tready: Signal<In, Bit>,
    pub tlast: Signal<Out, Bit>,
    pub tdest: Signal<Out, Bits<16>>,
    pub tuser: Signal<Out, Bits<16>>,
}
inputs!(StreamSender: tready);

/// AXI4-Stream into a node, from a router's [`StreamOut`].
#[derive(Default, LogicInterface, Documented)]
#[documented_as(StreamOut)]
pub struct StreamReceiver {
    pub tdata: Signal<In, Bits<32>>,
    pub tvalid: Signal<In, Bit>,
    pub tready: Signal<Out, Bit>,
    pub tlast: Signal<In, Bit>,
    pub tid: Signal<In, Bits<16>>,
    pub tuser: Signal<In, Bits<24>>,
}
inputs!(StreamReceiver: tdata, tvalid, tlast, tid, tuser);
