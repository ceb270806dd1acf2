//! What a node must give, and the nodes that are built in: one folder each.

pub mod adapter;
pub mod axi;
pub(crate) mod generator;
mod node;
mod node_list;
mod ports;
pub(crate) mod processor;
pub(crate) mod shared_memory;
pub mod soc;
mod soc_port;
mod socket;
pub(crate) mod verilog;

pub(crate) use node::Bare;
pub use node::Node;
pub use node_list::NodeList;
pub(crate) use ports::CLASS_NAMES;
pub use ports::{Extent, NodePort, StreamPort, TappedPort, WidePort};
pub use socket::{Site, Socket, Streams};
