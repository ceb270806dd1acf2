//! `ocube show`: the complete configuration.

use crate::arguments::Common;
use crate::diagnostic::Result;
use crate::output::stdout;

pub fn show(arguments: &Common) -> Result<()> {
    let complete = arguments.load()?.complete;
    match arguments.json {
        true => stdout::json(&complete),
        false => stdout::text(&serde_saphyr::to_string(&complete).expect("JSON is also YAML")),
    }
}
