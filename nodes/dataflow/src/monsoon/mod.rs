//! The Monsoon node: an explicit-token-store pipeline and a memory unit, programmed with dataflow graphs.

mod code;
mod driver;
mod graph;
mod hardware;
mod part;
mod problems;

pub use part::{GRAPHS, MONSOON};
