//! Everything that the command writes, other than errors.

pub mod directory;
mod file;
mod reporter;
pub mod stdout;

pub use file::{OutputFile, Staged};
pub use reporter::Reporter;
