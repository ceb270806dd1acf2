//! The side of a bridge that a manager joins: it turns bursts into requests.

mod decoder;
mod reader;
mod requester;
mod slots;
mod write_buffer;
mod writer;

pub use reader::Reader;
pub use writer::Writer;
