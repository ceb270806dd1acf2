//! The blocks that both sides of a bridge use.

mod cutter;
mod gather;
mod inbox;
mod merger;
mod queue;
mod scatter;

pub use cutter::Cutter;
pub use gather::Gather;
pub use inbox::Inbox;
pub use merger::Merger;
pub use queue::Queue;
pub use scatter::Scatter;

use crate::packet::WORD_BITS;

/// The widths of so many words of write data, each followed by its strobes.
pub fn strobed(words: usize) -> Vec<u32> {
    [WORD_BITS, WORD_BITS / u8::BITS].repeat(words)
}
