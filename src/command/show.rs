//! `ocube show`: the complete configuration.

use super::arguments::Common;
use super::terminal::Reporter;
use crate::Parts;
use ocube_config::Result;

pub fn show(parts: &Parts, arguments: &Common) -> Result<()> {
    let config = arguments.load(parts)?;
    // As JSON too it is a machine, and so has no field for its warnings.
    Reporter::start(arguments.json, &config.warnings).print(&config.complete, || config.yaml())
}
