//! A user's Verilog, as the lanes clock it after Yosys has read it.

mod designs;
mod harness;
mod random;
mod refusals;
mod sources;
mod waves;
