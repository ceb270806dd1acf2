//! The keys that put a program on a machine.

use super::Draft;
use ocube_config::{Diagnostic, Result};
use ocube_sim::built_in::{CFLAGS, FILES, STDIN, is_mixed};
use ocube_sim::keys::{ARGUMENTS, NODE_KIND};
use serde_json::json;
use std::path::Path;

pub fn is_simula(program: &Path) -> bool {
    (program.extension()).is_some_and(|it| it.eq_ignore_ascii_case("sim"))
}

/// Puts a program on a machine's nodes. Those that are a user's Verilog beside processors stay so.
pub fn install(draft: Draft, program: &Path, needs_processors: bool) -> Result<Draft> {
    let file = (program.to_str().filter(|_| program.exists())).ok_or_else(|| {
        Diagnostic::bad_input(format!("there is no program `{}`", program.display())).help(
            "name a `.c`, `.sim`, `.id`, `.dfg` or `.ghc` file or an ELF file for RV32, in Unicode",
        )
    })?;
    let pattern = if is_simula(program) {
        "simula"
    } else {
        "program"
    };
    let draft = draft.set(&format!("traffic.file={}", json!(file)))?;
    let kind = draft.settings().word(&NODE_KIND);
    if let Some(traffic) = draft.parts().traffic_for(program).copied() {
        let suits = traffic
            .nodes
            .iter()
            .find(|&&it| it == kind)
            .unwrap_or(&traffic.nodes[0]);
        return draft.set_all(&[
            format!("node.kind={suits}"),
            format!("traffic.pattern={}", traffic.name),
        ]);
    }
    if !is_simula(program) && is_mixed(draft.settings()) {
        return Ok(draft);
    }
    let needs_processors = needs_processors && !draft.parts().extends_processor(kind);
    let nodes = needs_processors.then(|| "node.kind=processor".into());
    let own = nodes
        .into_iter()
        .chain([format!("traffic.pattern={pattern}")]);
    draft.set_all(&Vec::from_iter(own))
}

/// Gives a C program its arguments, and further files.
pub fn launch(
    draft: Draft,
    arguments: &[String],
    files: &[String],
    stdin: Option<&str>,
) -> Result<Draft> {
    let words = shlex::try_join(arguments.iter().map(String::as_str));
    let words = words.expect("no argument of a process holds a zero byte");
    let earlier = draft
        .settings()
        .file_list(&FILES)
        .into_iter()
        .filter_map(Path::to_str);

    let files = Vec::from_iter(earlier.chain(files.iter().map(String::as_str)));
    let assignments = [
        (!arguments.is_empty()).then(|| format!("{}={}", ARGUMENTS.path, json!(words))),
        (!files.is_empty()).then(|| format!("{}={}", FILES.path, json!(files))),
        stdin.map(|path| format!("{}={}", STDIN.path, json!(path))),
    ];
    draft.set_all(&Vec::from_iter(assignments.into_iter().flatten()))
}

/// Keeps every variable where a debugger can find it, unless the user's own flags say otherwise.
pub fn unoptimised(draft: Draft) -> Result<Draft> {
    let flags = format!("-O0 {}", draft.settings().text(&CFLAGS).unwrap_or_default());
    draft.set(&format!("{}={}", CFLAGS.path, json!(flags.trim_end())))
}
