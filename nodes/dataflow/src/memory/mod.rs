//! The synchronising memory, and the messages by which nodes use it. `docs/dataflow-memory.md` has the rules.
//!
//! ```text
//! class 0 -> receiver -> unit <-> presence bits, deferred reads, the node's memory
//! class 1 -> receiver -> the node        \-> sender -> class 1
//!                        the node -> senders -> classes 0 and 1
//! ```

mod endpoint;
mod inspection;
mod operation;
mod presence;
mod receiver;
mod sender;
mod unit;

pub use endpoint::{Endpoint, Sizes, join_streams};
pub use inspection::{Inspection, Request};
pub use operation::Operation;
pub use presence::PresenceBits;

/// The bits of an address among so many places, for a RAM, which needs at least one.
pub fn address_bits(places: u32) -> u32 {
    places.next_power_of_two().ilog2().max(1)
}
