//! `ocube gen`: the machine as Verilog.

use super::arguments::Gen;
use super::clocking::BUILDING;
use super::terminal::{Reporter, spinning};
use crate::generate::deadlock_warning;
use crate::{Parts, Sources};
use ocube_config::Result;
use serde_json::json;

pub fn generate(parts: &Parts, arguments: &Gen) -> Result<()> {
    let boards = arguments.boards()?;
    let config = arguments.load(parts, &boards)?;
    let mut reporter = Reporter::start(arguments.common.json, &config.warnings);
    let (build, prefix) = (
        || spinning(BUILDING, || config.build_for_export()),
        &arguments.design.prefix,
    );
    let sources = match arguments.design.node_only {
        _ if !boards.is_empty() => {
            spinning(BUILDING, || Sources::of_boards(&config, &boards, prefix))?
        }
        true => Sources::of_network(&config, &build()?, prefix)?,
        false => arguments.design.sources(&config, &build()?)?,
    };
    reporter.warn(sources.warnings.clone());
    reporter.warn(super::dataflow::store_warning(&config));
    sources.write(&arguments.output)?;
    reporter.warn(deadlock_warning(&config, arguments.threads.most())?);
    let (top, note) = (&sources.top, config.parts.node.verilog_note);
    let names: Vec<_> = sources
        .files
        .iter()
        .map(|file| file.path.to_string_lossy())
        .collect();
    reporter.report(&config, json!({"top": top, "files": names}), || {
        format!(
            "Wrote {} files to {}, with the top module {top}:\n  {}\n{note}",
            names.len(),
            arguments.output.display(),
            names.join("\n  ")
        )
    })
}
