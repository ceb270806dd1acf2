//! Nodes and traffic as a machine's file names them.

pub mod built_in;
mod node;
mod traffic;

pub use node::{CHeader, NodePart};
pub use traffic::{Finished, TrafficPart};
