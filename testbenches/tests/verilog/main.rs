//! The generated Verilog, as Verilator, Icarus, Yosys and cocotb see it.

mod axi;
mod bench;
mod cosim;
mod engine;
mod files;
mod generators;
mod input_queued;
mod networks;
mod oddments;
mod reader;
mod review;
mod signal_tree;
mod support;
mod tools;
