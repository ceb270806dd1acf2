//! The Monsoon node: an explicit-token-store pipeline and a memory unit, programmed with dataflow graphs or in Id.

mod arithmetic;
mod code;
mod driver;
mod graph;
mod hardware;
mod ideal;
mod loading;
mod part;
mod problems;

pub use ideal::{Ideal, Schedule, Steps};
pub use loading::Loaded;
pub use part::{GRAPHS, ID, MONSOON};
