//! The keys that put a program on a machine.

use super::Draft;
use ocube_config::{Diagnostic, Result};
use serde_json::json;
use std::path::Path;

pub fn is_simula(program: &Path) -> bool {
    (program.extension()).is_some_and(|it| it.eq_ignore_ascii_case("sim"))
}

/// Puts a program on a machine's nodes. Those that are a user's Verilog beside processors stay so.
pub fn install(draft: Draft, program: &Path, needs_processors: bool) -> Result<Draft> {
    let file = (program.to_str().filter(|_| program.exists())).ok_or_else(|| {
        Diagnostic::bad_input(format!("there is no program `{}`", program.display()))
            .help("name a `.sim` file or an ELF file for RV32, in Unicode")
    })?;
    let pattern = if is_simula(program) {
        "simula"
    } else {
        "program"
    };
    let draft = draft.set(&format!("traffic.file={}", json!(file)))?;
    if !is_simula(program) && draft.is_mixed() {
        return Ok(draft);
    }
    let nodes = needs_processors.then(|| "node.kind=processor".into());
    let own = nodes
        .into_iter()
        .chain([format!("traffic.pattern={pattern}")]);
    draft.set_all(&Vec::from_iter(own))
}
