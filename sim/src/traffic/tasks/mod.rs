//! Task graphs as traffic.

mod cluster;
mod graph;
mod placement;
mod source;

pub use graph::{Flow, Placement, Tasks};
