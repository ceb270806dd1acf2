//! The bundles of signals that join blocks.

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

/// One output of the switch.
#[derive(Default, LogicInterface)]
#[join = "FeedReader"]
pub struct Feed {
    /// The reader has a place for one more packet.
    pub room: Signal<In, Bit>,
    /// That place is taken; the packet's words follow from the next cycle on.
    pub reserve: Signal<Out, Bit>,
    /// The reader can take a word in this cycle.
    pub ready: Signal<In, Bit>,
    pub write: Signal<Out, Bit>,
    pub word: Signal<Out, Bits<32>>,
    pub last: Signal<Out, Bit>,
}

#[derive(Default, LogicInterface)]
pub struct FeedReader {
    pub room: Signal<Out, Bit>,
    pub reserve: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub write: Signal<In, Bit>,
    pub word: Signal<In, Bits<32>>,
    pub last: Signal<In, Bit>,
}

/// The sending end of one direction of a link.
#[derive(Default, LogicInterface)]
pub struct LinkOut {
    /// One phit of a word, least significant first, in the low `link_width` bits.
    pub data: Signal<Out, Bits<32>>,
    pub valid: Signal<Out, Bit>,
    /// High for one cycle for each packet that has left the far end's buffer.
    pub credit: Signal<In, Bit>,
}
inputs!(LinkOut: credit);

#[derive(Default, LogicInterface)]
pub struct LinkIn {
    pub data: Signal<In, Bits<32>>,
    pub valid: Signal<In, Bit>,
    pub credit: Signal<Out, Bit>,
}
inputs!(LinkIn: data, valid);

/// AXI4-Stream into the network. A frame is one message.
#[derive(Default, LogicInterface)]
pub struct StreamIn {
    pub tdata: Signal<In, Bits<32>>,
    pub tvalid: Signal<In, Bit>,
    pub tready: Signal<Out, Bit>,
    pub tlast: Signal<In, Bit>,
    /// Sampled with the frame's first word, as is the sender's tag in `tuser`.
    pub tdest: Signal<In, Bits<16>>,
    pub tuser: Signal<In, Bits<16>>,
    /// High for one cycle after a frame whose `tdest` is not a node.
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
