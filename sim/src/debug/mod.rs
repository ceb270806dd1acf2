//! Finds out why a run went as it did: deadlock, the hops of a message, and waves.

mod deadlock;
pub(crate) mod follow;
pub(crate) mod probes;
pub(crate) mod watchdog;
