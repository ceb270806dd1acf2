//! The keys that put a program on a machine.

use ocube_config::{Diagnostic, Result};
use serde_json::json;
use std::path::Path;

pub fn is_simula(program: &Path) -> bool {
    (program.extension()).is_some_and(|it| it.eq_ignore_ascii_case("sim"))
}

/// The assignments that put a program on a machine's nodes.
pub fn assignments(program: &Path, needs_processors: bool) -> Result<Vec<String>> {
    let file = (program.to_str().filter(|_| program.exists())).ok_or_else(|| {
        Diagnostic::bad_input(format!("there is no program `{}`", program.display()))
            .help("name a `.sim` file or an ELF file for RV32, in Unicode")
    })?;
    let pattern = if is_simula(program) {
        "simula"
    } else {
        "program"
    };
    let own = [
        format!("traffic.pattern={pattern}"),
        format!("traffic.file={}", json!(file)),
    ];
    let nodes = needs_processors.then(|| "node.kind=processor".into());
    Ok(nodes.into_iter().chain(own).collect())
}
