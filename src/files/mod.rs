//! Files and directories that appear whole or not at all.

pub mod directory;
mod file;

pub use file::{OutputFile, Staged};
