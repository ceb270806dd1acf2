//! The command's result on stdout.

use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result, Status};
use serde::Serialize;
use std::io::{self, ErrorKind, Write};

/// Raised only if a field of a report changes its meaning or goes.
const FORMAT: u32 = 1;

pub fn text(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        // A reader such as `head` closes the pipe once it has what it wants.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Diagnostic::new(
            Status::Outside,
            format!("cannot write to stdout: {error}"),
        )),
        _ => Ok(()),
    }
}

pub fn json(value: &impl Serialize) -> Result<()> {
    text(&(serde_json::to_string_pretty(value).expect("all keys are strings") + "\n"))
}

/// Prints `format`, `config` and then the fields of `body`.
pub fn report(config: &Config, body: &impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    struct Envelope<'a, Body> {
        format: u32,
        config: &'a serde_json::Value,
        #[serde(flatten)]
        body: Body,
    }
    json(&Envelope {
        format: FORMAT,
        config: &config.complete,
        body,
    })
}
