//! Checks what arrives, and turns it into figures.

pub(crate) mod activity;
pub(crate) mod backlog;
mod delays;
pub(crate) mod estimate;
pub(crate) mod links;
pub(crate) mod matcher;
pub(crate) mod scoreboard;
pub(crate) mod statistics;
pub(crate) mod theory;
