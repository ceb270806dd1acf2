//! What passes between the stages of an adapter.
//!
//! A beat's data is a list of lanes beside these wires. A lane is a byte, and above it a bit that
//! says whether the byte is kept. The kept lanes are the lowest, and only a message's last beat can
//! have others. Without `tkeep`, no stage reads that bit.

use ocube_netlist::prelude::*;

pub(super) type LanesIn = Vec<Signal<In, Bits<9>>>;
pub(super) type LanesOut = Vec<Signal<Out, Bits<9>>>;

/// The beats that leave.
#[derive(Default, LogicInterface, Documented)]
pub struct BeatOut {
    /// A beat is on offer.
    pub valid: Signal<Out, Bit>,
    /// It is taken at this edge.
    pub ready: Signal<In, Bit>,
    /// It ends its message.
    pub last: Signal<Out, Bit>,
    /// The node at the other end.
    pub node: Signal<Out, Bits<16>>,
    /// The tag, and above it any packet number.
    pub user: Signal<Out, Bits<24>>,
}

/// The beats that come.
#[derive(Default, LogicInterface, Documented)]
#[documented_as(BeatOut)]
pub struct BeatIn {
    pub valid: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub last: Signal<In, Bit>,
    pub node: Signal<In, Bits<16>>,
    pub user: Signal<In, Bits<24>>,
}
