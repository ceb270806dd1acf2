//! The host's side of AXI4 bridges: it plays every manager and subordinate, and checks each beat.

mod burst;
mod channel;
mod driver;
pub mod keys;
mod manager;
mod scoreboard;
mod subordinate;
mod transactions;

pub use driver::FIGURES;
