//! The wires by which nodes report to the console.

use ocube_netlist::prelude::*;

/// What a node and all those below it have seen. Zero is what an absent child shows.
#[derive(Default, LogicInterface, Documented)]
pub struct TallyOut {
    /// How many have arrived.
    pub messages: Signal<Out, Bits<32>>,
    /// How many have arrived.
    pub words: Signal<Out, Bits<32>>,
    /// From bit 0: a wrong word, an extra word, and a sweep to which a node had not agreed.
    pub faults: Signal<Out, Bits<3>>,
    /// Something is still to come.
    pub busy: Signal<Out, Bit>,
}

#[derive(Default, LogicInterface, Documented)]
#[documented_as(TallyOut)]
pub struct TallyIn {
    pub messages: Signal<In, Bits<32>>,
    pub words: Signal<In, Bits<32>>,
    pub faults: Signal<In, Bits<3>>,
    pub busy: Signal<In, Bit>,
}
inputs!(TallyIn: messages, words, faults, busy);
