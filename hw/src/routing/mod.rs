//! Which way packets go: the relation, the built-in ones, and the tables that a relation fills.

mod at_terminals;
mod built_in;
mod fabric;
mod links;
pub(crate) mod part;
mod randomised;
mod relation;
pub(crate) mod route_file;
mod scheme;
mod shortest;
mod table;
mod turn_model;
mod walk;

pub(crate) use built_in::CHANNEL_HASH_BITS;
pub use fabric::Fabric;
pub(crate) use fabric::{Carriage, MAX_PORTS};
pub(crate) use links::Links;

pub(crate) use randomised::{Draw, Stage};
pub use relation::{Channel, Channels, Routing, RoutingRelation, TurnModel, Waypoint};
pub(crate) use relation::{low_bits, ones};
pub(crate) use scheme::Scheme;
pub(crate) use table::Table;
pub(crate) use walk::{Hop, Walker};
