//! Messages drawn at random, by a pattern and at a pace.

pub(crate) mod keys;
mod pattern;
mod source;

pub use pattern::Pattern;
pub use source::{Pace, Synthetic};
