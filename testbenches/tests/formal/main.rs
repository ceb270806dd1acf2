//! Unbounded proofs about the generated Verilog, each also shown to fail on planted faults.

mod allocators;
mod arbiter;
mod credits;
mod crossbar;
mod fifo;
mod flit_credits;
mod proof;
mod reliable_link;
mod signal_tree;
