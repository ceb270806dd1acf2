//! The network, clocked under traffic.

mod agreement;
mod checking;
mod deadlock;
mod fifo;
mod netrace;
mod port;
mod properties;
mod thesis;
