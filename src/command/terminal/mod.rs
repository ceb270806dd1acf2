//! Everything that reaches stdout and stderr.

mod progress;
mod reporter;
pub mod stderr;
pub mod stdout;

pub use progress::{Progress, spinning};
pub use reporter::Reporter;
pub use stderr::fail;
