//! The runtime on a node's RV32 core. Each binary picks a program and an edition.

#![no_std]

extern crate alloc;

mod channel;
mod devices;
mod disk;
pub mod edition;
pub mod model;
mod platform;
pub mod simula;
mod start;
mod steps;

use platform::Hardware;
