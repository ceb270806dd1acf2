//! The RV32 core, in a machine of one node.

mod control_registers;
mod encoding;
mod interrupts;
mod latency;
mod legality;
mod lockstep;
mod node;
mod streams;
mod traps;
