//! Messages drawn at random, by a pattern and at a pace.

mod pattern;
mod source;

pub use pattern::Pattern;
pub use source::{Pace, Synthetic};
