//! Writes a [`Design`](ocube_netlist::Design) as Verilog-2005, and builds it with Verilator. It also
//! reads a user's Verilog with Yosys.

mod cache;
mod edited;
mod error;
#[doc(hidden)]
pub mod fpga;
mod tool;
#[doc(hidden)]
pub mod verilator;
mod verilog;
#[doc(hidden)]
pub mod yosys;

#[doc(hidden)]
pub use edited::{Changes, read_changes};
pub use error::Error;
pub use verilog::{DEFAULT_PREFIX, File, Verilog};
#[doc(hidden)]
pub use verilog::{GENERATED, INSTANCE, LoneBlock, instance_paths, port_name, top_module};
#[doc(hidden)]
pub use {cache::Cache, tool::Tool};
