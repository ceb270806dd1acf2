//! The host's side of nodes that are a user's Verilog module.

pub(crate) mod bench;
mod driver;
mod file_list;
pub(crate) mod keys;
mod memories;
mod module;
pub(crate) mod section;
mod tiles;
mod warnings;

pub use driver::Limits;
pub(crate) use tiles::usual_signals;
