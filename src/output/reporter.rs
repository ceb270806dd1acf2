//! Gives a command's warnings on stderr, and its result with the same warnings in it.

use super::stdout;
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Result};
use crate::warnings;
use serde_json::{Value, json};

/// Raised only if a field of a report changes its meaning or goes.
const FORMAT: u32 = 1;

pub struct Reporter {
    is_json: bool,
    /// The text of each warning that has gone to stderr.
    given: Vec<String>,
}

impl Reporter {
    /// Gives `warnings` at once, since the work that follows may be long.
    pub fn start(is_json: bool, warnings: &[Diagnostic]) -> Self {
        let given = Vec::new();
        let mut reporter = Self { is_json, given };
        reporter.warn(warnings.iter().cloned());
        reporter
    }

    /// A text that has been given already is not repeated.
    pub fn warn(&mut self, warnings: impl IntoIterator<Item = Diagnostic>) {
        for warning in warnings {
            if !self.given.iter().any(|it| it == warning.title()) {
                self.given.push(warning.title().into());
                warning.warn();
            }
        }
    }

    /// Gives the `warnings` that `body` has of its own, and puts the earlier ones before them.
    pub fn complete(&mut self, body: Value) -> Value {
        self.warn(warnings::of(&body).map(Diagnostic::bad_input));
        warnings::merged(&self.given, body)
    }

    /// `format`, `config` and then the fields of the completed `body`.
    pub fn envelope(&mut self, config: &Config, body: Value) -> Value {
        let mut report = json!({"format": FORMAT, "config": config.complete});
        for (name, value) in self.complete(body).as_object_mut().into_iter().flatten() {
            report[name] = value.take();
        }
        report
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

    /// `json` is what [`Self::complete`] gave.
    pub fn print(&self, json: &Value, readable: impl FnOnce() -> String) -> Result<()> {
        match self.is_json {
            true => stdout::json(json),
            false => stdout::text(&readable()),
        }
    }
}
