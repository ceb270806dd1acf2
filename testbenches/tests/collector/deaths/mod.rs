//! Machines whose processors die.

mod hazards;
mod keep_alives;
mod properties;
