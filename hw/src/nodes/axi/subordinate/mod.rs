//! The side of a bridge that a subordinate joins: it turns requests back into bursts.

mod dispatcher;
mod issuer;
mod responder;
mod unpacker;

pub use dispatcher::Dispatcher;
pub use responder::Responder;
