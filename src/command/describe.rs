//! `ocube completions` and `ocube schema`: what shells and editors need to help with input.

use super::arguments::{Command, Completions, Format, Schema};
use super::terminal::stdout;
use crate::{Parts, schema};
use clap::CommandFactory;
use ocube_config::Result;

pub fn completions(arguments: &Completions) -> Result<()> {
    // The generator would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(
        arguments.shell,
        &mut Command::command(),
        "ocube",
        &mut script,
    );
    stdout::bytes(&script)
}

pub fn schema(parts: &Parts, arguments: &Schema) -> Result<()> {
    stdout::json(&match arguments.format {
        Format::Machine => schema::machine(parts)?,
        Format::Study => schema::study(parts)?,
    })
}
