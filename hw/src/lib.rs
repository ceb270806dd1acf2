//! The machine: a Boolean N-cube of communication processors, described in rust-hdl.
//!
//! ```
//! let mut network = ocube_hw::Network::default();
//! network.nodes = 5;
//! let machine = network.build()?;
//! assert_eq!(machine.cube().distance(3, 4), 3);
//! # Ok::<(), ocube_hw::Error>(())
//! ```

#[doc(hidden)]
pub mod blocks;
mod cube;
mod machine;
mod network;
#[doc(hidden)]
pub mod packet;
mod queues;

#[doc(hidden)]
pub use cube::Cube;
pub use machine::Machine;
#[doc(hidden)]
pub use machine::StreamPort;
pub use network::{Error, Network, Routing};
#[doc(hidden)]
pub use queues::{Queue, QueueState};
