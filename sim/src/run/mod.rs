//! The clock loop, and the ways to use it: once, several times, step by step, or in a search.

mod assessment;
mod clock_loop;
mod saturation;
mod sending;
mod side_by_side;
mod stepper;

pub use clock_loop::run;
pub use saturation::{Search, Trial};
pub use side_by_side::{Progress, run_side_by_side};
pub use stepper::Stepper;
