//! A node of several cores, whose caches snoop one bus.
//!
//! ```text
//! hart <-> instruction cache, data cache <-> bus <-> memory
//!                                             \-> DMA engines <-> the router
//! ```
//!
//! The crate uses only ocube's public interface, which gives it the cores and the DMA engines.

#[macro_use]
extern crate ocube_hw;

mod assembly;
mod bus;
mod cache;
mod fghc;
mod figures;
mod keys;
mod monitor;
mod part;
mod shape;
#[cfg(test)]
mod tests;
mod view;

pub use fghc::FGHC;
pub use part::CLUSTER;
