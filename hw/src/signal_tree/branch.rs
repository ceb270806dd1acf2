//! The wires between two levels of the tree.

use ocube_netlist::prelude::*;

/// The five wires, at the end of a branch that is further from the controller.
#[derive(Default, LogicInterface, Documented)]
pub struct Branch {
    /// The command to report whether marking has finished.
    pub poll: Signal<In, Bit>,
    /// The command to sweep.
    pub sweep: Signal<In, Bit>,
    /// Every node below has answered the command.
    pub answered: Signal<Out, Bit>,
    /// Every node below has seen the command withdrawn.
    pub released: Signal<Out, Bit>,
    /// Every node below was done. It has a meaning only while `answered` is high.
    pub done: Signal<Out, Bit>,
}

inputs!(Branch: poll, sweep);

/// The three that run up, at the other end.
#[derive(Default, LogicInterface, Documented)]
#[documented_as(Branch)]
pub struct Replies {
    pub answered: Signal<In, Bit>,
    pub released: Signal<In, Bit>,
    pub done: Signal<In, Bit>,
}

inputs!(Replies: answered, released, done);
