//! What a node must give, and the nodes that are built in: one folder each.

pub(crate) mod generator;
mod node;
mod ports;
pub(crate) mod processor;
mod socket;

pub(crate) use node::Bare;
pub use node::Node;
pub(crate) use ports::CLASS_NAMES;
pub use ports::{NodePort, StreamPort, WidePort};
pub use socket::{Site, Socket, Streams};
