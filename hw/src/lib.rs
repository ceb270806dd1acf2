//! The machine: a network of communication processors, described in rust-hdl.
//!
//! ```
//! let mut network = ocube_hw::Network::default();
//! network.topology = ocube_hw::Topology::Torus { shape: None };
//! assert!(network.plan()?.check()?.is_deadlock_free());
//! let machine = network.build()?;
//! # Ok::<(), ocube_hw::Error>(())
//! ```

#[doc(hidden)]
pub mod blocks;
mod check;
mod error;
mod generators;
mod layout;
mod machine;
mod network;
#[doc(hidden)]
mod node;
pub mod packet;
mod plan;
mod processors;
mod queues;
mod rate;
mod routing;
mod signal_tree;
mod topology;
mod wiring;

pub use check::{Analysis, Dependency, Verdict};
pub use error::Error;
pub use generators::Generator;
pub use machine::Machine;
#[doc(hidden)]
pub use machine::{LinkWire, StreamPort};
pub use network::{Collector, Network, Priority, Routing, Switching};
pub use node::{NodeKind, Processor};
pub use plan::Plan;
#[doc(hidden)]
pub use queues::{Queue, QueueState, Role};
#[doc(hidden)]
pub use rate::{Ceiling, Limit};
pub use routing::{Channel, Channels, RoutingRelation};
#[doc(hidden)]
pub use signal_tree::CollectorWires;
pub use topology::{EAST, NORTH, SOUTH, Topology, WEST};
#[doc(hidden)]
pub use topology::{End, Graph};
