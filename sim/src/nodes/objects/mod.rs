//! Object-level traffic: a runtime on each node, a checker over them all, and their figures.

mod casualties;
mod checker;
pub(crate) mod config;
pub(crate) mod cure;
mod deaths;
mod disk;
mod figures;
mod host;
mod hosted;
mod manager;
mod memories;
mod overseer;
mod parameters;
mod policy_figures;
pub(crate) mod section;
mod shortage;
mod simula;
mod tally;
mod watchdog;
mod wires;

pub use checker::Checker;
pub(crate) use deaths::Deaths;

pub use disk::{Disk, DiskTiming};
pub use host::{Frame, Host, Record};
pub(crate) use hosted::neighbours;
pub use manager::{Decision, Manager};
pub use memories::{Memories, StoredObject};
pub(crate) use overseer::Overseer;
pub use parameters::{Length, MAX_DATA_WORDS, MAX_OBJECTS, MAX_REFERENCES, Objects, Response};
pub use simula::Simula;
pub(crate) use wires::Wires;
