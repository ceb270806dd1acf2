//! The wired-AND tree that keeps the nodes' garbage collectors in step.
//!
//! ```text
//!            -- poll, sweep -------------->         -->        -- poll, sweep -->
//! controller                                stages      agent                     processor
//!            <-- answered, released, done --        <--        <-- answer, done --
//! ```
//!
//! A round is a four-phase handshake: a command rises, every node shows `answered`, the command
//! falls, and every node shows `released`. An AND falls as soon as one input does, so `answered`
//! alone could not tell the controller that the slowest node has left the round.

mod agent;
mod controller;
mod stage;

pub(crate) use agent::GcAgent;
pub(crate) use controller::GcController;
pub(crate) use stage::GcStage;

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
