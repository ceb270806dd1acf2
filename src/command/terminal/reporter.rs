//! Gives a command's warnings on stderr, and its result with the same warnings in it.

use super::{stderr, stdout};
use crate::config::Config;
use crate::report::json;
use crate::report::warnings::Warnings;
use ocube_config::{Diagnostic, Result};
use serde_json::{Value, json};
use std::path::PathBuf;

pub struct Reporter {
    is_json: bool,
    pub warnings: Warnings,
    /// With `--verilog`, the files that differ from the generated ones.
    pub edited: Option<Vec<PathBuf>>,
}

impl Reporter {
    pub fn start(is_json: bool, first: &[Diagnostic]) -> Self {
        let mut warnings = Warnings::new(stderr::warn);
        warnings.give(first.iter().cloned());
        Self {
            is_json,
            warnings,
            edited: None,
        }
    }

    pub fn warn(&mut self, warnings: impl IntoIterator<Item = Diagnostic>) {
        self.warnings.give(warnings);
    }

    /// The whole JSON result of a command that has one machine.
    pub fn envelope(&mut self, config: &Config, body: Value) -> Value {
        json::envelope(config, self.warnings.complete(body))
    }

    /// Prints the result of a command that has one machine.
    pub fn report(
        &mut self,
        config: &Config,
        body: Value,
        readable: impl FnOnce() -> String,
    ) -> Result<()> {
        let (mut report, mut note) = (self.envelope(config, body), String::new());
        if let Some(files) = &self.edited {
            let names = Vec::from_iter(files.iter().map(|file| file.to_string_lossy()));
            note.extend(
                (!names.is_empty()).then(|| format!("\nWith the edits in {}\n", names.join(", "))),
            );
            report["edited_files"] = json!(names);
        }
        self.print(&report, || readable() + &note)
    }

    /// `json` has its warnings already.
    pub fn print(&self, json: &Value, readable: impl FnOnce() -> String) -> Result<()> {
        match self.is_json {
            true => stdout::json(json),
            false => stdout::text(&readable()),
        }
    }
}
