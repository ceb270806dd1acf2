//! The end of a reliable packet link: cells with a CRC, go-back-N replay, and credits in sequence.
//!
//! ```text
//! rx -> replay buffer -> transmitter -> line_out        line_in -> receiver -> releaser -> tx
//!                          ^      ^                                   |
//!                    credits      window <---- acknowledgements ------+
//! ```
//!
//! A beat is what a router gives in one cycle: a word, or a flit with its header. A cell is some
//! beats of payload, a control word and a CRC. Cells follow each other without a pause.

mod crc;
mod credit_return;
mod end;
mod format;
mod health;
mod loopback;
mod receiver;
mod releaser;
mod replay_buffer;
mod strobes;
mod transmitter;
mod window;

pub use end::LinkEnd;
pub use format::{Cable, CellFormat};
