//! Unbounded proofs about the generated Verilog, each also shown to fail on planted faults.

mod arbiter;
mod credits;
mod crossbar;
mod fifo;
mod proof;
mod signal_tree;
