//! Compiles Flat GHC to a boot image for a cluster, and reads the outcome from its memory.
//!
//! This crate serves `ocube` and has no stable interface. `docs/fghc.md` describes the language.

mod check;
mod generate;
mod image;
mod outcome;
mod parser;
mod show;
mod syntax;
mod token;

pub use image::{Image, Options};
pub use outcome::{Outcome, Trouble};

use ocube_config::{Diagnostic, Place, Result};
use std::path::Path;

const MOST_SOURCE_BYTES: usize = 1 << 20;

#[derive(Clone, Debug)]
pub struct Program {
    source: Place,
    code: generate::Code,
}

pub fn compile(path: &Path) -> Result<Program> {
    compile_source(&ocube_config::read_text(
        path,
        "Flat GHC",
        MOST_SOURCE_BYTES as u64,
    )?)
}

pub fn compile_source(source: &Place) -> Result<Program> {
    if source.text().len() > MOST_SOURCE_BYTES {
        let limit = ocube_config::text::bytes(MOST_SOURCE_BYTES as u64);
        return Err(Diagnostic::bad_input(format!(
            "the program is over {limit}, the limit for Flat GHC"
        )));
    }
    let code = parser::parse(source.text())
        .and_then(check::predicates)
        .and_then(|predicates| generate::generate(&predicates))
        .map_err(|error| error.in_source(source))?;
    Ok(Program {
        source: source.clone(),
        code,
    })
}
