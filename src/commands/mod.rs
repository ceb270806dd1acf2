//! One file for each command.

mod show;
mod sim;

pub use show::show;
pub use sim::sim;
