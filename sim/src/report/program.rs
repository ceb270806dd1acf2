//! What a Simula program adds to a report. Field names are those of the JSON report.

use serde::Serialize;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ProgramFigures {
    /// From the first turn of an object to the end of the last.
    pub run_time_us: f64,
    pub instructions: u64,
    /// For each node, the share of the run time in which it worked for the program.
    pub utilisation_pct: Vec<f64>,
    pub classes: Vec<ClassFigures>,
    /// The objects that failed, wait for ever, or were still at work.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stopped: Vec<Site>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dump: Option<Vec<ObjectState>>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ClassFigures {
    pub class: String,
    pub objects: u64,
    pub messages: u64,
    /// Its attributes', and its body's.
    pub time_us: f64,
    /// Those that were called.
    pub attributes: Vec<AttributeFigures>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AttributeFigures {
    pub attribute: String,
    pub messages: u64,
    pub time_us: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Site {
    /// Its class and its name.
    pub object: String,
    pub node: u16,
    pub line: usize,
    /// A predicate, such as "is idle".
    pub state: String,
    #[serde(skip)]
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ObjectState {
    #[serde(flatten)]
    pub site: Site,
    pub variables: Vec<Binding>,
    /// The innermost of those under way, and a count of the rest.
    pub calls: Vec<Call>,
    pub outer_calls: usize,
    pub queues: Vec<Queue>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Binding {
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Call {
    pub procedure: String,
    pub line: usize,
    pub variables: Vec<Binding>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Queue {
    pub attribute: String,
    /// Of its messages, the oldest first.
    pub senders: Vec<String>,
}
