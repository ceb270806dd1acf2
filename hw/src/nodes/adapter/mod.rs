//! Fits a stream of any width, with lengths in bytes and whole messages, to a router's stream ports.
//!
//! ```text
//! s_axis -> slice -> splitter or gatherer -> outbox -> requester or encoder -> slice -> tx
//! m_axis <- gatherer <- splitter <- decoder <- slice or inbox <- rx
//! ```
//!
//! A [`Layout`] says which of these stages a port needs. With no option, only one slice is left in
//! each direction.

mod beat;
mod block;
pub mod keys;
mod layout;
mod receiver;
mod sender;
mod shape;
mod stages;
mod whole;

pub use block::StreamAdapter;
pub use layout::Layout;
pub use shape::{Delivery, Shape};
