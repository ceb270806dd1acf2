//! Which way packets go: the relation, the built-in ones, and the tables that a relation fills.

mod at_terminals;
mod built_in;
mod detours;
mod fabric;
mod links;
pub(crate) mod part;
mod protection;
mod randomised;
mod relation;
pub(crate) mod route_file;
mod scheme;
mod shortest;
mod spares;
mod table;
mod turn_model;
mod walk;

pub(crate) use built_in::CHANNEL_HASH_BITS;
pub use detours::{Detours, DownLinks};
pub use fabric::Fabric;
pub(crate) use fabric::{Carriage, MAX_PORTS};
pub(crate) use links::Links;
pub use protection::{BAD_CELLS_TO_GO_DOWN, Protection};

pub(crate) use randomised::{Draw, Stage};
pub use relation::{Channel, Channels, Routing, RoutingRelation, TurnModel, Waypoint};
pub(crate) use relation::{low_bits, ones};
pub(crate) use scheme::Scheme;
pub(crate) use table::Table;
pub(crate) use walk::{Hop, Walker};
