//! The stages that change a stream's timing or width, or carry its lengths.

mod decoder;
mod encoder;
mod gatherer;
mod lanes;
mod slice;
mod splitter;

pub(super) use decoder::Decoder;
pub(super) use encoder::Encoder;
pub(super) use gatherer::Gatherer;
pub(super) use lanes::{LanesToWords, WordsToLanes};
pub(super) use slice::Slice;
pub(super) use splitter::Splitter;
