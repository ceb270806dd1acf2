//! A play that goes well with every safeguard, and badly without one that it needs.

use crate::machine::Outcome;
use ocube_runtime::Safeguard;

pub struct Scenario {
    /// It is given the safeguard to omit.
    pub play: fn(Option<Safeguard>) -> Outcome,
    /// Each with the first line of the failure that its omission causes.
    pub needs: &'static [(Safeguard, &'static str)],
}

impl Scenario {
    pub fn check(&self) {
        (self.play)(None).unwrap();
        for &(safeguard, expected) in self.needs {
            let Err(failure) = (self.play)(Some(safeguard)) else {
                panic!("nothing went wrong without {safeguard:?}");
            };
            let report = format!("{failure:?}");
            assert_eq!(report.lines().next(), Some(expected), "{report}");
        }
    }
}
