//! From keys to the runtimes' program and policies.

pub(crate) mod deaths;
pub(crate) mod defaults;
pub(crate) mod keys;
mod model;
mod policies;
mod simula;

pub(crate) use model::{objects, warning};
pub(crate) use policies::{refuse_memory, too_small};
pub(crate) use simula::MOST_MEMORY;
