//! The assembler of dataflow graphs. `docs/graphs.md` describes their text.
//!
//! ```text
//! text -> syntax -> lowering, with the schemas of calls, choices and loops -> wiring -> code
//! ```

mod blocks;
mod calls;
mod loops;
mod lowering;
mod operators;
mod scopes;
mod syntax;
mod wiring;

pub use syntax::Number;

use super::code::Code;
use ocube_config::{Diagnostic, Place, Result};
use std::sync::Arc;

#[derive(Debug)]
pub struct Program {
    pub code: Arc<Code>,
    /// For each instruction, the line that it comes from.
    pub origins: Vec<Place>,
    pub gives_float: bool,
    pub warnings: Vec<Diagnostic>,
}

/// `arguments` are for `main`. They are built into the code.
pub fn assemble(text: &Place, arguments: &[Number]) -> Result<Program> {
    lowering::lower(text, &syntax::parse(text)?, arguments)
}
