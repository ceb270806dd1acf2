//! A node's processor: the core, its memory and its devices. `docs/processor.md` has their map.
//!
//! ```text
//! streams <-> dma[class] <-> memory <-> core <-> printer <-> the console's chain
//!                                         \-> the signal tree's agent
//! ```

mod activity;
mod assembly;
mod core;
mod cpu;
mod disk;
mod dma;
mod expansion;
mod guard;
mod joins;
mod lifeline;
pub mod multicore;
mod parameters;
pub(super) mod printer;
mod terminal;
mod timer;

pub(super) use dma::Streams as StreamWires;
pub(super) use joins::{add_console, chain};
pub use parameters::{Coprocessor, Processor};
