//! `ocube gen`: the machine as Verilog.

use crate::arguments::Gen;
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result};
use crate::output::{directory, stdout};
use crate::{cure, run};
use ocube_gen::Verilog;
use serde_json::json;

/// The check's time grows with the square of the number of nodes.
const MAX_CHECKED_NODES: u32 = 1024;

const HOSTED_NOTE: &str =
    "Hosted runtimes are not hardware: where each would be, the top module has ports.\n";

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
    warn_of_deadlock(&config)?;

    let names: Vec<_> = files
        .iter()
        .map(|file| file.path.to_string_lossy())
        .collect();
    if arguments.common.json {
        return stdout::report(&config, &json!({"top": top, "files": names}));
    }
    let hosted = config.objects().map_or("", |_| HOSTED_NOTE);
    stdout::text(&format!(
        "Wrote {} files to {}, with the top module {top}:\n  {}\n{hosted}",
        names.len(),
        arguments.output.display(),
        names.join("\n  "),
    ))
}

fn warn_of_deadlock(config: &Config) -> Result<()> {
    let plan = &config.plan;
    let title = match plan.network().nodes {
        ..=MAX_CHECKED_NODES => {
            let analysis = plan.check().map_err(Diagnostic::bad_input)?;
            (!analysis.is_deadlock_free())
                .then_some("this machine can deadlock, and `ocube check` shows how")
        }
        _ => (!plan.is_safe_by_design()).then_some(
            "this machine's routing is one that can deadlock, and `ocube check` decides",
        ),
    };
    if let Some(title) = title {
        cure::offer(Diagnostic::bad_input(title), plan).warn();
    }
    Ok(())
}
