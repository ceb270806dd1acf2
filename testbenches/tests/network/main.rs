//! The network, clocked under traffic.

mod agreement;
mod check;
mod checking;
mod circuits;
mod collector_waves;
mod deadlock;
mod fifo;
mod firmware;
mod idling;
mod input_queued;
mod load;
mod memory;
mod netrace;
mod objects;
mod port;
mod properties;
mod rate;
mod signal_tree;
mod switching;
mod theory;
mod thesis;
