//! Nodes that test the network by themselves, and the console that gives their verdict.
//!
//! ```text
//! producer[class] -> s_axis        m_axis -> consumer[class] --+
//!                                      gc <-> sweep_counter ---+-> tally -> parent ... -> console
//!                                     two children's tallies --+
//! ```
//!
//! Every node sends the same words in the same messages, and message `m` goes `m` nodes further on.
//! So each node must receive exactly one copy of every word, which it can check with no state for
//! each source, however their words interleave.

mod console;
mod consumer;
mod node;
mod producer;
mod reciter;
mod sweep_counter;
mod word;

pub(crate) use console::GeneratorConsole;
pub(crate) use node::GeneratorNode;
pub(crate) use word::Schedule;

use ocube_netlist::prelude::*;

/// What a node and all those below it have seen. Zero is what an absent child shows.
#[derive(Default, LogicInterface)]
pub struct TallyOut {
    pub messages: Signal<Out, Bits<32>>,
    pub words: Signal<Out, Bits<32>>,
    /// From bit 0: a wrong word, an extra word, and a sweep to which a node had not agreed.
    pub faults: Signal<Out, Bits<3>>,
    /// Something is still to come.
    pub busy: Signal<Out, Bit>,
}

#[derive(Default, LogicInterface)]
pub struct TallyIn {
    pub messages: Signal<In, Bits<32>>,
    pub words: Signal<In, Bits<32>>,
    pub faults: Signal<In, Bits<3>>,
    pub busy: Signal<In, Bit>,
}
inputs!(TallyIn: messages, words, faults, busy);
