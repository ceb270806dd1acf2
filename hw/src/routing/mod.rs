//! Which way packets go: the relation, the built-in ones, and the tables that a relation fills.

mod built_in;
mod fabric;
pub(crate) mod part;
mod relation;
mod table;
mod walk;

pub(crate) use built_in::CHANNEL_HASH_BITS;
pub use fabric::Fabric;
pub(crate) use fabric::Links;
pub use relation::{Channel, Channels, Routing, RoutingRelation};
pub(crate) use relation::{low_bits, ones};
pub(crate) use table::Table;
pub(crate) use walk::{Hop, Walker};
