//! The ports that a machine shows to the SoC around it, and the stream ports of bare nodes among them.

pub mod keys;
mod streams;

pub use super::soc_port::{Channel, Direction, Field, SocPort};
pub use streams::StreamPorts;
