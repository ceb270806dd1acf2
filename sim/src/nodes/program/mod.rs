//! Runs a machine of processors, which need nothing from outside but someone to read the console.

mod cores;
mod cpus;
mod disks;
mod driver;
mod elf;
mod image;
pub(crate) mod keys;
mod stops;
mod tracer;

pub(crate) use cores::Cores;
pub(crate) use driver::{Firmware, Program};
pub use elf::{ElfError, load_elf};
pub use image::firmware;
pub(crate) use image::runs_simula;
