//! Runs a machine of processors, which need nothing from outside but someone to read the console.

pub(crate) mod attachment;
mod backtrace;
mod boot;
mod coprocessor;
mod cores;
mod cpus;
mod disks;
mod driver;
mod elf;
pub(crate) mod executable;
mod image;
mod inspect;
mod instruction;
pub(crate) mod keys;
mod naming;
mod standstill;
mod stops;
mod streams;
mod symbols;
pub(crate) mod time_split;
mod tracer;
mod verdict;
mod waits;

pub use attachment::MonitoredCores;
pub use coprocessor::{Monitor, Monitored, ProgramView, Standing};
pub(crate) use cores::Cores;
pub(crate) use cpus::usual_signals;
pub(crate) use driver::{Firmware, Program};
pub use elf::{ElfError, load_elf};
pub use image::firmware;
pub(crate) use image::runs_simula;
pub use inspect::{Debugger, FunctionTime, InstructionTrace, Profiler};
pub(crate) use streams::Streams;
pub use symbols::variable;
