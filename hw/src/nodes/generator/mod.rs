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

mod assembly;
mod console;
mod consumer;
pub mod keys;
mod node;
mod parameters;
mod producer;
mod reciter;
mod sweep_counter;
mod tally;
mod word;

pub use parameters::Generator;
