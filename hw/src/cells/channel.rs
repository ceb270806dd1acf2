//! The wires of one virtual channel of a link.

use ocube_netlist::prelude::*;

/// The sending end of one channel. The channels of a link share its data wires.
#[derive(Default, LogicInterface, Documented)]
pub struct ChannelOut {
    /// The data wires hold a phit of this channel.
    pub valid: Signal<Out, Bit>,
    /// High for one cycle for each place that comes free in the receiving end's buffer.
    pub credit: Signal<In, Bit>,
}
inputs!(ChannelOut: credit);

#[derive(Default, LogicInterface, Documented)]
#[documented_as(ChannelOut)]
pub struct ChannelIn {
    pub valid: Signal<In, Bit>,
    pub credit: Signal<Out, Bit>,
}
inputs!(ChannelIn: valid);
