//! A run's report as JSON.

use crate::config::Config;
use ocube_sim::Report;
use serde::Serialize;
use serde_json::{Value, json};

/// Raised only if a field of a report changes its meaning or goes.
const FORMAT: u32 = 1;

/// The body of the JSON report.
pub fn body(report: &Report) -> serde_json::Value {
    let mut body = json!(report);
    if let Some(deadlock) = &report.deadlock {
        body["deadlock"]["wave_arguments"] = json!(super::deadlock::showing(deadlock));
    }
    body
}

/// `format`, `config` and then the fields of `body`.
pub fn envelope(config: &Config, mut body: Value) -> Value {
    let mut report = json!({"format": FORMAT, "config": config.complete});
    for (name, value) in body.as_object_mut().into_iter().flatten() {
        report[name] = value.take();
    }
    report
}

pub fn text(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("all keys are strings") + "\n"
}
