//! How a run ends, when it does not simply drain.

use super::{Deadlock, Outcome};

/// Ends a run at once, and gives its report an outcome and a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ending {
    pub outcome: Outcome,
    pub problem: String,
    pub deadlock: Option<Deadlock>,
}

impl Ending {
    pub fn new(outcome: Outcome, problem: String) -> Self {
        Self {
            outcome,
            problem,
            deadlock: None,
        }
    }
}
