//! Runs the compiler and the interpreter natively, on simulated cores.

mod cluster;
mod diagnostics;
mod examples;
mod faults;
mod firmware;
mod language;
mod limits;
mod memory;
mod mutants;
mod random;
mod safety;
mod tracer;
