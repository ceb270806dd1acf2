//! Compiles Flat GHC to a boot image for a cluster, and reads the outcome from its memory.
//!
//! This crate serves `ocube` and has no stable interface. `docs/fghc.md` describes the language.

mod check;
mod generate;
mod image;
mod outcome;
mod parser;
mod show;
mod singletons;
mod syntax;
mod token;

pub use image::{Image, Options};
pub use outcome::{Outcome, Trouble};

use ocube_config::{Diagnostic, Place, Result, quoted};
use std::path::Path;

const MOST_SOURCE_BYTES: usize = 1 << 20;
const MOST_WARNINGS: usize = 5;

#[derive(Clone, Debug)]
pub struct Program {
    source: Place,
    code: generate::Code,
    pub warnings: Vec<Diagnostic>,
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
    let clauses = parser::parse(source.text()).map_err(|error| error.in_source(source))?;
    let lone = Vec::from_iter(clauses.iter().flat_map(singletons::in_body));
    let mut warnings = Vec::from_iter(lone.iter().take(MOST_WARNINGS).map(|(name, span)| {
        Diagnostic::bad_input(format!("the variable {} occurs only once", quoted(name))).at(
            &source.part(span.clone()),
            "if that is meant, start its name with `_`",
        )
    }));
    let more = lone.len().checked_sub(MOST_WARNINGS + 1);
    warnings.extend(more.map(|it| Diagnostic::bad_input(format!("and so do {} more", it + 1))));
    let code = check::predicates(clauses)
        .and_then(|predicates| generate::generate(&predicates))
        .map_err(|error| error.in_source(source))?;
    Ok(Program {
        source: source.clone(),
        code,
        warnings,
    })
}
