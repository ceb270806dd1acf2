//! Machines whose processors die.

mod checker;
mod hazards;
mod keep_alives;
mod properties;
