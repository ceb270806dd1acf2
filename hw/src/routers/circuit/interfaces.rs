//! The bundles of signals that carry a circuit.

use ocube_netlist::prelude::*;

/// The sending end of one class's share of a link.
#[derive(Default, LogicInterface, Documented)]
pub struct CircuitOut {
    /// The link belongs to a circuit. Once low, it stays low until `busy` is.
    pub hold: Signal<Out, Bit>,
    /// The data wires hold a phit of that circuit.
    pub valid: Signal<Out, Bit>,
    /// High for one cycle for each phit that has left the receiving end's buffer.
    pub credit: Signal<In, Bit>,
    /// The receiving end has seen `hold`, and has not finished with the circuit.
    pub busy: Signal<In, Bit>,
    /// High for one cycle for each link that the circuit gains further on.
    pub grown: Signal<In, Bit>,
    /// The circuit has reached its destination.
    pub completed: Signal<In, Bit>,
    /// The circuit has lost a link further on.
    pub broken: Signal<In, Bit>,
}
inputs!(CircuitOut: credit, busy, grown, completed, broken);

#[derive(Default, LogicInterface, Documented)]
#[documented_as(CircuitOut)]
pub struct CircuitIn {
    pub hold: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub credit: Signal<Out, Bit>,
    pub busy: Signal<Out, Bit>,
    pub grown: Signal<Out, Bit>,
    pub completed: Signal<Out, Bit>,
    pub broken: Signal<Out, Bit>,
}
inputs!(CircuitIn: hold, valid);

/// The phits of a circuit, inside a router. The reader raises `pop` only while `valid` is high.
#[derive(Default, LogicInterface, Documented)]
#[join = "FlowReader"]
pub struct Flow {
    /// There is a circuit, or the last of its phits.
    pub open: Signal<Out, Bit>,
    /// A phit is waiting.
    pub valid: Signal<Out, Bit>,
    /// That phit, in the low bits.
    pub phit: Signal<Out, Bits<32>>,
    /// It leaves at this edge. Only while `valid`.
    pub pop: Signal<In, Bit>,
}

#[derive(Default, LogicInterface, Documented)]
#[documented_as(Flow)]
pub struct FlowReader {
    pub open: Signal<In, Bit>,
    pub valid: Signal<In, Bit>,
    pub phit: Signal<In, Bits<32>>,
    pub pop: Signal<Out, Bit>,
}

/// A word for the processor.
#[derive(Default, LogicInterface, Documented)]
#[join = "BeatReader"]
pub struct Beat {
    /// A word is on offer.
    pub valid: Signal<Out, Bit>,
    /// That word.
    pub word: Signal<Out, Bits<32>>,
    /// It ends its message.
    pub last: Signal<Out, Bit>,
    /// The node that sent it.
    pub source: Signal<Out, Bits<16>>,
    /// Its message's tag.
    pub tag: Signal<Out, Bits<16>>,
    /// It leaves at this edge.
    pub taken: Signal<In, Bit>,
}

#[derive(Default, LogicInterface, Documented)]
#[documented_as(Beat)]
pub struct BeatReader {
    pub valid: Signal<In, Bit>,
    pub word: Signal<In, Bits<32>>,
    pub last: Signal<In, Bit>,
    pub source: Signal<In, Bits<16>>,
    pub tag: Signal<In, Bits<16>>,
    pub taken: Signal<Out, Bit>,
}

/// What the allocator knows of the circuit at one input.
#[derive(Default, LogicInterface, Documented)]
#[join = "ClaimReader"]
pub struct Claim {
    /// The circuit has got this far and needs an output.
    pub seeking: Signal<Out, Bit>,
    /// This is its destination.
    pub arrived: Signal<Out, Bit>,
    /// It has been given the processor's output.
    pub delivering: Signal<Out, Bit>,
    /// Every link of the circuit knows its rank, so it may take one from another.
    pub settled: Signal<Out, Bit>,
    /// A mask of the links that it could take.
    pub wanted: Signal<Out, Bits<32>>,
    /// Its length or age. The higher rank wins, and then the higher source.
    pub rank: Signal<Out, Bits<32>>,
    /// The node that it comes from.
    pub source: Signal<Out, Bits<16>>,
    /// It gets an output at this edge.
    pub granted: Signal<In, Bit>,
}

#[derive(Default, LogicInterface, Documented)]
#[documented_as(Claim)]
pub struct ClaimReader {
    pub seeking: Signal<In, Bit>,
    pub arrived: Signal<In, Bit>,
    pub delivering: Signal<In, Bit>,
    pub settled: Signal<In, Bit>,
    pub wanted: Signal<In, Bits<32>>,
    pub rank: Signal<In, Bits<32>>,
    pub source: Signal<In, Bits<16>>,
    pub granted: Signal<Out, Bit>,
}

/// What the allocator knows of one link, and does to it.
#[derive(Default, LogicInterface, Documented)]
#[join = "TenureReader"]
pub struct Tenure {
    /// The link is free.
    pub unreserved: Signal<Out, Bit>,
    /// An unfinished circuit has it.
    pub reserved: Signal<Out, Bit>,
    /// A broken circuit is being withdrawn from it.
    pub dissolving: Signal<Out, Bit>,
    /// The mask of the input that has it, or of none.
    pub owner: Signal<Out, Bits<32>>,
    /// The link, if unreserved, goes to `taker`.
    pub take: Signal<In, Bit>,
    /// The bit of an input.
    pub taker: Signal<In, Bits<32>>,
    /// The link, if reserved, is taken from its owner.
    pub revoke: Signal<In, Bit>,
}

#[derive(Default, LogicInterface, Documented)]
#[documented_as(Tenure)]
pub struct TenureReader {
    pub unreserved: Signal<In, Bit>,
    pub reserved: Signal<In, Bit>,
    pub dissolving: Signal<In, Bit>,
    pub owner: Signal<In, Bits<32>>,
    pub take: Signal<Out, Bit>,
    pub taker: Signal<Out, Bits<32>>,
    pub revoke: Signal<Out, Bit>,
}
