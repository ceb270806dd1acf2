//! Noisy links, dead links and dead nodes, clocked under traffic.

mod cells;
mod circuits;
mod dead;
mod noise;
mod properties;
mod rate;
mod routes;
mod support;
