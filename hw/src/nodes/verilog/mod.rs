//! A user's Verilog module as a node. `docs/verilog-nodes.md` has its ports.
//!
//! ```text
//! router <-> stream[class] (adapter, checker) <-> user <-> console <-> the console's tree
//!                                                   \-> the signal tree's agent
//! ```

mod assembly;
mod checker;
mod console;
mod line_merger;
mod pinout;
mod stream;
mod tile;
mod user;

pub use assembly::{Preload, VerilogNodes};
pub use checker::Rule;
pub use pinout::{FurtherOutput, Pinout};
