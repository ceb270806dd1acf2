//! The wires between two levels of the tree.

use ocube_netlist::prelude::*;

/// The five wires, at the end of a branch that is further from the controller.
#[derive(Default, LogicInterface)]
pub struct Branch {
    pub poll: Signal<In, Bit>,
    pub sweep: Signal<In, Bit>,
    pub answered: Signal<Out, Bit>,
    pub released: Signal<Out, Bit>,
    /// It has a meaning only while `answered` is high.
    pub done: Signal<Out, Bit>,
}

inputs!(Branch: poll, sweep);

/// The three that run up, at the other end.
#[derive(Default, LogicInterface)]
pub struct Replies {
    pub answered: Signal<In, Bit>,
    pub released: Signal<In, Bit>,
    pub done: Signal<In, Bit>,
}

inputs!(Replies: answered, released, done);
