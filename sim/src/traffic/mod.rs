//! The sources of messages that are built in, for nodes that are bare ports: one folder each.

pub(crate) mod listed;
pub(crate) mod netrace;
pub(crate) mod synthetic;
pub(crate) mod tasks;
