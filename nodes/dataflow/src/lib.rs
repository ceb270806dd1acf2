//! Two nodes that hide latency by split-phase requests to a synchronising memory: *T and Monsoon.
//!
//! The crate uses only ocube's public interface, and so is also an example of a large node.

#[macro_use]
extern crate ocube_hw;

#[macro_use]
mod macros;

mod figures;
mod keys;
mod listing;
mod memory;
mod monsoon;
mod star_t;

pub use monsoon::{GRAPHS, ID, MONSOON};
#[doc(hidden)]
pub use monsoon::{Ideal, Loaded, Schedule, Steps};
pub use star_t::STAR_T;
