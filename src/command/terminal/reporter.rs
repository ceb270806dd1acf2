//! Gives a command's warnings on stderr, and its result with the same warnings in it.

use super::{stderr, stdout};
use crate::config::Config;
use crate::report::json;
use crate::report::warnings::Warnings;
use ocube_config::{Diagnostic, Result};
use serde_json::Value;

pub struct Reporter {
    is_json: bool,
    pub warnings: Warnings,
}

impl Reporter {
    pub fn start(is_json: bool, first: &[Diagnostic]) -> Self {
        let mut warnings = Warnings::new(stderr::warn);
        warnings.give(first.iter().cloned());
        Self { is_json, warnings }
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
        let report = self.envelope(config, body);
        self.print(&report, readable)
    }

    /// `json` has its warnings already.
    pub fn print(&self, json: &Value, readable: impl FnOnce() -> String) -> Result<()> {
        match self.is_json {
            true => stdout::json(json),
            false => stdout::text(&readable()),
        }
    }
}
