//! Turns a BookSim 2 configuration into the keys of a machine. A flit is a word of 32 bits.

mod names;
mod network;
mod parameters;
mod paths;
mod syntax;
mod traffic;

use ocube_config::Result;
use parameters::Parameters;
use serde::Serialize;
use std::fmt::Display;
use std::path::Path;

const FLIT_BITS: u32 = 32;

pub struct Import {
    /// As `--set` takes them.
    pub assignments: Vec<String>,
    pub unmatched: Vec<Unmatched>,
}

/// A key of BookSim's whose value the machine does not follow, or not exactly.
#[derive(Serialize)]
pub struct Unmatched {
    pub key: String,
    pub value: String,
    pub reason: String,
}

/// `overrides` are `key=value`, as on BookSim's command line.
pub fn import(file: &Path, overrides: &[String]) -> Result<Import> {
    let mut statements = syntax::file(file)?;
    for text in overrides {
        statements.extend(syntax::argument(text)?);
    }
    let (mut parameters, mut machine) = (Parameters::new(statements), Assignments::default());
    let shape = network::translate(&mut parameters, &mut machine)?;
    traffic::translate(&mut parameters, &mut machine, shape)?;
    Ok(Import {
        assignments: machine.0,
        unmatched: parameters.unmatched(),
    })
}

#[derive(Default)]
struct Assignments(Vec<String>);

impl Assignments {
    fn set(&mut self, key: &str, value: impl Display) {
        self.0.push(format!("{key}={value}"));
    }
}
