//! `ocube show`: the complete configuration.

use crate::arguments::Common;
use crate::diagnostic::Result;
use crate::output::Reporter;

pub fn show(arguments: &Common) -> Result<()> {
    let config = arguments.load()?;
    // As JSON too it is a machine, and so has no field for its warnings.
    Reporter::start(arguments.json, &config.warnings).print(&config.complete, || config.yaml())
}
