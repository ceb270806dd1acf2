//! Writes a [`Design`](ocube_netlist::Design) as Verilog-2005, and builds it with Verilator.

mod error;
#[doc(hidden)]
pub mod fpga;
#[doc(hidden)]
pub mod verilator;
mod verilog;

pub use error::Error;
pub use verilog::{DEFAULT_PREFIX, File, Verilog};
#[doc(hidden)]
pub use verilog::{GENERATED, LoneBlock, top_module};
