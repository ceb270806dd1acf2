//! `ocube gen`: the machine as Verilog.

use crate::arguments::Gen;
use crate::diagnostic::Result;
use crate::output::{directory, stdout};
use crate::run;
use ocube_gen::Verilog;
use serde_json::json;

pub fn generate(arguments: &Gen) -> Result<()> {
    let config = arguments.common.load()?;
    let (machine, prefix) = (config.build()?, &arguments.prefix);
    let explain = |error: ocube_gen::Error| run::explain(error.into());
    let top = ocube_gen::top_module(prefix).map_err(explain)?;
    let mut files = Verilog::new(machine.design(), prefix)
        .map_err(explain)?
        .files()
        .to_vec();
    files.extend(ocube_sim::bench_files(&machine, prefix).map_err(explain)?);
    directory::write(&arguments.output, &files, &config.inputs)?;

    let names: Vec<_> = files
        .iter()
        .map(|file| file.path.to_string_lossy())
        .collect();
    if arguments.common.json {
        return stdout::report(&config, &json!({"top": top, "files": names}));
    }
    stdout::text(&format!(
        "Wrote {} files to {}, with the top module {top}:\n  {}\n",
        names.len(),
        arguments.output.display(),
        names.join("\n  "),
    ))
}
