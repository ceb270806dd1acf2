//! The assembler of dataflow graphs. `docs/graphs.md` describes their text.
//!
//! ```text
//! text -> syntax -> lowering, with the schemas of calls, choices and loops -> wiring -> code
//! ```

mod blocks;
mod calls;
mod checks;
mod drawing;
mod loops;
mod lowering;
mod operators;
mod scopes;
mod syntax;
mod wiring;

pub use drawing::draw;
pub use syntax::Number;

use super::code::{Cause, Code};
use ocube_config::{Diagnostic, Place, Result, quoted};
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Debug)]
pub struct Program {
    pub code: Arc<Code>,
    /// For each instruction, the line that it comes from.
    pub origins: Vec<Place>,
    /// What a compiler has to say of each of its `fault` instructions.
    pub predicates: HashMap<usize, String>,
    pub gives_float: bool,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    User,
    /// It has checked types itself, and may mix integers and floats in a branch that is never taken.
    Compiler,
}

impl Program {
    /// The line of an instruction, with its text.
    pub fn line(&self, instruction: usize) -> String {
        let place = &self.origins[instruction];
        let text = quoted(place.text().lines().next().unwrap_or_default());
        format!("line {} of {}, {text}", place.line(), place.file_name())
    }

    /// Why a `Fault` has fired with this token.
    pub fn predicate(&self, instruction: usize, token: u32) -> String {
        match self.code.instructions[instruction].literal {
            it if it == Cause::BoundBelowOne as u32 => "has a bound below 1".into(),
            it if it == Cause::Outside as u32 => {
                let side = if (token as i32) < 0 { "below" } else { "above" };
                format!(
                    "has an index outside its bounds, {} {side} the lowest",
                    (token as i32).unsigned_abs()
                )
            }
            _ => self
                .predicates
                .get(&instruction)
                .map_or("was reached", |it| it)
                .into(),
        }
    }
}

/// `arguments` are for `main`. They are built into the code.
pub fn assemble(text: &Place, arguments: &[Number], author: Author) -> Result<Program> {
    lowering::lower(text, &syntax::parse(text)?, arguments, author)
}
