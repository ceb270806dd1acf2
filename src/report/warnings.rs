//! The field `warnings` of a JSON result.

use indexmap::{IndexMap, IndexSet};
use ocube_config::Diagnostic;
use serde_json::{Value, json};

/// A thousand runs may each word a warning with figures of their own.
const MOST_OF_RUNS: usize = 10;

/// The warnings of one piece of work, each given once.
pub struct Warnings {
    given: Vec<Diagnostic>,
    tell: fn(&Diagnostic),
}

impl Warnings {
    /// `tell` hears each at once, since the work that follows may be long.
    pub fn new(tell: fn(&Diagnostic)) -> Self {
        Self {
            given: Vec::new(),
            tell,
        }
    }

    pub fn give(&mut self, warnings: impl IntoIterator<Item = Diagnostic>) {
        for warning in warnings {
            if self.given.iter().all(|it| it.title() != warning.title()) {
                (self.tell)(&warning);
                self.given.push(warning);
            }
        }
    }

    /// Gives the `warnings` that `body` has of its own, and puts the earlier ones before them.
    pub fn complete(&mut self, body: Value) -> Value {
        self.give(of(&body).map(Diagnostic::bad_input));
        merged(&texts(&self.given), body)
    }

    pub fn into_given(self) -> Vec<Diagnostic> {
        self.given
    }
}

/// A warning's text is its title, which must make sense without the label and the help.
pub fn texts(warnings: &[Diagnostic]) -> Vec<String> {
    warnings.iter().map(|it| it.title().into()).collect()
}

/// Those that a result has found for itself.
pub fn of(body: &Value) -> impl Iterator<Item = &str> {
    let listed = body["warnings"].as_array().into_iter().flatten();
    listed.filter_map(Value::as_str)
}

/// `body`, with the `earlier` warnings before any of its own.
pub fn merged(earlier: &[String], mut body: Value) -> Value {
    let all: IndexSet<_> = (earlier.iter().map(String::as_str).chain(of(&body))).collect();
    body["warnings"] = json!(Vec::from_iter(all));
    body
}

/// Sums up the warnings of many runs. Each comes after its run's name, such as "with seed 3".
pub fn of_runs<'a>(warnings: impl IntoIterator<Item = (String, &'a str)>) -> Vec<String> {
    let mut by_text = IndexMap::new();
    for (run, text) in warnings {
        by_text.entry(text).or_insert((run, 0)).1 += 1;
    }
    let word = |(text, (run, count)): (&&str, &(String, usize))| match count {
        1 => format!("{run}: {text}"),
        _ => format!("{run}, the first of {count} such runs: {text}"),
    };
    let mut summary: Vec<_> = by_text.iter().take(MOST_OF_RUNS).map(word).collect();
    if let more @ 1.. = by_text.len() - summary.len() {
        summary.push(format!(
            "further warnings, which each run's own JSON report lists: {more}"
        ));
    }
    summary
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_s_own_warnings_follow_the_earlier_ones() {
        let body = json!({"outcome": "ok", "warnings": ["own", "both"]});
        let body = merged(&["early".into(), "both".into()], body);
        assert_eq!(body["warnings"], json!(["early", "both", "own"]));
    }

    #[test]
    fn the_warnings_of_many_runs_are_counted() {
        let texts: Vec<_> = (0..14).map(|run| format!("text {}", run % 13)).collect();
        let runs = (0..).map(|seed| format!("with seed {seed}"));
        let summary = of_runs(runs.zip(texts.iter().map(String::as_str)));
        assert_eq!(summary.len(), MOST_OF_RUNS + 1);
        assert_eq!(summary[0], "with seed 0, the first of 2 such runs: text 0");
        assert_eq!(summary[1], "with seed 1: text 1");
        assert!(summary[MOST_OF_RUNS].ends_with(": 3"));
    }
}
