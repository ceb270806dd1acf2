//! The part of a router that leads packets round dead links, on spare virtual channels.
//!
//! A packet keeps its own route until that meets a dead link. There it moves to the newest spare,
//! and follows that spare's table to the end. The manager writes the tables through a service port.

mod diversion;
mod service;
mod tables;

pub use diversion::Diversion;
pub use service::ServicePorts;
pub use tables::SpareTables;
