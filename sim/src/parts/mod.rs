//! Nodes and traffic as a machine's file names them.

pub mod built_in;
mod figure;
mod node;
mod traffic;

pub use figure::Figure;
pub use node::NodePart;
pub use traffic::{Finished, TrafficPart};
