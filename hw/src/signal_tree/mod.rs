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
mod branch;
mod controller;
mod stage;
mod tree;
mod watchdog;

pub(crate) use tree::SignalTree;
pub use tree::{Collector, CollectorWires, WatchdogWires};
