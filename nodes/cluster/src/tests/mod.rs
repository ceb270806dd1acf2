//! The caches and the bus without cores, so that any sequence of requests can be tried.

mod proof;
mod random;
mod rig;
