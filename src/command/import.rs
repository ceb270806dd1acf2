//! `ocube import`: a BookSim 2 configuration as a machine.

use super::arguments::Import;
use super::terminal::Reporter;
use crate::files::OutputFile;
use crate::import::Unmatched;
use crate::{Draft, Parts};
use ocube_config::{Diagnostic, Result};
use serde_json::json;

const HEADING: &str = "# Imported from BookSim 2. A flit is 32 bits, and a cycle 1 ns.\n";

pub fn import(parts: &Parts, arguments: &Import) -> Result<()> {
    let inputs = std::slice::from_ref(&arguments.file);
    let output = (arguments.output.as_deref()).map(|path| OutputFile::claim(path, inputs));
    let output = output.transpose()?;
    let import = crate::import::import(&arguments.file, &arguments.overrides, arguments.router)?;
    let draft = parts.preset("ecube")?.set_all(&import.assignments);
    let config = draft.and_then(Draft::finish).map_err(|error| {
        error.help("the import made this value of BookSim's keys, which `KEY=VALUE` overrides")
    })?;

    let unmatched: Vec<_> = import.unmatched.iter().map(describe).collect();
    let mut reporter = Reporter::start(arguments.json, &config.warnings);
    let warning = |it| Diagnostic::bad_input(format!("the machine does not follow {it}"));
    reporter.warn(unmatched.iter().map(warning));

    let mut yaml = HEADING.to_owned();
    if !unmatched.is_empty() {
        yaml += "# the machine does not follow these keys:\n";
        let lines = unmatched.iter().flat_map(|it| it.lines());
        yaml.extend(lines.map(|line| format!("#   {line}\n")));
    }
    yaml += &config.yaml();
    if let Some(output) = &output {
        output.stage(yaml.as_bytes())?.commit()?;
    }
    let readable = || output.map_or(yaml, |it| format!("Wrote {}\n", it.path.display()));
    reporter.report(&config, json!({"unmatched": import.unmatched}), readable)
}

fn describe(unmatched: &Unmatched) -> String {
    let Unmatched { key, value, reason } = unmatched;
    format!("{key} = {value}: {reason}")
}
