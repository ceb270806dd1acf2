//! The runtime and its collector, on a machine that exists only in memory.

mod adversary;
mod allocation;
mod cases;
mod checker;
mod controller;
mod deaths;
mod hazards;
mod limits;
mod machine;
mod progress;
mod properties;
mod safeguards;
mod scenario;
mod script;
mod stage;
mod storm;
