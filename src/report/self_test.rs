//! The result of a machine of generators, for `sim` and `cosim`.

use super::cure;
use crate::config::Config;
use ocube_config::{Diagnostic, Result, Status};
use ocube_sim::{Outcome, SelfTest};
use serde_json::json;

/// The body of the JSON report.
pub fn to_json(config: &Config, test: &SelfTest) -> serde_json::Value {
    let mut body = json!({
        "outcome": if test.passed { Outcome::Ok } else { Outcome::Fault },
        "cycles": test.cycles,
        "clock_hz": config.experiment.clock_hz,
        "console": test.console,
    });
    if let Some(faults) = &test.faults {
        body["faults"] = json!(faults);
    }
    body
}

pub fn conclude(config: &Config, test: &SelfTest) -> Result<()> {
    if test.passed {
        return Ok(());
    }
    let title = format!(
        "the self-test failed: {}",
        test.problem.as_ref().unwrap_or(&test.console)
    );
    let failure = Diagnostic::new(Status::Misbehaved, title);
    Err(match config.plan.is_safe_by_design() {
        true => failure,
        false => cure::offer(failure, &config.plan),
    })
}
