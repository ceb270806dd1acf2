//! Everything that the command writes, other than diagnostics.

pub mod directory;
mod file;
pub mod stdout;

pub use file::{OutputFile, Staged};
