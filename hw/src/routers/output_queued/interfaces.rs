//! The bundles of signals that join blocks.

use ocube_netlist::prelude::*;

/// The injector asks for a packet's output before the packet is at the head of its FIFO.
#[derive(Default, LogicInterface, Documented)]
#[join = "RequestReader"]
pub struct Request {
    /// A whole packet has no output yet. It is at the head by the cycle after the one before it
    /// has left, and at the earliest in the next.
    pub valid: Signal<Out, Bit>,
    /// The packet gets its output at this edge.
    pub granted: Signal<In, Bit>,
}

#[derive(Default, LogicInterface, Documented)]
#[documented_as(Request)]
pub struct RequestReader {
    pub valid: Signal<In, Bit>,
    pub granted: Signal<Out, Bit>,
}

/// One output of the switch.
#[derive(Default, LogicInterface, Documented)]
#[join = "FeedReader"]
pub struct Feed {
    /// The reader can be given another packet.
    pub room: Signal<In, Bit>,
    /// It is given one; the packet's first word may come in the same cycle.
    pub reserve: Signal<Out, Bit>,
    /// The reader can take a word in this cycle.
    pub ready: Signal<In, Bit>,
    /// `word` crosses at this edge.
    pub write: Signal<Out, Bit>,
    /// A word of the packet.
    pub word: Signal<Out, Bits<32>>,
    /// It is the last of its packet.
    pub last: Signal<Out, Bit>,
}

#[derive(Default, LogicInterface, Documented)]
#[documented_as(Feed)]
pub struct FeedReader {
    pub room: Signal<Out, Bit>,
    pub reserve: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub write: Signal<In, Bit>,
    pub word: Signal<In, Bits<32>>,
    pub last: Signal<In, Bit>,
}

/// The next word of an output FIFO.
#[derive(Default, LogicInterface, Documented)]
#[join = "OfferReader"]
pub struct Offer {
    /// The oldest word in the output FIFO.
    pub word: Signal<Out, Bits<32>>,
    /// There is a word, and the far end has room for it.
    pub valid: Signal<Out, Bit>,
    /// The word is not the first of its packet.
    pub continues: Signal<Out, Bit>,
    /// The word's first phit leaves in this cycle.
    pub start: Signal<In, Bit>,
    /// Its last phit leaves in this cycle.
    pub pop: Signal<In, Bit>,
}

#[derive(Default, LogicInterface, Documented)]
#[documented_as(Offer)]
pub struct OfferReader {
    pub word: Signal<In, Bits<32>>,
    pub valid: Signal<In, Bit>,
    pub continues: Signal<In, Bit>,
    pub start: Signal<Out, Bit>,
    pub pop: Signal<Out, Bit>,
}
