//! Turns a BookSim 2 configuration into the keys of a machine. A flit is a word of 32 bits.

mod input_queued;
mod load;
mod names;
mod output_queued;
mod parameters;
mod run;
mod syntax;

use clap::ValueEnum;
use ocube_config::Result;
use parameters::Parameters;
use serde::Serialize;
use std::fmt::Display;
use std::path::Path;

const FLIT_BITS: u32 = 32;
const MAX_NODES: u32 = 65_536;

/// The router that stands for BookSim's.
#[derive(Clone, Copy, ValueEnum)]
pub enum Router {
    InputQueued,
    OutputQueued,
}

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
pub fn import(file: &Path, overrides: &[String], router: Router) -> Result<Import> {
    let mut statements = syntax::file(file)?;
    for text in overrides {
        statements.extend(syntax::argument(text)?);
    }
    let (mut parameters, mut machine) = (Parameters::new(statements), Assignments::default());
    machine.set("network.link_width", FLIT_BITS);
    // So that a time in ns is a count of cycles.
    machine.set("network.clock", "1 GHz");
    parameters.expect("subnets", &["1"], "the machine has one network");
    parameters.expect("classes", &["1"], "only the first is imported");
    match router {
        Router::InputQueued => input_queued::translate(&mut parameters, &mut machine, file)?,
        Router::OutputQueued => output_queued::translate(&mut parameters, &mut machine)?,
    }
    run::translate(&mut parameters, &mut machine)?;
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

    fn set_list(&mut self, key: &str, list: impl IntoIterator<Item = u32>) {
        self.set(key, format!("{:?}", Vec::from_iter(list)));
    }

    fn set_cycles(&mut self, key: &str, cycles: impl Display) {
        self.set(key, format!("{cycles} cycles"));
    }
}
