//! Everything that the command writes, other than diagnostics.

mod file;
pub mod stdout;

pub use file::OutputFile;
